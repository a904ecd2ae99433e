"""Framing: where a message ends in a stream of bytes, whatever its syntax."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from ..contract import Limits, ProtocolError
from ..text import BOM

_DIGITS = re.compile(rb"\s{0,2}([0-9]{0,20})")
_BETWEEN_VALUES = re.compile(rb'["{[\n]')
_IN_BRACKETS = re.compile(rb'["{}[\]]')
_IN_STRING = re.compile(rb'["\\]')


class Frame(NamedTuple):
    payload: bytes
    wire: bytes
    """The payload with its prefix or delimiter, as it arrived."""


class Framing(Protocol):
    def find(self, buffer: bytearray, searched: int, limits: Limits) -> tuple[int, int, int] | None:
        """The start and end of the first payload, and the end of its frame, once it is whole.

        An earlier call has seen the first `searched` bytes.
        """

    def wrap(self, payload: bytes) -> bytes:
        """Raises ValueError if the payload would not arrive as one message."""


class Delimiter:
    """Each message ends in `mark`. With `ends_with_read`, the end of a read ends one too."""

    def __init__(self, mark: bytes, ends_with_read: bool = False) -> None:
        self._mark = mark
        self._ends_with_read = ends_with_read
        pieces = mark.replace(b"\r\n", b"\n").split(b"\n")
        self._pattern = re.compile(rb"\r?\n".join(map(re.escape, pieces)))
        self.is_line_end = mark in (b"\n", b"\r\n", b"\r")

    def find(self, buffer: bytearray, searched: int, limits: Limits) -> tuple[int, int, int] | None:
        if found := self._pattern.search(buffer, max(0, searched - 2 * len(self._mark))):
            return 0, found.start(), found.end()
        return (0, len(buffer), len(buffer)) if self._ends_with_read else None

    def wrap(self, payload: bytes) -> bytes:
        frame = payload + self._mark
        # Many line readers stop at either CR or LF, whichever their protocol names.
        if self.is_line_end and (b"\n" in payload or b"\r" in payload):
            raise ValueError("a value holds a line break, which would end the message")
        if (found := self._pattern.search(frame)) and found.start() < len(payload):
            raise ValueError(f"a value holds {self._mark.decode()!r}, which would end the message")
        return frame


@dataclass(frozen=True)
class BinaryLength:
    """Each message follows its length in bytes, as an unsigned number of `width` bytes."""

    width: int
    order: Literal["big", "little"]

    def find(self, buffer: bytearray, searched: int, limits: Limits) -> tuple[int, int, int] | None:
        if len(buffer) < self.width:
            return None
        return _declared(
            self.width, int.from_bytes(buffer[: self.width], self.order), buffer, limits
        )

    def wrap(self, payload: bytes) -> bytes:
        if len(payload) >> 8 * self.width:
            raise ValueError(f"{len(payload)} bytes are too many for a {self.width}-byte length")
        return len(payload).to_bytes(self.width, self.order) + payload


@dataclass(frozen=True)
class DecimalLength:
    """Each message follows its length in decimal digits and `mark`, as in `2:{}`."""

    mark: bytes

    def find(self, buffer: bytearray, searched: int, limits: Limits) -> tuple[int, int, int] | None:
        digits = _DIGITS.match(buffer)
        assert digits
        start = digits.end() + len(self.mark)
        following = bytes(buffer[digits.end() : start])
        if digits[1]:
            limits.check_size(int(digits[1]))
            if following == self.mark:
                return _declared(start, int(digits[1]), buffer, limits)
        if following and not (digits[1] and self.mark.startswith(following)):
            raise ProtocolError(
                f"a message does not start with its length and {self.mark.decode()!r}"
            )
        return None

    def wrap(self, payload: bytes) -> bytes:
        return b"%d%b%b" % (len(payload), self.mark, payload)


class ClosingBracket:
    """JSON with no frame: a message ends where its first bracket closes.

    What stands outside brackets ends with its line, or where a bracket opens.
    """

    def __init__(self) -> None:
        self._position = self._depth = 0
        self._is_in_string = False

    def find(self, buffer: bytearray, searched: int, limits: Limits) -> tuple[int, int, int] | None:
        while found := self._marks().search(buffer, self._position):
            mark, end = found[0], found.end()
            self._position = end + (mark == b"\\")
            if mark == b'"':
                self._is_in_string = not self._is_in_string
            elif mark in b"{[" and not self._depth and end > 1 + len(BOM) * buffer.startswith(BOM):
                return self._ending_at(end - 1)
            elif mark != b"\\":
                self._depth += (mark in b"{[") - (mark in b"}]")
                if not self._depth:
                    return self._ending_at(end)
        self._position = max(self._position, len(buffer))
        return None

    def wrap(self, payload: bytes) -> bytes:
        # Two bare numbers would run together.
        return payload if payload.endswith((b"}", b"]", b"\n")) else payload + b"\n"

    def _marks(self) -> re.Pattern[bytes]:
        if self._is_in_string:
            return _IN_STRING
        return _IN_BRACKETS if self._depth else _BETWEEN_VALUES

    def _ending_at(self, end: int) -> tuple[int, int, int]:
        self._position = 0
        return 0, end, end


class WholeReads:
    """Each read is one message, as on a WebSocket."""

    def find(self, buffer: bytearray, searched: int, limits: Limits) -> tuple[int, int, int] | None:
        return 0, len(buffer), len(buffer)

    def wrap(self, payload: bytes) -> bytes:
        return payload


def _declared(
    start: int, length: int, buffer: bytearray, limits: Limits
) -> tuple[int, int, int] | None:
    limits.check_size(length)
    end = start + length
    return (start, end, end) if len(buffer) >= end else None


_UNDECLARED = (Delimiter, ClosingBracket)


class FrameBuffer:
    """Cuts one stream into frames."""

    def __init__(self, framing: Framing, limits: Limits) -> None:
        self.held = bytearray()
        self._given = framing
        self._framing = copy.copy(framing)  # it may remember how far it has searched this stream
        self._limits = limits

    def feed(self, data: bytes) -> Iterator[Frame]:
        held, searched = self.held, len(self.held)
        held += data
        while held and (found := self._framing.find(held, searched, self._limits)):
            start, end, frame_end = found
            self._limits.check_size(end - start)
            wire = bytes(held[:frame_end])
            del held[:frame_end]
            searched = 0
            yield Frame(wire[start:end], wire)
        if isinstance(self._framing, _UNDECLARED):  # a declared length has been checked already
            self._limits.check_size(len(held))

    def take(self) -> bytes:
        """Removes and returns the unfinished frame."""
        rest = bytes(self.held)
        self.held.clear()
        self._framing = copy.copy(self._given)
        return rest
