"""What passed at one seat of a match. It is encoded only if the game needs a recording."""

import gzip
from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import Any, NamedTuple

from turnwire.adapters import conversation
from turnwire.adapters.game import Game
from turnwire.codecs import Codec, Message

from .. import plugins
from ..process.child import StderrTail
from ..recording.tap import Side, Tap, Traffic
from ..recording.writer import MemoryRecorder

_STDERR_KEPT = 1024 * 1024

Route = tuple[Side, bool]
"""The sender, and whether it is on the bot's leg."""

TO_SERVER: Route = ("client", False)
FROM_SERVER: Route = ("server", False)
FROM_BOT: Route = ("client", True)
TO_BOT: Route = ("server", True)
_STDERR: Route = ("stderr", True)


class Closed(NamedTuple):
    reason: str | None = None
    ends_stream: bool = False
    """Whether the format's own ending, such as XML's closing tag, is still to be added."""


Content = Message | bytes | dict[str, Any] | str | Closed
"""A dict stands for the opening of a leg, and holds its details. A str is a note."""


class Transcript:
    """The messages, bytes and events of both legs of one seat, and the end of its bot's stderr."""

    def __init__(self) -> None:
        self.stderr = StderrTail(_STDERR_KEPT)
        self._notes: list[tuple[float, Route, Content]] = []

    def note(self, route: Route, content: Content) -> None:
        self._notes.append((perf_counter(), route, content))

    def __iter__(self) -> Iterator[tuple[float, Route, Content]]:
        yield from self._notes
        if dropped := self.stderr.dropped:
            yield self.stderr.chunks[0][0], _STDERR, b"[%d earlier bytes are left out]\n" % dropped
        yield from ((time, _STDERR, data) for time, data in self.stderr.chunks)


def write_recording(
    transcripts: Sequence[Transcript], header: dict[str, Any], game: Game, bot_codec: Codec
) -> bytes:
    """A gzipped recording with one connection for each transcript."""
    notes = [(*note, conn) for conn, transcript in enumerate(transcripts) for note in transcript]
    notes.sort(key=lambda note: note[0])
    protocol, native = game.protocol, plugins.codec(game.protocol.native_format)
    time = notes[0][0]
    writer = MemoryRecorder(header, clock=lambda: time, age=perf_counter() - time)
    traffic = Traffic(writer, secret_fields=protocol.secret_fields, server_syntax=native.secrets)
    languages = {
        TO_SERVER: (native, protocol.catalogue),
        FROM_SERVER: (native, protocol.catalogue),
        TO_BOT: (bot_codec, game.lines),
        FROM_BOT: (bot_codec, conversation.FROM_BOT),
    }
    connections = range(len(transcripts))
    taps = {(conn, leg): Tap(traffic, conn, leg) for conn in connections for leg in (False, True)}
    encoders = {
        (conn, route): codec.encoder(catalogue, lambda _: None)
        for conn in connections
        for route, (codec, catalogue) in languages.items()
    }
    for note in notes:
        time, route, content, conn = note
        sender, tap = route[0], taps[conn, route[1]]
        if isinstance(content, bytes):
            tap.passed(sender, content)
        elif isinstance(content, Message):
            tap.passed(sender, encoders[conn, route].encode(content))
        elif isinstance(content, str):
            tap.note(content)
        elif isinstance(content, dict):
            tap.opened(**content)
        else:
            tap.passed(sender, encoders[conn, route].finish() if content.ends_stream else b"")
            tap.closed(sender, content.reason)
    return gzip.compress(b"".join(writer.lines), compresslevel=3)
