"""The `json` format: one `{"type": …, "data": {…}}` a line."""

import contextlib
from collections.abc import Iterator
from typing import Any

import msgspec

from . import json_values
from .base import BaseEncoder
from .contract import Codec, Unreadable
from .lines import LineDecoder
from .masking import SecretSyntax
from .message import LINES, Message

# No envelope field can be called "data", so that name is free to remember a missing one.
_NO_DATA = "absent"
_LONGEST_WITHOUT_LINE_END = 4096


class JsonDecoder(LineDecoder):
    format = "json"

    def pause(self) -> Iterator[Message]:
        # Bounded, because a long line that arrives slowly would be parsed again and again.
        if 0 < self.pending <= _LONGEST_WITHOUT_LINE_END:
            with contextlib.suppress(msgspec.DecodeError, ValueError, RecursionError):
                msgspec.json.decode(self._buffer.peek(), type=dict)
                return self.finish()
        return iter(())

    def _parse(self, text: str) -> Message:
        message = self._message(json_values.parse(text, self._limits), 1)
        if self._catalogue.relaxed:
            json_values.refuse_repeated_keys(text)
        return message

    def _message(self, value: Any, depth: int) -> Message:
        self._limits.check_depth(depth)
        if self._catalogue.relaxed and isinstance(value, dict):
            value = {key.lower(): item for key, item in value.items()}
        if not isinstance(value, dict) or not isinstance(value.get("type"), str):
            raise Unreadable('a message is an object with a text as its "type"')
        name = self._catalogue.spelling(value.pop("type"))
        has_data, data = "data" in value, value.pop("data", {})
        if not has_data:
            value["data"] = _NO_DATA
        if not isinstance(data, dict):
            raise Unreadable('"data" must be an object')
        lines = data.pop(LINES, [])
        if not isinstance(lines, list):
            raise Unreadable(f'"{LINES}" must be a list of messages')
        json_values.check_depth(data, self._limits, depth - 1)
        json_values.check_depth(value, self._limits, depth - 1)
        return Message(name, data, tuple(self._message(line, depth + 1) for line in lines), value)


class JsonEncoder(BaseEncoder):
    format = "json"

    def _encode(self, message: Message) -> bytes:
        line = msgspec.json.encode(self._value(message))
        if not line.isascii():
            # Legal in JSON, but some languages' line readers stop at these three.
            for character in "\x85\u2028\u2029":
                line = line.replace(character.encode(), b"\\u%04x" % ord(character))
        return line + b"\n"

    def _value(self, message: Message) -> dict[str, Any]:
        data = message.data
        if self._catalogue.relaxed:
            data = self._catalogue.shape(message.type).coerce(data)
        if message.lines or message.type in self._catalogue.blocks:
            data = {**data, LINES: [self._value(line) for line in message.lines]}
        value = {"type": message.type, "data": data}
        if not data and message.envelope.get("data") == _NO_DATA:
            del value["data"]
        for key, item in message.envelope.items():
            if key not in ("type", "data"):
                value[key] = item
        return value


_STRING = rb'(?:[^"\\\n]|\\.)*'
_SECRETS = SecretSyntax(
    [
        (rb'"NAME"\s*:\s*"', _STRING),
        (rb'"type"\s*:\s*"NAME"\s*,\s*"data"\s*:\s*\{[^{}]*"#text"\s*:\s*"', _STRING),
    ],
    boundary=b"\n",
)

CODEC = Codec(JsonDecoder, JsonEncoder, secrets=_SECRETS, reads_columns=True)
