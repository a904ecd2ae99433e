"""What passed at one seat. It is encoded only after the game, and only if a recording is wanted."""

import gzip
from collections import deque
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from time import perf_counter
from typing import Any, NamedTuple

from turnwire.adapters import conversation
from turnwire.adapters.game import Game
from turnwire.codecs import Codec, Message, raw
from turnwire.codecs.masking import FieldMask

from ..recording import VERSION
from ..recording.writer import encode_line

_STDERR_KEPT = 1024 * 1024
_COST_OF_A_CHUNK = 100
_LAST_LINES = 10
_LONGEST_LINE = 300


class Route(NamedTuple):
    sender: str
    is_bot_leg: bool


TO_SERVER, FROM_SERVER = Route("client", False), Route("server", False)
FROM_BOT, TO_BOT = Route("client", True), Route("server", True)
_STDERR = Route("stderr", True)


class Opened(NamedTuple):
    seed: int | None = None
    """What a program was given as TURNWIRE_SEED."""


class Closed(NamedTuple):
    reason: str | None = None
    ends_stream: bool = True
    """Whether the format's own ending, such as XML's closing tag, is still to be added."""


Content = Message | bytes | Opened | Closed


class Transcript:
    def __init__(self) -> None:
        self.stderr_has_ended = False
        self._notes: list[tuple[float, Route, Content]] = []
        self._stderr: deque[tuple[float, bytes]] = deque()
        self._stderr_size = 0
        self._stderr_dropped = 0

    def note(self, route: Route, content: Content) -> None:
        self._notes.append((perf_counter(), route, content))

    def hear_stderr(self, data: bytes) -> None:
        """Keeps only the end of a flood."""
        if not data:
            self.stderr_has_ended = True
            return
        self._stderr.append((perf_counter(), data))
        self._stderr_size += len(data) + _COST_OF_A_CHUNK
        while self._stderr_size > _STDERR_KEPT:
            dropped = len(self._stderr.popleft()[1])
            self._stderr_size -= dropped + _COST_OF_A_CHUNK
            self._stderr_dropped += dropped

    def last_lines(self) -> list[str]:
        text = b"".join(data for _, data in self._stderr.copy()).rstrip()
        lines = (line.decode(errors="replace") for line in text.splitlines()[-_LAST_LINES:])
        return [x if len(x) <= _LONGEST_LINE else f"...{x[-_LONGEST_LINE:]}" for x in lines]

    def notes(self) -> Iterator[tuple[float, Route, Content]]:
        yield from self._notes
        stderr = self._stderr.copy()
        if self._stderr_dropped:
            yield stderr[0][0], _STDERR, b"[%d earlier bytes are left out]\n" % self._stderr_dropped
        yield from ((time, _STDERR, data) for time, data in stderr)


def write_recording(
    transcripts: Sequence[Transcript],
    header: dict[str, Any],
    game: Game,
    server_codec: Codec,
    bot_codec: Codec,
) -> bytes:
    """Gzipped, with one connection for each transcript."""
    entries = [
        (time, {"conn": number, **fields})
        for number, transcript in enumerate(transcripts)
        for time, fields in _entries(transcript, game, server_codec, bot_codec)
    ]
    entries.sort(key=lambda entry: entry[0])
    start = entries[0][0]
    started = datetime.now().astimezone() - timedelta(seconds=perf_counter() - start)
    lines = [{"recording": VERSION, **header, "started": started.isoformat(timespec="seconds")}]
    lines += ({"t": round(time - start, 6), **fields} for time, fields in entries)
    return gzip.compress(b"".join(map(encode_line, lines)), compresslevel=3)


def _entries(
    transcript: Transcript, game: Game, server_codec: Codec, bot_codec: Codec
) -> Iterator[tuple[float, dict[str, Any]]]:
    protocol = game.protocol
    encoders = {
        TO_SERVER: server_codec.encoder(protocol.catalogue, lambda _: None),
        FROM_SERVER: server_codec.encoder(protocol.catalogue, lambda _: None),
        TO_BOT: bot_codec.encoder(game.lines, lambda _: None),
        FROM_BOT: bot_codec.encoder(conversation.FROM_BOT, lambda _: None),
    }
    masks = {
        route: FieldMask(server_codec.secrets, protocol.secret_fields)
        for route in (TO_SERVER, FROM_SERVER)
        if server_codec.secrets and protocol.secret_fields
    }
    for time, route, content in transcript.notes():
        origin = {"from": route.sender} | ({"leg": "bot"} if route.is_bot_leg else {})
        if isinstance(content, Message):
            data = encoders[route].encode(content)
        elif isinstance(content, Closed) and content.ends_stream:
            data = encoders[route].finish()
        else:
            data = content if isinstance(content, bytes) else b""
        if data := masks[route].apply(data) if route in masks else data:
            yield time, origin | raw.content_fields(data)
        if isinstance(content, Opened):
            yield (
                time,
                origin
                | {"event": "open"}
                | ({} if content.seed is None else {"seed": content.seed}),
            )
        elif isinstance(content, Closed):
            why = {"reason": content.reason} if content.reason else {}
            yield time, origin | {"event": "close", **why}
