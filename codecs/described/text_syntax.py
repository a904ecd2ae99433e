"""Text messages that are described by patterns, such as `pos|{id}|{x}|{y}`."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..contract import Limits, Unreadable, Warn
from ..message import Message
from ..shapes import Shape, untyped
from ..text import to_text

ARGS = "args"
"""The field for the further words of a line that fits no pattern."""

_TOKEN = re.compile(r"\{\{|\}\}|\{([^\W\d][\w-]*)(\.\.\.|\*|)\}|[{}]")
_WORD = untyped(is_exact=True)
_ENCODING = "encoding"
_LEGACY = "windows-1252"


class Field(NamedTuple):
    name: str
    form: str
    """`...` for any text, `*` for a list of words, or empty for one word."""

    following: str
    """The literal text up to the next field."""


class LinePattern:
    """One pattern. A field ends where the text after it first occurs, so matching is linear."""

    def __init__(self, pattern: str, separator: str) -> None:
        """Raises ValueError."""
        self._separator = separator
        literals, names, position = [""], [], 0
        for token in _TOKEN.finditer(pattern):
            literals[-1] += pattern[position : token.start()]
            position = token.end()
            if token[1]:
                names.append((token[1], token[2]))
                literals.append("")
            elif len(token[0]) == 2:
                literals[-1] += token[0][0]
            else:
                raise ValueError(
                    f"the {token[0]} at character {position} is not part of a field. Write "
                    f"{{name}}, {{name...}} or {{name*}}, or {token[0] * 2} for a brace"
                )
        literals[-1] += pattern[position:]
        self._start = literals[0]
        self.fields = [Field(*name, after) for name, after in zip(names, literals[1:], strict=True)]
        self.names = frozenset(field.name for field in self.fields)
        if len(self.names) < len(self.fields):
            raise ValueError("two fields have the same name. Rename one")
        for field in self.fields[:-1]:
            if not field.following:
                raise ValueError(
                    f"nothing marks the end of {{{field.name}}}. Write the separator after it"
                )

    def split(self, line: str) -> list[str] | None:
        """The text of each field, or None if the line does not fit."""
        if not line.startswith(self._start):
            return None
        texts, position = [], len(self._start)
        for field in self.fields:
            if field is not self.fields[-1]:
                end = line.find(field.following, position)
            else:
                end = len(line) - len(field.following) if line.endswith(field.following) else -1
            if end < position or (not field.form and self._separator in line[position:end]):
                return None
            texts.append(line[position:end])
            position = end + len(field.following)
        return texts if position == len(line) else None

    def join(self, texts: list[str]) -> str:
        """Raises ValueError if a text would leave its field."""
        pairs = list(zip(self.fields, texts, strict=True))
        line = self._start + "".join(text + field.following for field, text in pairs)
        if self.split(line) != texts:
            for field, text in pairs:
                if not field.form and self._separator in text:
                    raise ValueError(f"{field.name} must not hold {self._separator!r}")
            raise ValueError("a value holds the text that ends its field")
        return line


class TextSyntax:
    """The first pattern that fits gives a line its type. Any other line is a word and `args`."""

    is_verbatim = True

    def __init__(self, patterns: Mapping[str, LinePattern], separator: str, shape: Shape) -> None:
        self._patterns = patterns
        self._separator = separator
        self._shape = shape

    def reader(self, limits: Limits, warn: Warn) -> Callable[[bytes], Message]:
        def read(payload: bytes) -> Message:
            line = to_text(payload, warn)
            message = self._message(line)
            if line.encode() == payload:
                return message
            if line.encode(_LEGACY, "replace") != payload:
                raise Unreadable(f"the text is neither plain UTF-8 nor {_LEGACY}")
            return Message(message.type, message.data, (), {_ENCODING: _LEGACY})

        return read

    def write(self, message: Message) -> bytes:
        is_legacy = message.envelope.get(_ENCODING) == _LEGACY
        return self._line(message).encode(_LEGACY if is_legacy else "utf-8")

    def _message(self, line: str) -> Message:
        for name, pattern in self._patterns.items():
            if (texts := pattern.split(line)) is not None:
                pairs = zip(pattern.fields, texts, strict=True)
                return Message(
                    name, {field.name: self._value(field, text) for field, text in pairs}
                )
        name, *words = line.split(self._separator)
        data = {ARGS: list(map(self._shape.child(ARGS).item.read, words))} if words else {}
        if name in self._patterns and self._patterns[name].names == data.keys():
            raise Unreadable(f"the line starts with {name}, but does not fit that pattern")
        return Message(name, data)

    def _value(self, field: Field, text: str) -> Any:
        shape = self._shape.child(field.name)
        if field.form == "*":
            return list(map(shape.item.read, text.split(self._separator))) if text else []
        return text if field.form else shape.read(text)

    def _line(self, message: Message) -> str:
        data, pattern = message.data, self._patterns.get(message.type)
        if message.lines:
            raise ValueError("a key is there twice; separate the items of a list with commas")
        if pattern and pattern.names == data.keys():
            return pattern.join([self._text(field, data[field.name]) for field in pattern.fields])
        if data.keys() <= {ARGS}:
            return self._words("a word", [message.type, *_items(data.get(ARGS, []))])
        raise ValueError(self.misfit(message))

    def keys_of(self, name: str) -> list[str]:
        pattern = self._patterns.get(name)
        return [field.name for field in pattern.fields] if pattern else [ARGS]

    def misfit(self, message: Message) -> str | None:
        """What is wrong with the message's keys, going by the pattern of its type."""
        pattern, names = self._patterns.get(message.type), self.keys_of(message.type)
        if unknown := [key for key in message.data if key not in names]:
            return f"{message.type} has no field {unknown[0]}; it has {', '.join(names) or 'none'}"
        missing = [name for name in names if name not in message.data]
        return f"{message.type} needs the field {missing[0]}" if pattern and missing else None

    def _text(self, field: Field, value: Any) -> str:
        if field.form == "*":
            return self._words(f"an item of {field.name}", _items(value))
        # In a pipe line, a text with unescaped commas reads as a list.
        return ",".join(map(_spell, _items(value)))

    def _words(self, what: str, items: list[Any]) -> str:
        words = list(map(_spell, items))
        line = self._separator.join(words)
        if words and line.split(self._separator) != words:
            raise ValueError(f"{what} must not hold {self._separator!r}")
        return line


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _spell(value: Any) -> str:
    if isinstance(value, dict | list):
        raise ValueError("a line of text has no place for nested fields")
    return _WORD.spell(value)
