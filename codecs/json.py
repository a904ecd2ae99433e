"""The `json` format: one `{"type": …, "data": {…}}` a line."""

import contextlib
from collections.abc import Iterator
from typing import Any

import msgspec

from . import json_values
from .base import BaseEncoder
from .catalogue import Catalogue
from .contract import Codec, Limits, Unreadable
from .lines import LineDecoder
from .masking import SecretSyntax
from .message import LINES, Message

# No envelope field can be called "data", so that name is free to remember a missing one.
NO_DATA = "absent"
_LONGEST_WITHOUT_LINE_END = 4096


class JsonDecoder(LineDecoder):
    format = "json"

    def pause(self) -> Iterator[Message]:
        return self.finish() if is_closed_object(self._buffer.held) else iter(())

    def _parse(self, text: str) -> Message:
        message = message_from(json_values.parse(text, self._limits), self._catalogue, self._limits)
        if self._catalogue.relaxed:
            json_values.refuse_repeated_keys(text)
        return message


class JsonEncoder(BaseEncoder):
    format = "json"

    def _encode(self, message: Message) -> bytes:
        return dump(value_of(message, self._catalogue)) + b"\n"


def is_closed_object(data: bytes | bytearray) -> bool:
    """Whether an unfinished line is a whole message, which no further bytes could change."""
    # Bounded, because a long line that arrives slowly would be parsed again and again.
    if 0 < len(data) <= _LONGEST_WITHOUT_LINE_END:
        with contextlib.suppress(msgspec.DecodeError, ValueError, RecursionError):
            msgspec.json.decode(data, type=dict)
            return True
    return False


def message_from(value: Any, catalogue: Catalogue, limits: Limits, depth: int = 1) -> Message:
    """Raises Unreadable if the value is not in our envelope."""
    limits.check_depth(depth)
    if catalogue.relaxed and isinstance(value, dict):
        value = {key.lower(): item for key, item in value.items()}
    if not isinstance(value, dict) or not isinstance(value.get("type"), str):
        raise Unreadable('a message is an object with a text as its "type"')
    value = value.copy()
    name = catalogue.spelling(value.pop("type"))
    has_data, data = "data" in value, value.pop("data", {})
    if not has_data:
        value["data"] = NO_DATA
    if not isinstance(data, dict):
        raise Unreadable('"data" must be an object')
    data = data.copy()
    lines = data.pop(LINES, [])
    if not isinstance(lines, list):
        raise Unreadable(f'"{LINES}" must be a list of messages')
    json_values.check_depth(data, limits, depth - 1)
    json_values.check_depth(value, limits, depth - 1)
    return Message(
        name, data, tuple(message_from(line, catalogue, limits, depth + 1) for line in lines), value
    )


def value_of(message: Message, catalogue: Catalogue) -> dict[str, Any]:
    data = message.data
    if catalogue.relaxed:
        data = catalogue.shape(message.type).coerce(data)
    if message.lines or message.type in catalogue.blocks:
        data = {**data, LINES: [value_of(line, catalogue) for line in message.lines]}
    value = {"type": message.type, "data": data}
    if not data and message.envelope.get("data") == NO_DATA:
        del value["data"]
    for key, item in message.envelope.items():
        if key not in ("type", "data"):
            value[key] = item
    return value


def dump(value: Any) -> bytes:
    line = msgspec.json.encode(value)
    if not line.isascii():
        # Legal in JSON, but some languages' line readers stop at these three.
        for character in "\x85\u2028\u2029":
            line = line.replace(character.encode(), b"\\u%04x" % ord(character))
    return line


_STRING = rb'(?:[^"\\\n]|\\.)*'
SECRETS = SecretSyntax(
    [
        (rb'"NAME"\s*:\s*"', _STRING),
        (rb'"type"\s*:\s*"NAME"\s*,\s*"data"\s*:\s*\{[^{}]*"#text"\s*:\s*"', _STRING),
    ],
    boundary=b"\n",
)

CODEC = Codec(JsonDecoder, JsonEncoder, secrets=SECRETS, reads_columns=True)
