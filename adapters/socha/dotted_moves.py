"""A bot's MOVE as the `data` element that the server reads.

This needs no knowledge of the game, because the servers take every field but `class` as a child.
"""

import itertools
from collections.abc import Iterator
from typing import Any

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import spell
from turnwire.codecs.xml.elements import is_name, is_text

from ..moves import BadMove, move_fields
from .messages import text_of


def move_element(move: Message) -> Message:
    data = _checked(Message("data", {}, move_fields(move)))
    return Message("data", {"class": "move"} | data.data, data.lines)


def dotted_move(element: Message) -> Message:
    """The reverse of `move_element`."""
    fields = _fields(element)
    return Message("MOVE", {k: v for k, v in fields.items() if (k, v) != ("class", "move")})


def _fields(element: Message) -> dict[str, Any]:
    fields = {key: value for key, value in element.data.items() if key != TEXT or text_of(element)}
    for name, run in itertools.groupby(element.lines, key=lambda child: child.type):
        values = [_value(child) for child in run]
        earlier = fields.get(name, [])
        values = [*(earlier if isinstance(earlier, list) else [earlier]), *values]
        fields[name] = values if len(values) > 1 else values[0]
    return fields


def _value(element: Message) -> Any:
    fields = _fields(element)
    return fields if fields.keys() - {TEXT} else fields.get(TEXT, "")


def _checked(element: Message) -> Message:
    if element.type.startswith("#") and element.type[1:].isdigit():
        raise BadMove(f"field number {element.type[1:]} has no key; write key:value")
    attributes = {key: _text(key, value) for key, value in element.data.items()}
    for name in (element.type, *(key for key in attributes if key != TEXT)):
        if not is_name(name):
            raise BadMove(f"'{name}' cannot be the name of an XML element")
    children: list[Message] = []
    for child in element.lines:
        if child.type.lower() != "class":
            children += map(_checked, _numbered(child))
        elif "class" in attributes or not child.data.get(TEXT):
            raise BadMove("class needs exactly one value")
        else:
            attributes["class"] = _text("class", child.data[TEXT])
    if attributes.get(TEXT) == "":
        del attributes[TEXT]
    return Message(element.type, attributes, tuple(children))


def _numbered(element: Message) -> Iterator[Message]:
    """`a.0.x:1;a.1.y:2` is two `a`: no element's name is a number, so a number can part them."""
    if element.lines and not element.data and all(line.type.isdigit() for line in element.lines):
        yield from (Message(element.type, line.data, line.lines) for line in element.lines)
    else:
        yield element


def _text(key: str, value: Any) -> str:
    if isinstance(value, list | dict):
        raise BadMove("a list cannot hold a list" if key == TEXT else f"{key} needs a plain value")
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # some languages write every JSON number with a point
    if not is_text(text := spell(value)):
        raise BadMove("a value holds a control character, which XML forbids")
    return text
