"""The `xml` format: XStream style, each message a child of one endless `<protocol>` element.

`framing` finds where a message ends, `elements` reads and writes XML syntax, `fields` maps a
message's fields to attributes and children, and `values` does so for lists, maps and null.
"""

import re
from collections.abc import Iterator

from .. import raw
from ..base import BaseDecoder
from ..catalogue import Catalogue
from ..contract import Codec, Limits, Unreadable, Warn
from ..masking import SecretSyntax
from ..message import Message
from ..text import xml_to_text
from .elements import ElementReader
from .fields import ENVELOPE, JSON_ATTRIBUTE, from_element, write_message
from .framing import Framer

_JSON_ATTRIBUTE, _ENVELOPE = JSON_ATTRIBUTE.encode(), ENVELOPE.encode()
# XStream writes these although XML forbids them, for instance in an opponent's name or hint.
_FORBIDDEN_REFERENCE = re.compile(rb"&#x(?:[0-8bcef]|1[0-9a-f]|fff[ef]|d[89a-f][0-9a-f]{2});")


class XmlDecoder(BaseDecoder):
    def __init__(self, catalogue: Catalogue, limits: Limits, warn: Warn) -> None:
        super().__init__(catalogue, limits, warn)
        self._reader = ElementReader(limits, catalogue.wants_columns)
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
        has_extras = _JSON_ATTRIBUTE in source or _ENVELOPE in source
        if catalogue.has_fields or catalogue.relaxed or has_extras:
            return from_element(element, catalogue, self._limits)
        return element

    def _read_any(self, source: bytes) -> Message:
        if not source.isascii():
            source = xml_to_text(source, self._framer.declaration, self._warn_once).encode()
        try:
            return self._reader.read(source)
        except Unreadable:
            mended, count = _FORBIDDEN_REFERENCE.subn(b"&#xfffd;", source)
            if not count:
                raise
            element = self._reader.read(mended)
            self._warn_once("a character that XML forbids; reading it as U+FFFD")
            return element


class XmlEncoder:
    def __init__(self, catalogue: Catalogue, warn: Warn) -> None:
        self._catalogue = catalogue
        self._started = False
        self._broken = False

    def encode(self, message: Message) -> bytes:
        opening = b"" if self._started else b"<protocol>\n"
        self._started = True
        if (content := raw.verbatim(message, "xml", self._catalogue)) is not None:
            self._broken |= message.data["format"] == "xml"
            return opening + content
        text = write_message(message, self._catalogue)
        return opening + text.encode() + b"\n"

    def finish(self) -> bytes:
        if self._broken:
            return b""  # RAW is the rest of the stream, with its closing tag if it had one
        return b"</protocol>\n" if self._started else b"<protocol/>"


_SECRETS = SecretSyntax(
    [
        (rb'\sNAME\s*=\s*"', rb'[^<"]*'),
        (rb"\sNAME\s*=\s*'", rb"[^<']*"),
        (rb"<NAME(?:\s[^<>]*)?(?<!/)>", rb"[^<]*"),
    ],
    boundary=b"<",
    markup=rb"""<(?:[^"'>]|"[^"]*"|'[^']*')*""",
)

CODEC = Codec(XmlDecoder, XmlEncoder, secrets=_SECRETS, is_line_based=False, reads_columns=True)
