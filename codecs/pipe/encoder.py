"""Messages to pipe lines."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, repeat
from operator import not_
from typing import Any

import msgspec

from .. import json_values, raw
from ..catalogue import Catalogue
from ..contract import Warn
from ..message import Message
from ..shapes import UNKNOWN, Shape, same, spell
from .escapes import escape_key, escape_type, escape_value
from .values import read_value, write_value

_needs_no_escape = re.compile(r"[\w.-]*").fullmatch
_as_json_lines = msgspec.json.Encoder().encode_lines
_HUGE = 10**18
_LONGEST_PREFIX = 256
_MOST_REMEMBERED = 4096
_LONGEST_REMEMBERED = 250


class PipeEncoder:
    def __init__(self, catalogue: Catalogue, warn: Warn) -> None:
        self._catalogue = catalogue
        self._remembered = _memory_for(catalogue) if catalogue.relaxed else None

    def encode(self, message: Message) -> bytes:
        if (content := raw.verbatim(message, "pipe", self._catalogue)) is not None:
            return content
        return (self._text(message) + "\n").encode()

    def finish(self) -> bytes:
        return b""

    def _text(self, message: Message) -> str:
        if not (message.lines or message.type in self._catalogue.blocks):
            return self._relaxed_line(message) if self._catalogue.relaxed else self._line(message)
        name = escape_type(message.type)
        payload = self._payload(message) if message.data or message.envelope else ""
        begin = f"BEGIN|{name}|{payload}" if payload else f"BEGIN|{name}"
        return "\n".join([begin, *self._texts(message.lines), f"END|{name}"])

    def _texts(self, messages: Sequence[Message]) -> list[str]:
        if (remembered := self._remembered) is None:
            return list(map(self._text, messages))
        keys = _as_json_lines(messages).split(b"\n")[:-1]
        texts = list(map(remembered.get, keys, repeat("")))
        for index in compress(count(), map(not_, texts)):
            texts[index] = self._text(messages[index])
            if len(remembered) >= _MOST_REMEMBERED:
                remembered.clear()
            if len(keys[index]) <= _LONGEST_REMEMBERED:
                remembered[keys[index]] = texts[index]
        return texts

    def _relaxed_line(self, message: Message) -> str:
        name, data = message.type, message.data
        if name in ("BEGIN", "END") and isinstance(data.get("name"), str):
            return f"{name}|{escape_type(data['name'])}"
        return _line_of_words(message) or self._line(message)

    def _line(self, message: Message) -> str:
        return f"{escape_type(message.type)}|{self._payload(message)}"

    def _payload(self, message: Message) -> str:
        fields = self._fields("", message.data.items(), self._catalogue.shape(message.type))
        return ";".join([*fields, *self._fields("@", message.envelope.items(), UNKNOWN)])

    def _fields(self, prefix: str, items: Iterable[tuple[str, Any]], outer: Shape) -> Iterator[str]:
        for name, value in items:
            key, shape = prefix + escape_key(name), outer.child(name)
            # Dotted keys repeat their prefix, so a long one would make the output quadratic.
            if isinstance(value, dict | list) and value and len(key) > _LONGEST_PREFIX:
                yield f"{key}={escape_value(json_values.dump(value))}"
            elif isinstance(value, dict) and value and shape.kind != "list":
                yield from self._fields(key + ".", value.items(), shape)
            elif (plain := self._plain(value, shape)) is not None:
                yield f"{key}:{plain}"
            elif (
                isinstance(value, list)
                and value
                and shape.item.is_container
                and shape.kind == "list"
            ):
                yield from self._fields(
                    key + ".", ((str(i), v) for i, v in enumerate(value)), shape
                )
            else:
                yield f"{key}={escape_value(json_values.dump(value))}"

    def _plain(self, value: Any, shape: Shape) -> str | None:
        """The value in plain syntax, if it would be read back as exactly itself."""
        if shape.kind == "text" and type(value) is str and value:
            return escape_value(value)
        if shape.kind == "number" and type(value) is int and abs(value) < _HUGE:
            return str(value)
        if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
            return None
        text = write_value(value)
        return text if self._catalogue.relaxed or same(read_value(text, shape), value) else None


@functools.lru_cache(maxsize=8)
def _memory_for(catalogue: Catalogue) -> dict[bytes, str]:
    """Lines by their JSON, which is far quicker to make. Most lines of a turn have been before."""
    return {}


def _line_of_words(message: Message) -> str | None:
    """The line, if it holds only words, whole numbers and lists of them, as nearly all do."""
    words, texts = [], []
    try:
        for value in message.data.values():
            if type(value) is str:
                words.append(value)
            elif type(value) is list:
                if value and type(value[0]) is int:
                    value = [str(item) if type(item) is int else item for item in value]
                words += value
                value = ",".join(value)
            elif isinstance(value, int):
                value = spell(value)
            else:
                return None
            texts.append(value)
    except TypeError:
        return None
    if message.envelope or not _needs_no_escape("".join(words)):
        return None
    return _template(message.type, *message.data) % tuple(texts)


@functools.lru_cache(maxsize=256)
def _template(name: str, *keys: str) -> str:
    # A value that a bot wrote without a key is held under its position; show it as it was.
    labels = ("" if key == f"#{n}" else escape_key(key) + ":" for n, key in enumerate(keys, 1))
    fields = (label.replace("%", "%%") + "%s" for label in labels)
    return escape_type(name).replace("%", "%%") + "|" + ";".join(fields)
