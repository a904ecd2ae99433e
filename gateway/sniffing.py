"""Telling what kind of file this is from its start."""

import re

from turnwire.codecs.decoding import BOM

from .source import Source

_FIRST_LINE = re.compile(rb"(?m)(?:^|\r)(?:\xef\xbb\xbf)?+[ \t]*+(?!//|#)(<|\S[^\r\n]*[\r\n])")


def first_line(source: Source) -> bytes:
    """The first that is no comment; of XML, which need not have lines, only the `<`."""
    found = source.peek_until(_FIRST_LINE)
    return found[1] if found else source.peek(1).removeprefix(BOM).strip()


def is_recording(line: bytes) -> bool:
    return (
        bool(re.match(rb'\{(?:.*,)?\s*"recording"\s*:\s*\d', line)) and b'"type"' not in line[:10]
    )


def format_of(line: bytes) -> str:
    """Of a bare stream of messages."""
    if line.startswith((b"<", b"{")):
        return "xml" if line.startswith(b"<") else "json"
    return "pipe" if b"|" in line else "native"
