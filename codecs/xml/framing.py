"""Finds the messages in an endless XML document.

A pull parser cannot say how many bytes it holds, nor give back those it choked on. So this
scanner counts tags, and lxml only ever sees one whole message.
"""

import re
from collections.abc import Callable

from ..catalogue import Catalogue
from ..contract import Limits, ProtocolError, Unreadable
from ..message import Message
from ..text import BOM

ROOTS = ("protocol", "object-stream")
_SPACE = re.compile(rb"[ \t\r\n]*")
_NAME = re.compile(rb"</?([^\s<>/\"'=]*)")
_TAG_BODY = re.compile(rb"""[^<>"']*(?:(?:"[^<"]*"|'[^<']*')[^<>"']*)*""")
_QUOTE_END = {ord('"'): re.compile(rb'["<]'), ord("'"): re.compile(rb"['<]")}
_SECTIONS = {b"<!--": b"-->", b"<?": b"?>", b"<![CDATA[": b"]]>"}
_LONGEST_GUESSED_NAME = 128
_DECLARATIONS = (b"<!DOCTYPE", b"<!ENTITY")


class Framer:
    """Cuts a stream into elements, which `parse` turns into messages or finds Unreadable.

    The first element is the root whatever its name, unless it is one of `known` or empty: a
    stream may start without a root.
    """

    def __init__(
        self,
        parse: Callable[[bytes], Message],
        known: Catalogue,
        limits: Limits,
        has_root: bool = True,
    ):
        self.buffer = bytearray()  # starts with the current message
        self.offset = 0  # of the buffer in the stream
        self.ended = False
        self.declaration = b""
        self._has_bom = False  # which overrules the declaration
        self._parse = parse
        self._known = known
        self._limits = limits
        self.root: bytes | None = None
        self._started = not has_root
        self._open: list[bytes] = []
        self._markup: int | None = None  # where the unfinished tag or section starts
        self._quote: int | None = None
        self.scanned = 0  # bytes of the current message
        self._guess_from: int | None = 0
        self._searched_to = 0  # in the stream

    def next(self) -> Message | None:
        """The next whole message. Unreadable leaves its bytes in the buffer."""
        while True:
            if self._open and (message := self._guess()):
                return message
            start = self._find_markup()
            end = None if start is None else self._find_end(start)
            if start is None or end is None:
                self._limits.check_size(len(self.buffer))
                return None
            self._limits.check_size(end)
            self._markup, self.scanned = None, end
            if self._completes_message(bytes(self.buffer[start:end])):
                return self._take(end)
            if not self._open:
                self.discard(end)

    def discard(self, count: int) -> bytes:
        """Drop bytes from the front, and start afresh behind them."""
        dropped = bytes(self.buffer[:count])
        del self.buffer[:count]
        self.offset += count
        self._open.clear()
        self._markup = self._quote = None
        self.scanned = 0
        # Guessing again in bytes that a wrong guess has searched would take quadratic time.
        self._guess_from = 0 if self.offset >= self._searched_to else None
        return dropped

    def _take(self, end: int) -> Message:
        message = self._parse(bytes(self.buffer[:end]))
        self.discard(end)
        return message

    def _guess(self) -> Message | None:
        """Skip the scan: if all up to the first fitting end tag parses, that is the message."""
        if self._guess_from is None or len(self._open[0]) > _LONGEST_GUESSED_NAME:
            return None
        end_tag = b"</%b>" % self._open[0]
        found = self.buffer.find(end_tag, self._guess_from)
        self._searched_to = self.offset + (len(self.buffer) if found < 0 else found)
        if found < 0:
            self._guess_from = max(0, len(self.buffer) - len(end_tag) + 1)
            return None
        self._guess_from = None
        self._limits.check_size(found + len(end_tag))
        try:
            return self._take(found + len(end_tag))
        except Unreadable:
            return None

    def _find_markup(self) -> int | None:
        if self._markup is None:
            if not self._open and not self._skip_to_markup():
                return None
            found = self.buffer.find(b"<", self.scanned)
            if found < 0:
                self.scanned = len(self.buffer)
                return None
            self._markup = self.scanned = found
        return self._markup

    def _skip_to_markup(self) -> bool:
        if self.offset == 0 and BOM.startswith(self.buffer[:3]):
            if len(self.buffer) < len(BOM):
                return False
            self._has_bom = True
            self.discard(len(BOM))
        if (space := _SPACE.match(self.buffer)) and space.end():
            self.discard(space.end())
        if self.buffer and not self.buffer.startswith(b"<"):
            raise Unreadable("there is text outside any message")
        return bool(self.buffer)

    def _find_end(self, start: int) -> int | None:
        if start + 1 < len(self.buffer) and self.buffer[start + 1] not in b"!?":
            return self._find_tag_end(start)
        head = bytes(self.buffer[start : start + 9])
        for opening, closing in _SECTIONS.items():
            if head.startswith(opening):
                resume = max(start + len(opening), self.scanned - len(closing) + 1)
                found = self.buffer.find(closing, resume)
                self.scanned = len(self.buffer)
                return None if found < 0 else found + len(closing)
        if head.upper().startswith(_DECLARATIONS):
            raise ProtocolError("DOCTYPE and entity declarations are refused")
        if any(known.startswith(head.upper()) for known in (*_SECTIONS, *_DECLARATIONS)):
            return None
        raise Unreadable("<! starts neither a comment nor CDATA")

    def _find_tag_end(self, start: int) -> int | None:
        position = max(start + 1, self.scanned)
        while True:
            if self._quote is None:
                body = _TAG_BODY.match(self.buffer, position)
                position = body.end() if body else position
            else:
                stop = _QUOTE_END[self._quote].search(self.buffer, position)
                position = stop.start() if stop else len(self.buffer)
            if position == len(self.buffer):
                self.scanned = position
                return None
            byte = self.buffer[position]
            position += 1
            if byte == ord(">"):
                return position
            if byte == ord("<"):
                raise Unreadable("a tag is not closed before the next <")
            self._quote = byte if self._quote is None else None

    def _completes_message(self, markup: bytes) -> bool:
        if markup[1] in b"!?":
            if not (self._open or self._has_bom) and markup.startswith(b"<?xml "):
                self.declaration = markup
            if not self._open and markup.startswith(b"<!["):
                raise Unreadable("there is text outside any message")
            return False
        name = match[1] if (match := _NAME.match(markup)) else b""
        if not name:
            raise Unreadable("a tag has no name")
        if self.ended:
            raise Unreadable("there is more after the end of the stream")
        if markup.startswith(b"</"):
            return self._close(name)
        empty = markup.endswith(b"/>")
        if not self._started and self._is_root(name.decode("latin-1"), empty):
            self._started, self.root, self.ended = True, name, empty
            return False
        self._started = True
        self._limits.check_depth(len(self._open) + 1)
        if not empty:
            self._open.append(name)
        return not self._open

    def _is_root(self, name: str, empty: bool) -> bool:
        return name in ROOTS or not (empty or name in self._known)

    def _close(self, name: bytes) -> bool:
        found = name.decode(errors="replace")
        expected = self._open[-1] if self._open else self.root
        if expected is None and found not in ROOTS:
            raise Unreadable(f"</{found}> closes nothing")
        if expected is not None and name != expected:
            raise Unreadable(f"</{found}> does not close <{expected.decode(errors='replace')}>")
        if not self._open:
            self.ended = True
            return False
        self._open.pop()
        return not self._open
