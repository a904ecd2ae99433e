"""Telling what kind of file this is from its start."""

import re

from turnwire.codecs.decoding import BOM

from .source import Source

_FIRST_LINE = re.compile(
    rb"(?m)(?:^|\r)(?:\xef\xbb\xbf)?[ \t]*(?!//|#|\xef\xbb\xbf)(<|\S[^\r\n]*[\r\n])"
)
_TORN_ROOM = re.compile(rb"(?s)(?:(?!<room[\s>]).)*?</room>\s*(?=<room[\s>])")


def first_line(source: Source) -> bytes:
    """The first that is no comment; of XML, which need not have lines, only the `<`."""
    found = source.peek_until(_FIRST_LINE)
    return found[1] if found else source.peek(1).removeprefix(BOM).strip()


def torn_start(head: bytes) -> int:
    """How many bytes at the start of a contest's stream are the rest of a message."""
    torn = _TORN_ROOM.match(head) if b"</room>" in head else None
    return torn.end() if torn else 0


def is_recording(line: bytes) -> bool:
    return (
        bool(re.match(rb'\{(?:.*,)?\s*"recording"\s*:\s*\d', line)) and b'"type"' not in line[:10]
    )


def format_of(line: bytes) -> str:
    """Of a bare stream of messages."""
    if line.startswith((b"<", b"{")):
        return "xml" if line.startswith(b"<") else "json"
    return "pipe" if b"|" in line else "native"
