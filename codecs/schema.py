"""A catalogue as a JSON Schema for one line of the `json` format."""

from typing import Any

import msgspec

from .catalogue import Catalogue
from .message import LINES


def json_schema(catalogue: Catalogue, title: str) -> dict[str, Any]:
    """Unknown types and fields are allowed, because the gateway carries them through."""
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
