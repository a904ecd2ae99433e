"""`Catalogue`, which tells the codecs a protocol's message types, and its JSON Schema."""

from collections.abc import Collection, Mapping
from typing import Any

import msgspec

from .message import LINES
from .shapes import UNKNOWN, Shape, shape_of


class Catalogue:
    """Message types by name, each with the Struct that types its fields, or None.

    `blocks` names the types that are written as blocks even when they are empty.
    `native_format` is what the protocol's own programs speak; there, RAW is always unwrapped.
    `relaxed` is for the bot's conversation, which is made for reading and not for translating:
    input may be sloppy, and a value is written as its field's type even if it is held as text.
    With `wants_columns`, the XML decoder keeps a long run of like elements as `Columns`.

    `untyped` is the shape of all types without a Struct; otherwise their fields are texts.
    `markers` are the names for which `BEGIN|name` and `END|name` are messages, and no block.
    With `keeps_root`, an XML stream's own root is written again when it returns to XML.
    """

    def __init__(
        self,
        messages: Mapping[str, type[msgspec.Struct] | None],
        *,
        blocks: Collection[str] = (),
        native_format: str | None = None,
        relaxed: bool = False,
        wants_columns: bool = False,
        untyped: Shape | None = None,
        markers: Collection[str] = (),
        keeps_root: bool = False,
    ) -> None:
        self.blocks = frozenset(blocks)
        self.native_format = native_format
        self.relaxed = relaxed
        self.wants_columns = wants_columns
        self.untyped = untyped or UNKNOWN
        self.markers = frozenset(markers)
        self.keeps_root = keeps_root
        self.has_fields = any(messages.values()) or untyped is not None
        self.messages = {**dict.fromkeys(blocks), **messages}
        self._spellings = {name.casefold(): name for name in self.messages} if relaxed else {}
        self._shapes: dict[str, Shape] = {}

    def __contains__(self, name: str) -> bool:
        return self.spelling(name) in self.messages

    def spelling(self, name: str) -> str:
        """The listed type that `name` stands for, where letter case is free; else `name`."""
        return self._spellings.get(name.strip().casefold(), name)

    def shape(self, name: str) -> Shape:
        struct = self.messages.get(name)
        if struct is None:
            return self.untyped
        if name not in self._shapes:
            self._shapes[name] = shape_of(struct)
        return self._shapes[name]


def json_schema(catalogue: Catalogue, title: str) -> dict[str, Any]:
    """For one line of `json`. It allows unknown types and fields, as the gateway passes them on."""
    typed = {name: struct for name, struct in catalogue.messages.items() if struct}
    references, definitions = msgspec.json.schema_components(typed.values())
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        "type": "object",
        "required": ["type"],
        "properties": {
            "type": {"type": "string", "examples": list(catalogue.messages)},
            "data": {
                "type": "object",
                "properties": {LINES: {"type": "array", "items": {"$ref": "#"}}},
            },
        },
    }
    cases = [
        {"if": {"properties": {"type": {"const": name}}}, "then": {"properties": {"data": data}}}
        for name, data in zip(typed, references, strict=True)
    ]
    return schema | {"allOf": cases, "$defs": definitions} if cases else schema
