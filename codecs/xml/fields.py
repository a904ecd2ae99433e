"""Maps a message's fields to attributes and children, or to JSON where XML cannot express them."""

from collections.abc import Iterator
from typing import Any

from .. import json_values
from ..catalogue import Catalogue
from ..contract import Limits, Unreadable
from ..message import LINES, TEXT, Columns, Message, parts_of
from ..shapes import UNKNOWN, Shape, same
from .elements import TAIL, is_indentation, is_name, is_text, tag, write
from .values import is_scalar, is_writable, read_attribute, read_value, write_value

JSON_ATTRIBUTE = "_json"
ENVELOPE = "envelope."
_STAND_IN = "_message"


def from_element(element: Message, catalogue: Catalogue, limits: Limits, depth: int = 1) -> Message:
    rest = _read_json(element.data.get(JSON_ATTRIBUTE), limits, depth)
    name = catalogue.spelling(rest.get("type", element.type))
    shape = catalogue.shape(name)
    data: dict[str, Any] = {}
    envelope = {}
    for key, text in element.data.items():
        if key.startswith(ENVELOPE):
            envelope[key.removeprefix(ENVELOPE)] = text
        elif key != JSON_ATTRIBUTE:
            data[key] = read_attribute(text, shape.child(key))
    lines = []
    for child in element.lines:
        if child.type not in shape.fields:
            lines.append(from_element(child, catalogue, limits, depth + 1))
            continue
        value = read_value(child, shape.fields[child.type])
        if child.type not in data:
            data[child.type] = value
        elif isinstance(value, list) and isinstance(data[child.type], list):
            data[child.type] += value
        else:
            raise Unreadable(f"the field {child.type} is there twice")
    data |= rest.get("data", {})
    return Message(name, data, tuple(lines), envelope | rest.get("envelope", {}))


def _read_json(text: str | None, limits: Limits, depth: int) -> dict[str, Any]:
    if text is None:
        return {}
    rest = json_values.load(text, limits, depth - 2)
    kinds = {"type": str, "data": dict, "envelope": dict}
    if not isinstance(rest, dict) or any(type(v) is not kinds.get(k) for k, v in rest.items()):
        raise Unreadable(f'{JSON_ATTRIBUTE} must hold an object with "type", "data" or "envelope"')
    if LINES in rest.get("data", {}):
        raise Unreadable(f"no field can be called {LINES}")
    return rest


def write_message(message: Message, catalogue: Catalogue, parent: Shape | None = None) -> str:
    shape = catalogue.shape(message.type)
    rest: dict[str, Any] = {}
    attributes: dict[str, str] = {}
    children = []
    for key, value in message.data.items():
        field = shape.child(key)
        if is_scalar(value) or (value is None and field.is_untyped):
            text = field.spell(value)
            fits = catalogue.relaxed or (field is UNKNOWN and text is value)
            fits = fits or same(read_attribute(text, field), value)
            if fits and _can_stand(key, text, message, nested=parent is not None):
                attributes[key] = text
                continue
        elif catalogue.relaxed or not (field is UNKNOWN or field.is_untyped):
            child = write_value(key, value, field)
            if is_writable(child) and (catalogue.relaxed or same(read_value(child, field), value)):
                children.append(write(child))
                continue
        rest.setdefault("data", {})[key] = value
    if children and TEXT in attributes and is_indentation(attributes[TEXT]):
        rest.setdefault("data", {})[TEXT] = attributes.pop(TEXT)
    for key, value in message.envelope.items():
        if is_name(ENVELOPE + key) and is_text(value):
            attributes[ENVELOPE + key] = value
        else:
            rest.setdefault("envelope", {})[key] = value
    name = message.type
    if not is_name(name) or (parent and name in parent.fields):
        name, rest["type"] = _STAND_IN, name
    if rest:
        attributes[JSON_ATTRIBUTE] = json_values.dump(rest)
    for part in parts_of(message):
        if isinstance(part, Message):
            children.append(write_message(part, catalogue, shape))
        elif part.is_flat and not catalogue.has_fields:
            children += _write_rows(part)
        else:
            children += (write_message(line, catalogue, shape) for line in part)
    return tag(name, attributes, "".join(children))


def _write_rows(columns: Columns) -> Iterator[str]:
    keys = sorted(columns.values, key=TEXT.__eq__)  # the text follows all attributes
    template = tag(columns.type, dict.fromkeys(keys, "%s"), "")
    return map(template.__mod__, zip(*(columns.values[key] for key in keys), strict=True))


def _can_stand(key: str, text: str, message: Message, nested: bool) -> bool:
    """Whether the field would come back from an attribute, or from the text that its key names."""
    if not is_text(text):
        return False
    if key == TEXT:
        return bool(text) and not (message.lines and is_indentation(text))
    if key == TAIL:
        return nested and not is_indentation(text)
    return is_name(key) and key != JSON_ATTRIBUTE and not key.startswith(ENVELOPE)
