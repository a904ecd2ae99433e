"""Reads a traffic log, as `net.traffic_log` and other programs print it."""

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
_SPELLED_END = re.compile(rb"(?:\\r\\n|\\r|\\n|\^M)$")
_PADDING = b" \t\r\n\0"


class _Entry(Struct, frozen=True):
    """One logged message."""

    line: int
    route: Route
    time: float | None
    events: list[Event]
    is_unended: bool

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

        self._source = source
        self._new_direction = new_direction
        self._warn = warn
        self._strays = 0
        head = self._entries(Source("", iter([source.peek(0)])))
        self.connections = LogConnections(
            playback,
            [(entry.route, entry.message) for entry in head],
            lambda text: warn(f"{source.name}, {text}"),
        )

    def events(self) -> Iterator[Event]:
        name, start, self._strays = self._source.name, None, 0
        for entry in self._entries(self._source):
            if entry.is_unended and entry.message is None:
                self.cut = f"in the middle of line {entry.line}"
                self._warn(f"{name} ends {self.cut}, which was skipped")
                break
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
        if self._strays:
            self._warn(
                f"{name}: lines that are not part of the traffic log were skipped: {self._strays}"
            )

    def _entries(self, source: Source) -> Iterator[_Entry]:
        for number, coloured in source.lines(self._warn):
            line = _COLOUR.sub(b"", coloured)
            # A program that leaves out the line ends puts many entries on one line.
            following = LINE.search(line)
            if following is None and line.startswith(b"[") and not line.endswith((b"\n", b"\r")):
                yield _Entry(number, Route(Address(b"", 0), Address(b"", 0)), None, [], True)
            elif following is None:
                self._strays += 1
            while match := following:
                following = LINE.search(line, match.end())
                text = line[match.end() : following.start() if following else None]
                route = Route(Address(match[1], int(match[2])), Address(match[3], int(match[4])))
                is_unended = not (following or text.endswith((b"\n", b"\r")))
                text = _SPELLED_END.sub(b"", text.strip(_PADDING))
                at = Event("open", None, 0, 0, "server", False, 0)
                events = list(self._new_direction().feed(text + b"\r\n", at))
                yield _Entry(number, route, _seconds(match[5]), events, is_unended)


def _seconds(stamp: bytes) -> float | None:
    try:
        return datetime.fromisoformat(stamp.decode().strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
