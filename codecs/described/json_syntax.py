"""JSON messages in somebody else's envelope, which is given by the keys of its type and data."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from .. import dotted, json_values
from ..catalogue import Catalogue
from ..contract import Limits, Unreadable, Warn
from ..json import NO_DATA, dump, message_from, value_of
from ..message import LINES, Message
from ..text import to_text

UNTYPED = "MESSAGE"
"""The type of a message that names none."""

ONLY_KEY = "*"
"""In place of the type's key: an object's only key is its type."""

_NO_TYPES = Catalogue({})
_MOST_KEYS_NAMED = 12
_VALUE = "value"
_BARE = "bare"
_RESERVED_IN_ENVELOPE = frozenset(("type", "data", _BARE))
_STARTS_AS_JSON = re.compile(r'\s*(?:[-0-9"{[]|true|false|null)')
_WHOLE_NUMBER = re.compile("0|-?[1-9][0-9]{0,17}")


@dataclass(frozen=True)
class JsonSyntax:
    """The keys of a server's envelope. Without a `data_key`, the fields stand beside the type.

    Without a `type_key`, only a message in our own envelope has a type.
    What does not fit the envelope is a MESSAGE with all its keys, so nothing is lost.
    """

    type_key: str | None = None
    data_key: str | None = None
    json_texts: Collection[str] = ()
    """The fields that are strings with JSON inside."""

    has_text_types: bool = False
    """Whether a type such as `7` is a string on the wire."""

    hint: str | None = None
    """A warning for the first message that has no type."""

    is_verbatim = False

    def reader(self, limits: Limits, warn: Warn) -> Callable[[bytes], Message]:
        is_first = True

        def read(payload: bytes) -> Message:
            nonlocal is_first
            text = to_text(payload, warn)
            if is_first and not (self.type_key or self.hint or _STARTS_AS_JSON.match(text)):
                warn('no JSON. Hint: for text, write separator = " ", and for XML, format = "xml"')
            value = json_values.parse(text, limits)
            if self.json_texts:
                value = self._unpacked(value, limits, 0)
            message = self._typed(value, limits) if isinstance(value, dict) else None
            if is_first and isinstance(value, dict):
                is_first = False
                self._check_keys(value, warn)
            if message is None:
                if self.hint:
                    warn(self.hint)
                message = Message(UNTYPED, _as_fields(value))
            json_values.check_depth(message.data, limits, 0)
            json_values.check_depth(message.envelope, limits, 0)
            return message

        return read

    def write(self, message: Message) -> bytes:
        value = self._value(message)
        return dump(self._packed(value) if self.json_texts else value)

    def is_bare(self, message: Message) -> bool:
        """Whether its content is written as one value, such as an array, and not as fields."""
        may_be = message.type == UNTYPED or self.type_key == ONLY_KEY or _BARE in message.envelope
        return may_be and message.data.keys() == {_VALUE}

    def _check_keys(self, first: dict[str, Any], warn: Warn) -> None:
        """A misspelt key loses nothing, but no pattern would ever fit."""
        has_record = any(isinstance(value, dict) for value in first.values())
        for name, key in (("type", self.type_key), ("data", has_record and self.data_key)):
            if key and key != ONLY_KEY and key not in first:
                keys = ", ".join(list(first)[:_MOST_KEYS_NAMED]) or "none"
                text = f'a first message without the key of {name} = "{key}"; its keys are: {keys}'
                if key.partition(".")[0] in first:
                    text += f". It cannot be nested: remove {name}, and fit {UNTYPED}|{key}:VALUE"
                warn(text)

    def _typed(self, value: dict[str, Any], limits: Limits) -> Message | None:
        if self.type_key is None:
            return _in_our_envelope(value, limits)
        if self.type_key == ONLY_KEY:
            if len(value) != 1 or UNTYPED in value:
                return None
            [(key, content)] = value.items()
            return Message(key, _as_fields(content))
        if (name := self._type_name(value.get(self.type_key))) is None:
            return None
        rest = value.copy()
        del rest[self.type_key]
        if self.data_key is None:
            return None if LINES in rest else Message(name, rest)
        has_data = self.data_key in rest
        data = rest.pop(self.data_key, {})
        if not _RESERVED_IN_ENVELOPE.isdisjoint(rest):
            return None
        if not has_data:
            rest["data"] = NO_DATA
        elif not isinstance(data, dict) or LINES in data:
            data, rest[_BARE] = {_VALUE: data}, True
        return Message(name, data, (), rest)

    def _type_name(self, value: object) -> str | None:
        if type(value) is int and self._is_number(str(value)):
            return str(value)
        if type(value) is str and value != UNTYPED and not self._is_number(value):
            return value
        return None

    def _is_number(self, name: str) -> bool:
        return not self.has_text_types and bool(_WHOLE_NUMBER.fullmatch(name))

    def _value(self, message: Message) -> Any:
        name = message.type
        if self.type_key is None and name != UNTYPED:
            return value_of(message, _NO_TYPES)
        data = dotted.record(message) if message.lines else message.data
        envelope = message.envelope.copy()
        has_data = envelope.pop("data", None) != NO_DATA or bool(data)
        if name == UNTYPED or self.type_key in (None, ONLY_KEY):
            content = _from_fields(_merged(data, envelope))
            return content if name == UNTYPED else {name: content}
        value: dict[Any, Any] = {self.type_key: int(name) if self._is_number(name) else name}
        if self.data_key is None:
            return _merged(_merged(value, data), envelope)
        if has_data:
            value[self.data_key] = _from_fields(data) if envelope.pop(_BARE, False) else data
        return _merged(value, envelope)

    def _unpacked(self, value: Any, limits: Limits, depth: int, key: str | None = None) -> Any:
        limits.check_depth(depth - 1)
        if key in self.json_texts:
            if isinstance(value, dict | list):
                raise Unreadable(f"{key} is listed under json_text, but it is not a string")
            value = _container_in(value, limits)
        if isinstance(value, dict):
            return {k: self._unpacked(v, limits, depth + 1, k) for k, v in value.items()}
        if isinstance(value, list):
            return [self._unpacked(item, limits, depth + 1) for item in value]
        return value

    def _packed(self, value: Any, key: str | None = None) -> Any:
        if isinstance(value, dict):
            value = {k: self._packed(v, k) for k, v in value.items()}
        elif isinstance(value, list):
            value = [self._packed(item) for item in value]
        else:
            return value
        return json.dumps(value) if key in self.json_texts else value


def _in_our_envelope(value: dict[str, Any], limits: Limits) -> Message | None:
    if value.get("type") == UNTYPED or not ("data" in value or len(value) == 1):
        return None
    try:
        message = message_from(value, _NO_TYPES, limits)
    except Unreadable:
        return None
    return message if value_of(message, _NO_TYPES) == value else None


def _container_in(value: Any, limits: Limits) -> Any:
    """The object or array that a string holds. Any other value stays as it is."""
    if not (isinstance(value, str) and value.lstrip().startswith(("{", "["))):
        return value
    try:
        return json_values.parse(value, limits)
    except Unreadable:
        return value


def _as_fields(value: Any) -> dict[str, Any]:
    is_record = isinstance(value, dict) and LINES not in value and value.keys() != {_VALUE}
    return value if is_record else {_VALUE: value}


def _from_fields(data: dict[str, Any]) -> Any:
    return data[_VALUE] if data.keys() == {_VALUE} else data


def _merged(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    merged = first | second
    if len(merged) < len(first) + len(second):
        key = min(first.keys() & second.keys())
        raise ValueError(f"the key {key} is taken by the message's envelope")
    return merged
