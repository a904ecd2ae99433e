"""Recognises a recording, a contest's replay file or a traffic log, and reads its events."""

import contextlib
import itertools
import re
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import structs

from turnwire.adapters import conversation
from turnwire.adapters.game import GameProtocol
from turnwire.codecs import Limits, raw

from .. import plugins
from ..errors import Failure
from ..formats import Format
from ..log import Say
from ..recording.reader import MOST_CONNECTIONS, MemoryBudget, Recording, is_header
from ..recording.source import CutShort, Source, guess_format, quoted
from . import traffic_log
from .events import Direction, Event, Leg

_HEAD = 64 * 1024
_LONGEST_MOVE_TIME = 10**12
_BEGIN_GAME = re.compile(rb"(?://[^\n]*\n)*\W*(?:protocol\W+|type\W+)?BEGIN\W[^\n]{0,30}Game\b")
ANY_CONVERSATION = conversation.catalogue({})


class Timeline:
    """The events of one file, with its protocol and formats. `events` can be read only once."""

    def __init__(
        self, source: Source, limits: Limits, warn: Say, protocol: str | None = None
    ) -> None:
        self.name = source.name
        self.header: Mapping[str, Any] = {}
        self.limits = limits
        self.cut = ""
        """Where the file is cut off, if it is. Known once the events are read."""

        self.has_one_connection = True
        """In a recording, as far as it is read."""

        self._source = source
        self._warn = warn
        self._keeps_bytes = False
        self._legs: dict[str, Leg] = {"server": "server", "bot": "client"}
        self._recording: Recording | None = None
        self._log: traffic_log.TrafficLog | None = None
        self._skipped = b""
        self.is_log = False
        self.protocol, format_name = self._recognise(protocol)
        self.playback = self.protocol.playback()
        self.lines = self.playback.lines or ANY_CONVERSATION
        self.formats: dict[Leg, Format] = {
            self._legs["bot"]: self.format_named(str(self.header.get("bot_format") or "pipe")),
            self._legs["server"]: self.format_named(format_name),
        }

    @property
    def options(self) -> Mapping[str, Any]:
        options = self.header.get("options")
        if not isinstance(options, dict):
            return {}
        limit = options.get("move_time", 1)
        is_time = isinstance(limit, int | float) and 0 < limit < _LONGEST_MOVE_TIME
        return options if is_time else options | {"move_time": None}

    @property
    def move_time(self) -> float | None:
        limit: float | None = self.options.get("move_time", self.protocol.move_time)
        return limit

    @property
    def has_conversation(self) -> bool:
        """Whether the bot's conversation was recorded, so that it need not be derived."""
        return "bot" in self._legs.values()

    @property
    def has_server_leg(self) -> bool:
        return self._legs["server"] == "server"

    @property
    def has_clients(self) -> bool:
        """Whether the clients' messages are there. A replay file has only the server's."""
        return self.is_log or self._recording is not None

    @property
    def is_witnessed(self) -> bool:
        """Whether a conversation is derived from the server's leg. Most plugins have no witness."""
        return self.has_server_leg and self.playback.witness is not None

    @property
    def ambiguity(self) -> str:
        """Describes the first line read so far that could belong to several connections."""
        return self._log.connections.ambiguity if self._log else ""

    def end_of_file(self, turn: int | None = None) -> str:
        """The cause to give for a game that is still open once the events are read."""
        when = "" if turn is None else f" in turn {turn}"
        return f"the file ends{when} without a result{', ' * bool(self.cut)}{self.cut}"

    @property
    def unended_line(self) -> int:
        """A log's last line, once it is read, if nothing shows whether it is whole."""
        return self._log.unended_line if self._log else 0

    def format_named(self, name: str) -> Format:
        return plugins.format(name, self.protocol, self.limits)

    def events(self, keep_bytes: bool = False) -> Iterator[Event]:
        self._keeps_bytes = keep_bytes
        if self._recording:
            return self._recorded(self._recording)
        return self._logged() if self.is_log else self._streamed()

    def _recognise(self, named: str | None) -> tuple[GameProtocol, str]:
        source = self._source
        try:
            source.peek(_HEAD)
        except CutShort as failure:
            self._warn(str(failure))
        head, first = source.peek(0), source.first_line()
        if is_header(first):
            self._find_conversation(head)
            self._recording = Recording(source, self._warn)
            self.header = self._recording.header
            recorded = plugins.recorded_protocol(self.header, named, self.name)
            return recorded, str(self.header.get("format", "native"))
        protocol = plugins.protocol(named) if named else None
        if first != "<" and traffic_log.LINE.search(head):
            self.is_log = True
            return protocol or plugins.protocol_with_traffic_log(), "native"
        format_name = guess_format(first)
        if protocol and protocol.described:
            is_ours = named == plugins.ANY and format_name in ("xml", "pipe")
            return protocol, format_name if is_ours else "native"
        if format_name in ("xml", "native") and b"<" in head:
            candidate = protocol or plugins.protocol_speaking("xml")
            torn_start = candidate.playback().torn_start
            if torn := torn_start(head) if torn_start else 0:
                self._warn(f"{self.name} starts inside a message, whose {torn} bytes were skipped")
                source.skip(torn)
                self._skipped = head[:torn]
            if torn or format_name == "xml":
                return candidate, "xml"
        if protocol:
            return protocol, format_name
        if not first:
            raise Failure(f"{self.name} is empty")
        raise Failure(
            f"{self.name} is not a recording, a contest replay or a traffic log: it begins with "
            f"{quoted(first)}. For a server's bare messages, add --protocol"
        )

    def _find_conversation(self, head: bytes) -> None:
        """Finds the legs that hold a bot's conversation by their start; the header does not say."""
        said = dict.fromkeys(self._legs, b"")
        with contextlib.suppress(Failure):
            for entry, _ in itertools.islice(Recording(Source("", iter([head]))).entries(), 100):
                if entry.sender == "server" and entry.leg in said:
                    said[entry.leg] += entry.content
        self._legs |= {leg: "bot" for leg, start in said.items() if _BEGIN_GAME.match(start)}

    def _direction(self, leg: Leg = "server", from_server: bool = True) -> Direction:
        catalogue = self.protocol.catalogue
        if leg == "bot":
            from_bot = self.playback.from_bot or conversation.FROM_BOT
            catalogue = self.lines if from_server else from_bot
        format = self.formats[leg].sent_by(from_server)
        # Where a described message ends shows only to its decoder.
        keeps_bytes = self._keeps_bytes and not format.is_described
        is_whole = format.codec.is_message_based
        return Direction(format.decoder(catalogue), format.name, keeps_bytes, is_whole)

    def _streamed(self) -> Iterator[Event]:
        """One side's bare messages. They are the server's, unless only a client sends them."""
        from_server, has_server = True, False
        for event in self._decoded():
            if event.message and event.message.type != raw.RAW and not has_server:
                from_server = has_server = not self.playback.is_only_from_client(event.message)
            if event.kind in ("end", "close"):
                event = self._as_end_of_file(event)
            yield event if from_server else structs.replace(event, from_server=False)

    def _decoded(self) -> Iterator[Event]:
        at = Event("close", None, 0, 0, "server", True, 0)
        direction = self._direction()
        size, line = len(self._skipped), 1 + self._skipped.count(b"\n")
        try:
            for chunk in self._source.chunks():
                size, line = size + len(chunk), line + chunk.count(b"\n")
                for event in direction.feed(chunk, at):
                    if direction.has_ended and event.message and event.message.type == raw.RAW:
                        self._warn(f"{self.name} goes on after its closing tag; that was skipped")
                        yield at
                        return
                    yield event
        except CutShort as failure:
            self._warn(str(failure))
        for event in direction.finish(at):
            if event.is_torn and event.message and not self.cut:
                torn = raw.unwrap(event.message) or b""
                size, line = size - len(torn), line - torn.count(b"\n")
                self._note_cut(f"inside the message that begins in line {line}, at byte {size}")
            yield event
        yield at

    def _logged(self) -> Iterator[Event]:
        self._log = traffic_log.TrafficLog(self._source, self.playback, self._direction, self._warn)
        time, line = None, 0
        for event in self._log.events():
            time, line = event.time, event.line
            yield event
        self.cut = self._log.cut
        for number in range(self._log.connections.count):
            yield self._as_end_of_file(Event("close", time, number, number, "server", True, line))

    def _as_end_of_file(self, event: Event) -> Event:
        return structs.replace(event, is_end_of_file=True, text=self.end_of_file())

    def _note_cut(self, place: str) -> None:
        self.cut = place
        self._warn(f"{self.name} ends {place}")

    def _recorded(self, recording: Recording) -> Iterator[Event]:
        directions: dict[tuple[int, Leg, bool], tuple[Direction, Event]] = {}
        clients: OrderedDict[int, int] = OrderedDict()
        budget = MemoryBudget(self.name)
        for entry, _ in recording.entries():
            if (leg := self._legs.get(entry.leg)) is None:
                continue
            self.has_one_connection &= entry.conn == 0
            if entry.continues is not None:
                clients[entry.conn] = entry.continues
                if len(clients) > MOST_CONNECTIONS:
                    clients.popitem(last=False)
            from_server, client = entry.sender == "server", clients.get(entry.conn, entry.conn)
            key = (entry.conn, leg, from_server)
            at = Event(
                "close", entry.t, entry.conn, client, leg, from_server, recording.line_number
            )
            if entry.note:
                yield structs.replace(at, kind="note", text=entry.note)
            if entry.sender == "stderr":
                if text := entry.content.decode(errors="backslashreplace"):
                    yield structs.replace(at, kind="stderr", text=text)
            elif entry.event == "open":
                for side in (True, False):
                    directions.pop((entry.conn, leg, side), None)
                    budget.release(entry.conn, (leg, side))
                yield structs.replace(at, kind="open", seed=entry.seed)
            elif entry.event == "close":
                budget.release(entry.conn, key[1:])
                if key in directions:
                    yield from directions.pop(key)[0].finish(at)
                yield structs.replace(at, text=entry.reason or "")
            elif content := entry.content:
                direction = directions[key][0] if key in directions else self._direction(*key[1:])
                directions[key] = direction, at
                yield from direction.feed(content, at)
                budget.hold(entry.conn, key[1:], direction.pending)
        self.cut = recording.cut
        for direction, at in directions.values():
            for event in direction.finish(at):
                if event.is_torn and not self.cut:
                    self._note_cut(f"inside a message, whose last part is in line {at.line}")
                yield event
