"""The `xml` format: XStream style, each message a child of one endless `<protocol>` element.

`framing` finds where a message ends, `elements` reads and writes XML syntax, `fields` maps a
message's fields to attributes and children, and `values` does so for lists, maps and null.
"""

import re
from collections.abc import Iterator

from msgspec import structs

from .. import raw
from ..base import BaseDecoder
from ..catalogue import Catalogue
from ..contract import Codec, Limits, Unreadable, Warn
from ..masking import SecretSyntax
from ..message import Message
from ..text import FORBIDDEN_REFERENCE, FORBIDDEN_WARNING, to_text, xml_to_text
from .elements import ElementReader, is_name
from .fields import ENVELOPE, JSON_ATTRIBUTE, from_element, write_message
from .framing import Framer

_JSON_ATTRIBUTE, _ENVELOPE = JSON_ATTRIBUTE.encode(), ENVELOPE.encode()
_FORBIDDEN_REFERENCE = re.compile(FORBIDDEN_REFERENCE.encode())

ROOT = "#root"
"""The envelope field in which a stream's first message carries a root other than the usual one."""

_USUAL_ROOT = "protocol"


class XmlDecoder(BaseDecoder):
    def __init__(
        self, catalogue: Catalogue, limits: Limits, warn: Warn, root: str | None = None
    ) -> None:
        """`root` is known in advance, and empty if the stream has none."""
        super().__init__(catalogue, limits, warn)
        self._reader = ElementReader(limits, catalogue.wants_columns)
        self._framer = Framer(self._parse, catalogue, limits, has_root=root != "")
        self.reports_root = catalogue.keeps_root and root is None
        self._broken: str | None = None
        self._failed_at = 0  # how far into the stream the last broken message was scanned

    @property
    def pending(self) -> int:
        return len(self._framer.buffer)

    @property
    def ended(self) -> bool:
        return self._framer.ended

    @property
    def root(self) -> str | None:
        return to_text(self._framer.root) if self._framer.root else None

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
            if self.reports_root:
                self.reports_root = False
                if self.root not in (None, _USUAL_ROOT):
                    message = structs.replace(
                        message, envelope=message.envelope | {ROOT: self.root}
                    )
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
            self._warn_once(FORBIDDEN_WARNING)
            return element


class XmlEncoder:
    def __init__(self, catalogue: Catalogue, warn: Warn, root: str | None = None) -> None:
        self._catalogue = catalogue
        self._root = root
        self._peer: XmlDecoder | None = None
        self._started = False
        self._broken = False

    def follow(self, peer: XmlDecoder) -> bool:
        """Answer in the root that the other direction opens. False if ours is settled already."""
        peer.reports_root = False
        self._peer = peer if self._catalogue.keeps_root and self._root is None else None
        return self._peer is not None

    def encode(self, message: Message) -> bytes:
        opening = b""
        if not self._started:
            self._started, envelope = True, message.envelope.copy()
            if isinstance(carried := envelope.pop(ROOT, None), str) and is_name(carried):
                message = structs.replace(message, envelope=envelope)
                self._root = carried if self._root is None else self._root
            opening = self._root_tag("<{}>\n")
        if (content := raw.verbatim(message, "xml", self._catalogue)) is not None:
            self._broken |= message.data["format"] == "xml"
            return opening + content
        text = write_message(message, self._catalogue)
        return opening + text.encode() + b"\n"

    def finish(self) -> bytes:
        if self._broken:
            return b""  # RAW is the rest of the stream, with its closing tag if it had one
        return self._root_tag("</{}>\n" if self._started else "<{}/>")

    def _root_tag(self, form: str) -> bytes:
        if self._root is None:
            self._root = (self._peer and self._peer.root) or _USUAL_ROOT
        return form.format(self._root).encode() if self._root else b""


SECRETS = SecretSyntax(
    [
        (rb'\sNAME\s*=\s*"', rb'[^<"]*'),
        (rb"\sNAME\s*=\s*'", rb"[^<']*"),
        (rb"<NAME(?:\s[^<>]*)?(?<!/)>", rb"[^<]*"),
    ],
    boundary=b"<",
    markup=rb"""<(?:[^"'>]|"[^"]*"|'[^']*')*""",
)

CODEC = Codec(XmlDecoder, XmlEncoder, secrets=SECRETS, is_line_based=False, reads_columns=True)
