"""A field's value in plain pipe syntax: what stands after `key:`."""

from collections.abc import Callable
from typing import Any

from ..shapes import Shape, spell
from .escapes import escape_value, unescape


def read_value(text: str, shape: Shape, decode: Callable[[bytes], str] = bytes.decode) -> Any:
    if not text.strip():
        if shape.nullable:
            return None
        return [] if shape.kind == "list" else {} if shape.is_container else ""
    if shape.kind == "list" or (shape.kind != "text" and "," in text):
        return [read_value(item, shape.item, decode) for item in text.split(",")]
    return shape.read(unescape(text, decode))


def write_value(value: Any) -> str:
    """For a scalar, a list of scalars, or an empty record."""
    if isinstance(value, list):
        return ",".join([escape_value(spell(item)) for item in value])
    return "" if isinstance(value, dict) else escape_value(spell(value))
