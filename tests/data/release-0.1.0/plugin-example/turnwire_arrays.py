"""A format for turnwire: each message is one JSON array, [type, data, lines, envelope]."""

import json
from typing import Any

from turnwire.codecs import Message, line_codec


def to_array(message: Message) -> list[Any]:
    array = [message.type, message.data, [to_array(m) for m in message.lines], message.envelope]
    return array if message.lines or message.envelope else array[:2]


def from_array(array: Any) -> Message:
    match array:
        case [str(name), dict(data)]:
            return Message(name, data)
        case [str(name), dict(data), list(lines), dict(envelope)]:
            return Message(name, data, tuple(map(from_array, lines)), envelope)
    raise ValueError("a message is [type, data] or [type, data, lines, envelope]")


CODEC = line_codec(
    "arrays",
    read=lambda text: from_array(json.loads(text)),
    write=lambda message: json.dumps(to_array(message)),
)
