"""Reads a traffic log, as `net.traffic_log` and other programs print it."""

import itertools
import re
from collections.abc import Callable, Iterator
from datetime import datetime

from msgspec import Struct, structs

from turnwire.adapters.playback import Playback
from turnwire.codecs import Message, raw

from ..log import Say
from ..recording.source import Source
from .events import Direction, Event
from .log_connections import Address, LogConnections, Route

# IPv6 addresses have no brackets here, but some programs add them.
# Their length is bounded, or searching a line of brackets would take quadratic time.
_ADDRESS = rb" ?(\[?[^,\s\[]{0,255}):(-?\d{1,9}) ?,"
LINE = re.compile(rb"\[" + 2 * _ADDRESS + rb"([^\]\r\n]{0,64})\]")
_COLOUR = re.compile(rb"\x1b\[[0-9;]{0,30}m")
# Some programs print the message's line end as visible characters.
_SPELLED_END = re.compile(rb"\\r\\n|(?:\\r|\\n|\^M)$")
_PADDING = b" \t\r\n\0"


class _Entry(Struct, frozen=True):
    """One logged message."""

    line: int
    route: Route
    time: float | None
    events: list[Event]
    is_unended: bool
    is_bare: bool = False
    """Whether it has no addresses of its own, and stands below an entry that has."""

    @property
    def message(self) -> Message | None:
        """None if the text is not a message of the protocol."""
        first = next((event.message for event in self.events if event.message), None)
        return None if first is None or first.type == raw.RAW else first


class TrafficLog:
    """The events of a traffic log. It shows no hang-ups, so none of them is a `close`."""

    def __init__(
        self, source: Source, playback: Playback, new_direction: Callable[[], Direction], warn: Say
    ) -> None:
        self.cut = ""
        """Where the log is cut off, if it is."""
        self.unended_line = 0
        """The last line, once it is read, if it has no line end. It may be whole, or cut off."""

        self._source = source
        self._new_direction = new_direction
        self._warn = warn
        self._has_strays = False
        head = self._entries(Source("", iter([source.peek(0)])), lambda _: None)
        self.connections = LogConnections(
            playback,
            [(entry.route, entry.message) for entry in head],
            lambda text: warn(f"{source.name}, {text}"),
        )

    def events(self) -> Iterator[Event]:
        name, start = self._source.name, None
        for entry in self._entries(self._source, self._skip):
            if entry.is_unended and entry.message is None:
                self.cut = f"in the middle of line {entry.line}"
                self._warn(f"{name} ends {self.cut}, which was skipped")
                break
            if entry.is_unended and entry.line > 1:
                self.unended_line = entry.line
                self._warn(f"{name}, line {entry.line}: it has no line end, and may be cut off")
            start = entry.time if start is None else start
            time = None if entry.time is None or start is None else entry.time - start
            known = self.connections.count
            number, from_server = self.connections.place(entry.line, entry.route, entry.message)
            at = Event("open", time, number, number, "server", False, entry.line)
            if number == known:
                yield at
            for event in entry.events:
                yield structs.replace(
                    at,
                    kind=event.kind,
                    from_server=from_server,
                    message=event.message,
                    content=event.content,
                )
        if self.connections.ambiguity:
            self._warn(f"{name}: {self.connections.ambiguity}. What is shown from there on may err")

    def _skip(self, line: int) -> None:
        if not self._has_strays:
            self._has_strays = True
            self._warn(
                f"{self._source.name}, line {line}: it is not part of the traffic log; "
                "such lines are skipped"
            )

    def _entries(self, source: Source, skip: Callable[[int], None]) -> Iterator[_Entry]:
        """A bare message was sent with the one above it, unless it only echoes a neighbour."""
        before = None
        candidates = itertools.chain(self._candidates(source, skip), [None])
        for entry, after in itertools.pairwise(candidates):
            assert entry is not None
            if entry.is_bare and entry.message in (before, after and after.message):
                skip(entry.line)
            else:
                yield entry
                before = entry.message

    def _candidates(self, source: Source, skip: Callable[[int], None]) -> Iterator[_Entry]:
        above: re.Match[bytes] | None = None
        for number, coloured in source.lines(self._warn):
            line = _COLOUR.sub(b"", coloured)
            is_ended = line.endswith((b"\n", b"\r"))
            # A program that leaves out the line ends puts many entries on one line.
            if following := LINE.search(line):
                while following:
                    above, following = following, LINE.search(line, following.end())
                    text = line[above.end() : following.start() if following else None]
                    yield from self._read(number, above, text, not (following or is_ended))
                continue
            bare = list(self._read(number, above, line, not is_ended)) if above else []
            if bare and all(entry.message for entry in bare):
                yield from (structs.replace(entry, is_bare=True) for entry in bare)
            elif line.startswith(b"[") and not is_ended:
                yield _Entry(number, Route(Address(b"", 0), Address(b"", 0)), None, [], True)
            else:
                above = None
                skip(number)

    def _read(
        self, number: int, start: re.Match[bytes], text: bytes, is_unended: bool
    ) -> Iterator[_Entry]:
        """An entry without text is left out, as some programs log the empty read of a hang-up."""
        route = Route(Address(start[1], int(start[2])), Address(start[3], int(start[4])))
        at = Event("open", None, 0, 0, "server", False, 0)
        messages = list(filter(None, _SPELLED_END.split(text.strip(_PADDING))))
        if is_unended and not messages:
            yield _Entry(number, route, None, [], True)
        for message in messages:
            events = list(self._new_direction().feed(message + b"\r\n", at))
            yield _Entry(number, route, _seconds(start[5]), events, is_unended)


def _seconds(stamp: bytes) -> float | None:
    try:
        return datetime.fromisoformat(stamp.decode().strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
