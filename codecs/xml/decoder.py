"""An XML stream to messages."""

import re
from collections.abc import Iterator

from .. import raw
from ..catalogue import Catalogue
from ..contract import Limits, Unreadable, Warn
from ..decoding import BaseDecoder
from ..message import Message
from .elements import ElementReader, xml_text
from .fields import ENVELOPE, WAY_OUT, from_element
from .framing import Framer

_WAY_OUT, _ENVELOPE = WAY_OUT.encode(), ENVELOPE.encode()
# XStream writes these although XML forbids them, for instance in an opponent's name or hint.
_FORBIDDEN_REFERENCE = re.compile(rb"&#x(?:[0-8bcef]|1[0-9a-f]|fff[ef]|d[89a-f][0-9a-f]{2});")


class XmlDecoder(BaseDecoder):
    def __init__(self, catalogue: Catalogue, limits: Limits, warn: Warn) -> None:
        super().__init__(catalogue, limits, warn)
        self._reader = ElementReader(limits)
        self._framer = Framer(self._parse, catalogue, limits)
        self._broken: str | None = None
        self._failed_at = 0  # how far into the stream the last broken message was scanned

    @property
    def pending(self) -> int:
        return len(self._framer.buffer)

    @property
    def ended(self) -> bool:
        return self._framer.ended

    def _feed(self, data: bytes) -> Iterator[Message]:
        if self._broken:
            yield raw.wrap(data, "xml", self._broken)
            return
        self._framer.buffer += data
        while self._framer.buffer:
            try:
                message = self._framer.next()
            except Unreadable as problem:
                message = self._give_up(str(problem))
            if message is None:
                return
            yield message

    def _finish(self) -> Iterator[Message]:
        while self._framer.buffer:
            yield self._give_up("the input ended in the middle of a message")

    def _give_up(self, problem: str) -> Message:
        buffer = self._framer.buffer
        count = len(buffer)
        if self._catalogue.relaxed:
            # A bot gets another try, so lose no more than the stray text or the broken line.
            # What was already part of a broken message gets no third scan: that is quadratic.
            offset, scanned = self._framer.offset, self._framer.scanned
            start = scanned if offset < self._failed_at else 0
            self._failed_at = max(self._failed_at, offset + scanned)
            stop = buffer.find(b"\n" if buffer.startswith(b"<") else b"<", start)
            count = stop if stop > 0 else count
        else:
            problem = self._broken = f"{problem} (in the message at byte {self._framer.offset})"
        return raw.wrap(self._framer.discard(count), "xml", problem)

    def _parse(self, source: bytes) -> Message:
        catalogue, element = self._catalogue, self._read_any(source)
        has_way_out = _WAY_OUT in source or _ENVELOPE in source
        if catalogue.has_fields or catalogue.relaxed or has_way_out:
            return from_element(element, catalogue, self._limits)
        return element

    def _read_any(self, source: bytes) -> Message:
        if not source.isascii():
            source = xml_text(source, self._framer.declaration, self._warn_once).encode()
        try:
            return self._reader.read(source)
        except Unreadable:
            mended, count = _FORBIDDEN_REFERENCE.subn(b"&#xfffd;", source)
            if not count:
                raise
            element = self._reader.read(mended)
            self._warn_once("a character that XML forbids; reading it as U+FFFD")
            return element
