"""Codecs for servers that have no plugin, each put together from a framing and a syntax.

A `Framing` finds the end of a message, and a `Syntax` reads what is inside: JSON in any envelope,
text by patterns, or one of our own formats. `masking` hides secrets in such streams.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

from .. import raw
from ..base import BaseDecoder
from ..catalogue import Catalogue
from ..contract import Codec, Limits, Warn
from ..json import is_closed_object
from ..message import Message
from .framing import ClosingBracket, Delimiter, FrameBuffer, Framing
from .json_syntax import JsonSyntax

NATIVE = "native"
"""The name of a described format. A RAW message of this format holds its frame as well."""

_PREFIX_HINT = "zero bytes where a line should start. Hint: for a length prefix, name the frame"
_NO_FRAME_HINT = (
    'JSON that is not one value a line. Hint: write frame = "none", or pass --frame none'
)
_MOST_BYTES_INSPECTED = 65536
_NOT_ONE_VALUE = re.compile(rb"\s*[{[](?:\s*\Z|.*[}\]]\s*[{[])")


class Syntax(Protocol):
    @property
    def is_verbatim(self) -> bool:
        """Whether a message is written back with the very bytes that it was read from."""

    def reader(self, limits: Limits, warn: Warn) -> Callable[[bytes], Message]:
        """A function for the payloads of one stream. Its ValueError makes a payload RAW."""

    def write(self, message: Message) -> bytes:
        """Raises ValueError for a message that the syntax cannot express."""


def framed_codec(syntax: Syntax, framing: Framing) -> Codec:
    return Codec(
        partial(FramedDecoder, syntax, framing),
        partial(FramedEncoder, syntax, framing),
        is_line_based=isinstance(framing, Delimiter),
        reads_columns=True,
    )


class FramedDecoder(BaseDecoder):
    def __init__(
        self, syntax: Syntax, framing: Framing, catalogue: Catalogue, limits: Limits, warn: Warn
    ) -> None:
        super().__init__(catalogue, limits, warn)
        self._syntax = syntax
        self._framing = framing
        self._buffer = FrameBuffer(framing, limits)
        self._parse = syntax.reader(limits, self._warn_once)
        self._hint = syntax.hint if isinstance(syntax, JsonSyntax) else None
        # Text has no closing bracket that shows it to be whole without its delimiter.
        self._may_lack_delimiter = isinstance(framing, Delimiter) and not syntax.is_verbatim
        reads_lines = isinstance(framing, Delimiter) and framing.is_line_end
        self._reads_json_lines = reads_lines and isinstance(syntax, JsonSyntax)
        self._expects_first_line = reads_lines

    @property
    def pending(self) -> int:
        return len(self._buffer.held)

    @property
    def stall_hint(self) -> str:
        """What to check if an unfinished message stays so."""
        if isinstance(self._framing, ClosingBracket):
            return "Its brackets do not close. Check the frame"
        if not isinstance(self._framing, Delimiter):
            return "Its length asks for more. Check the frame"
        if self._reads_json_lines:
            return 'Name its frame: a delimiter, a length prefix, or "none" if nothing follows it'
        return "It is passed on only when its delimiter has come. Check the frame"

    def pause(self) -> Iterator[Message]:
        is_whole = self._may_lack_delimiter and is_closed_object(self._buffer.held)
        return self.finish() if is_whole else iter(())

    def _feed(self, data: bytes) -> Iterator[Message]:
        if self._expects_first_line and b"\0" in data[:4]:
            self._warn_once(self._hint or _PREFIX_HINT)  # no line may ever end
        self._expects_first_line = False
        for payload, wire in self._buffer.feed(data):
            if self._syntax.is_verbatim or payload.strip():
                yield self._read(payload, wire)

    def _finish(self) -> Iterator[Message]:
        if (rest := self._buffer.take()) and not self._may_lack_delimiter:
            yield raw.wrap(rest, NATIVE, "the input ended in the middle of a message")
        elif rest.strip():
            yield self._read(rest, rest)

    def _read(self, payload: bytes, wire: bytes) -> Message:
        try:
            message = self._parse(payload)
            if self._syntax.is_verbatim:
                self._framing.wrap(payload)  # or else it could not be written back
        except ValueError as problem:
            if self._reads_json_lines and _NOT_ONE_VALUE.match(payload, 0, _MOST_BYTES_INSPECTED):
                self._warn_once(_NO_FRAME_HINT)
            elif self._hint:
                self._warn_once(self._hint)
            return raw.wrap(wire, NATIVE, str(problem))
        if self._catalogue.native_format and raw.unwrap(message) is not None:
            return raw.wrap(wire, NATIVE, f"the type {raw.RAW} is reserved")
        return message


class FramedEncoder:
    def __init__(self, syntax: Syntax, framing: Framing, catalogue: Catalogue, warn: Warn) -> None:
        self._syntax = syntax
        self._framing = framing
        self._catalogue = catalogue
        self._warn = warn

    def encode(self, message: Message) -> bytes:
        content = raw.verbatim(message, NATIVE, self._catalogue)
        if content is not None and message.data["format"] == NATIVE:
            return content
        try:
            payload = self._syntax.write(message) if content is None else content.rstrip(b"\r\n")
            return self._framing.wrap(payload)
        except ValueError as problem:
            self._warn(f"left out a {message.type} message: {problem}")
            return b""

    def finish(self) -> bytes:
        return b""
