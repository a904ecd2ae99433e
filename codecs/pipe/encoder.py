"""Writes messages as pipe lines."""

from collections.abc import Mapping
from typing import Any

from .. import json_values
from ..base import BaseEncoder
from ..message import Columns, Message, parts_of
from ..shapes import UNKNOWN, Shape, same
from .values import (
    MARKERS,
    escape_key,
    escape_type,
    escape_value,
    is_numbered,
    read_value,
    write_value,
)

# Dotted keys repeat their prefix, so a long one would make the output quadratic.
_LONGEST_PREFIX = 256


class PipeEncoder(BaseEncoder):
    format = "pipe"

    def _encode(self, message: Message) -> bytes:
        return self._text(message).encode()

    def _text(self, message: Message | Columns) -> str:
        if isinstance(message, Columns):
            return self._rows(message)
        name, data = escape_type(message.type), message.data
        fields = self._fields("", data, self._catalogue.shape(message.type))
        if message.envelope:
            fields += self._fields("@", message.envelope, self._catalogue.untyped)
        payload = ";".join(fields)
        if message.type in self._catalogue.blocks or message.lines:
            lines = "".join(map(self._text, parts_of(message)))
            return f"BEGIN|{name}{payload and '|'}{payload}\n{lines}END|{name}\n"
        marked = data.get("name") if message.type in MARKERS else None
        if isinstance(marked, str) and (
            self._catalogue.relaxed or marked in self._catalogue.markers
        ):
            return f"{message.type}|{escape_type(marked)}\n"
        return f"{name}|{payload}\n"

    def _rows(self, columns: Columns) -> str:
        if not self._catalogue.relaxed and (self._catalogue.has_fields or columns.lists):
            return "".join(map(self._text, columns))
        # The labels of all rows, with a gap behind each that its column fills.
        row: list[str] = []
        separator = f"{escape_type(columns.type)}|"
        for key in columns.values:
            row += f"{separator}{key}:", ""
            separator = ";"
        pieces = [*row, "\n"] * len(columns)
        for index, values in enumerate(columns.values.values()):
            pieces[2 * index + 1 :: len(row) + 1] = values
        return "".join(pieces)

    def _fields(self, prefix: str, record: Mapping[str, Any], outer: Shape) -> list[str]:
        fields: list[str] = []
        is_untyped = self._catalogue.relaxed or outer is UNKNOWN
        for name, value in record.items():
            is_word = type(value) is str and (value.isalnum() or value.isidentifier())
            if is_word and is_untyped and name.isidentifier():
                fields.append(f"{prefix}{name}:{value}")
                continue
            key, shape = prefix + escape_key(name), outer.child(name)
            if (text := self._plain(value, shape)) is not None:
                # A value that a bot wrote without a key is held under its position.
                has_no_key = self._catalogue.relaxed and key == f"#{len(fields) + 1}"
                fields.append(text if has_no_key else f"{key}:{text}")
            elif (inner := _as_record(value, shape)) and len(key) <= _LONGEST_PREFIX:
                fields += self._fields(key + ".", inner, shape)
            else:
                fields.append(f"{key}={escape_value(json_values.dump(value))}")
        return fields

    def _plain(self, value: Any, shape: Shape) -> str | None:
        """The value in plain syntax, if it would be read back as exactly itself."""
        if type(value) is str and value and shape.kind in ("text", "unknown"):
            return escape_value(value)
        if isinstance(value, dict) and value and shape.kind != "list":
            return None
        if isinstance(value, list) and not {list, dict}.isdisjoint(map(type, value)):
            return None
        text = write_value(value, shape)
        return text if self._catalogue.relaxed or same(read_value(text, shape), value) else None


def _as_record(value: Any, shape: Shape) -> Mapping[str, Any] | None:
    """What dotted keys can say: a record, or a list of containers by their numbers."""
    if isinstance(value, dict):
        is_misread = is_numbered(value) if shape.is_untyped else shape.kind == "list"
        return None if is_misread else value
    if not isinstance(value, list):
        return None
    if shape.is_untyped:
        has_containers = not {list, dict}.isdisjoint(map(type, value))
    else:
        has_containers = shape.kind == "list" and shape.item.is_container
    if has_containers:
        return {str(index): item for index, item in enumerate(value)}
    return None
