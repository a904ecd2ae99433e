"""Messages to pipe lines."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from .. import json_values, raw
from ..catalogue import Catalogue
from ..contract import Warn
from ..message import Message
from ..shapes import UNKNOWN, Shape, same
from .escapes import escape_key, escape_type, escape_value
from .values import read_value, write_value

_needs_no_escape = re.compile(r"[\w.-]*").fullmatch

# A seat lists the same few Message objects turn after turn, hundreds at a time. Each is kept
# beside its text, so that its id cannot pass to another.
_remembered: dict[int, tuple[Message, str]] = {}
_MOST_REMEMBERED = 4096
_LONGEST_REMEMBERED = 160


class PipeEncoder:
    def __init__(self, catalogue: Catalogue, warn: Warn) -> None:
        self._catalogue = catalogue

    def encode(self, message: Message) -> bytes:
        if (content := raw.verbatim(message, "pipe", self._catalogue)) is not None:
            return content
        lines: list[str] = []
        self._write([message], lines)
        lines.append("")
        return "\n".join(lines).encode()

    def finish(self) -> bytes:
        return b""

    def _write(self, messages: Iterable[Message], lines: list[str]) -> None:
        blocks = self._catalogue.blocks
        line = self._relaxed_line if self._catalogue.relaxed else self._line
        recall = (_remembered if self._catalogue.relaxed else {}).get
        for message in messages:
            if known := recall(id(message)):
                lines.append(known[1])
            elif message.lines or message.type in blocks:
                name = escape_type(message.type)
                payload = self._payload(message)
                lines.append(f"BEGIN|{name}|{payload}" if payload else f"BEGIN|{name}")
                self._write(message.lines, lines)
                lines.append(f"END|{name}")
            else:
                lines.append(line(message))

    def _relaxed_line(self, message: Message) -> str:
        name, data = message.type, message.data
        if name in ("BEGIN", "END") and isinstance(data.get("name"), str):
            return f"{name}|{escape_type(data['name'])}"
        # Nearly every line of a state is short words and numbers, and states are the hot path.
        values = tuple(data.values())
        try:
            joined = "".join(values)
        except TypeError:
            return _remember(message, _with_lists(message) or self._line(message))
        if (joined.isalnum() or _needs_no_escape(joined)) and not message.envelope:
            return _template(name, *data) % values
        return self._line(message)

    def _line(self, message: Message) -> str:
        return f"{escape_type(message.type)}|{self._payload(message)}"

    def _payload(self, message: Message) -> str:
        fields = self._fields("", message.data.items(), self._catalogue.shape(message.type))
        return ";".join([*fields, *self._fields("@", message.envelope.items(), UNKNOWN)])

    def _fields(self, prefix: str, items: Iterable[tuple[str, Any]], outer: Shape) -> Iterator[str]:
        for name, value in items:
            key, shape = prefix + escape_key(name), outer.child(name)
            if isinstance(value, dict) and value and shape.kind != "list":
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
        if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
            return None
        text = write_value(value)
        return text if self._catalogue.relaxed or same(read_value(text, shape), value) else None


def _with_lists(message: Message) -> str | None:
    """The line, if it holds only words and lists of words."""
    words, texts = [], []
    try:
        for value in message.data.values():
            if type(value) is list:
                words += value
                texts.append(",".join(value))
            else:
                words.append(value)
                texts.append(value)
        is_plain = _needs_no_escape("".join(words)) and not message.envelope
    except TypeError:
        return None
    return _template(message.type, *message.data) % tuple(texts) if is_plain else None


def _remember(message: Message, line: str) -> str:
    if len(line) <= _LONGEST_REMEMBERED:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[id(message)] = message, line
    return line


@functools.lru_cache(maxsize=256)
def _template(name: str, *keys: str) -> str:
    # A value that a bot wrote without a key is held under its position; show it as it was.
    labels = ("" if key == f"#{n}" else escape_key(key) + ":" for n, key in enumerate(keys, 1))
    fields = (label.replace("%", "%%") + "%s" for label in labels)
    return escape_type(name).replace("%", "%%") + "|" + ";".join(fields)
