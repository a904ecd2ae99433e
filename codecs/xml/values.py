"""A typed value as an element, in the forms that XStream uses for lists, maps and null."""

from typing import Any

from ..message import TEXT, Message
from ..shapes import Shape, spell
from .elements import is_indentation, is_name, is_text

_NULL = Message("null")
_ITEM_NAMES = {
    str: "string",
    int: "int",
    float: "double",
    bool: "boolean",
    list: "list",
    dict: "item",
}


def is_scalar(value: Any) -> bool:
    return isinstance(value, (str, int, float))


def read_attribute(text: str, shape: Shape) -> Any:
    """We never write a list as an attribute, but people do."""
    if shape.kind == "list":
        return [shape.item.read(item.strip()) for item in text.split(",")] if text else []
    return shape.read(text)


def read_value(element: Message, shape: Shape) -> Any:
    if element.lines == (_NULL,) and shape.kind != "list":
        return None
    text = element.data.get(TEXT, "")
    attributes = {key: value for key, value in element.data.items() if key != TEXT}
    if shape.kind == "list" and not attributes:
        if not is_indentation(text):
            return [shape.item.read(text)]
        return [_read_item(line, shape.item) for line in element.lines]
    if shape.kind == "map" and not attributes and all(len(e.lines) == 2 for e in element.lines):
        entries = (entry.lines for entry in element.lines)
        return {key.data.get(TEXT, ""): _read_item(item, shape.item) for key, item in entries}
    if not (attributes or element.lines or (shape.is_container and is_indentation(text))):
        return shape.read(text)
    record = {key: shape.child(key).read(value) for key, value in attributes.items()}
    if not is_indentation(text):
        record[TEXT] = text
    return record | {line.type: read_value(line, shape.child(line.type)) for line in element.lines}


def _read_item(element: Message, shape: Shape) -> Any:
    return None if element == _NULL else read_value(element, shape)


def write_value(name: str, value: Any, shape: Shape) -> Message:
    """May lose something, so read it back before relying on it."""
    if value is None:
        return Message(name, {}, (_NULL,))
    if isinstance(value, list):
        return Message(name, {}, tuple(_write_item(item, shape.item) for item in value))
    if not isinstance(value, dict):
        return Message(name, {TEXT: spell(value)} if value != "" else {})
    if shape.kind == "map":
        pairs = ((_write_item(k, shape), _write_item(v, shape.item)) for k, v in value.items())
        return Message(name, {}, tuple(Message("entry", {}, pair) for pair in pairs))
    return Message(
        name,
        {key: spell(item) for key, item in value.items() if is_scalar(item)},
        tuple(write_value(k, v, shape.child(k)) for k, v in value.items() if not is_scalar(v)),
    )


def _write_item(value: Any, shape: Shape) -> Message:
    return _NULL if value is None else write_value(_ITEM_NAMES[type(value)], value, shape)


def is_writable(element: Message) -> bool:
    return (
        is_name(element.type)
        and all(is_name(key) or (key == TEXT and not element.lines) for key in element.data)
        and all(map(is_text, element.data.values()))
        and all(map(is_writable, element.lines))
    )
