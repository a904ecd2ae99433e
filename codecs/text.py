"""Bytes to text, for every file and stream: UTF-8, UTF-16 with a BOM, or else windows-1252."""

import contextlib
import re
from collections.abc import Callable
from encodings import utf_16

from lxml import etree

# XStream writes these although XML forbids them, for instance in an opponent's name or hint.
FORBIDDEN_REFERENCE = "&#x(?:[0-8bcef]|1[0-9a-f]|fff[ef]|d[89a-f][0-9a-f]{2});"
FORBIDDEN_WARNING = "a character that XML forbids; reading it as U+FFFD"
_XML_DECLARATION = re.compile(rb"<\?xml\s[^<>]{0,200}>")
BOM = "\ufeff".encode()


def to_text(data: bytes, warn: Callable[[str], None] | None = None) -> str:
    """A whole file or one line, without its BOM. `warn` hears of windows-1252."""
    data = data.removeprefix(BOM)
    try:
        # Not left to the library, which takes some short UTF-8 texts for windows-1252.
        return data.decode()
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes  # slow to import, and rarely needed

    found = from_bytes(data, cp_isolation=["utf_16", "cp1252"], threshold=float("inf")).best()
    if warn and not (found and found.bom):
        warn("text that is not UTF-8; reading it as windows-1252")
    # There is no answer for the five bytes that windows-1252 leaves undefined.
    return data.decode("latin-1") if found is None else str(found)


def xml_to_text(data: bytes, start: bytes, warn: Callable[[str], None]) -> str:
    """In the encoding that the declaration at the `start` of its document names, if that fits."""
    if declaration := _XML_DECLARATION.match(start.lstrip()):
        with contextlib.suppress(etree.XMLSyntaxError, LookupError, ValueError):
            encoding = etree.fromstring(declaration[0] + b"<a/>").getroottree().docinfo.encoding
            return data.decode(encoding)
    return to_text(data, warn)


class Recoder:
    """Turns a UTF-16 stream, as PowerShell's `>` writes it, into UTF-8. Others pass as is."""

    def __init__(self, keeps_bom: bool = False) -> None:
        self._bom = BOM if keeps_bom else b""
        self._start: bytes | None = b""  # held until it is clear whether it is a BOM
        self._utf_16: utf_16.IncrementalDecoder | None = None

    def feed(self, data: bytes) -> bytes:
        bom = b""
        if self._start is not None:
            data, self._start = self._start + data, None
            if data in (b"", b"\xff", b"\xfe"):
                self._start = data
                return b""
            if data.startswith((b"\xff\xfe", b"\xfe\xff")):
                self._utf_16, bom = utf_16.IncrementalDecoder("replace"), self._bom
        return bom + self._utf_16.decode(data).encode() if self._utf_16 else data

    def finish(self) -> bytes:
        """What is still held when the stream ends."""
        held, self._start = self._start or b"", None
        return held
