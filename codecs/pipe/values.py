"""Pipe syntax for one value, key or type. Its `%XX` escapes make a plain split a correct parser."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote_to_bytes

from ..shapes import UNKNOWN, Shape

# Beyond the separators: all that some language's line reader or trim() would stop at or eat.
_ALWAYS = r"[%|;:,\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]|\A\s|\s\Z"
_IN_VALUE = re.compile(_ALWAYS)
_IN_ITEM = re.compile(r"[^\w.-]")  # more than needs an escape, but quick to search for
_IN_KEY = re.compile(_ALWAYS + r"|[.=]|\A@")
_IN_TYPE = re.compile(_ALWAYS + r"|\A#|\A/(?=/)|\AB(?=EGIN\Z)|\AE(?=ND\Z)")
MARKERS = ("BEGIN", "END")


def _percent(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())


def escape_value(text: str) -> str:
    return text if text.isalnum() or text.isidentifier() else _IN_VALUE.sub(_percent, text)


def escape_key(text: str) -> str:
    return text if text.isidentifier() else _IN_KEY.sub(_percent, text)


def escape_type(text: str) -> str:
    return text if text.isidentifier() and text not in MARKERS else _IN_TYPE.sub(_percent, text)


def unescape(text: str, decode: Callable[[bytes], str] = bytes.decode) -> str:
    """A `%` without two hex digits stands for itself."""
    text = text.strip()
    # The space keeps an escaped U+FEFF at the start from being dropped as a BOM.
    return decode(unquote_to_bytes(" " + text))[1:] if "%" in text else text


def read_value(text: str, shape: Shape, decode: Callable[[bytes], str] = bytes.decode) -> Any:
    if shape is UNKNOWN and text.isalnum():
        return text
    if not text.strip():
        if shape.nullable:
            return None
        return [] if shape.kind == "list" else {} if shape.is_container else ""
    if shape.kind == "list" or (shape.kind != "text" and "," in text):
        if shape.is_untyped:  # then an empty item is a text, like any other
            read = shape.item.read
            return [read(unescape(item, decode)) for item in text.split(",")]
        return [read_value(item, shape.item, decode) for item in text.split(",")]
    return shape.read(unescape(text, decode))


def is_numbered(record: dict[str, Any]) -> bool:
    """Whether its keys are those that the items of a list are given."""
    return record.keys() == set(map(str, range(len(record))))


def write_value(value: Any, shape: Shape) -> str:
    """For a scalar, a list of scalars, or an empty record."""
    spell = shape.spell
    if isinstance(value, list):
        texts = [item if type(item) is str else spell(item) for item in value]
        return ",".join(map(escape_value, texts) if _IN_ITEM.search("".join(texts)) else texts)
    return "" if isinstance(value, dict) else escape_value(spell(value))
