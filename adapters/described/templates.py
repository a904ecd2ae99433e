"""The patterns and templates of a description's `[bot]` table, which are written as pipe lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from turnwire.codecs import Catalogue, Limits, Message, ProtocolError, pipe, raw
from turnwire.codecs.masking import MASK
from turnwire.codecs.message import TEXT
from turnwire.codecs.pipe.values import unescape
from turnwire.codecs.shapes import Shape, untyped
from turnwire.codecs.text import to_text

MISSING: Any = object()
ANY = "*"
FROM_MOVE = "MOVE."
BUILT_IN = ("name", "password", "n")

_TOKEN = re.compile(r"\{\{|\}\}|\{([^{}]+)\}|[{}]")
_spell = untyped().spell
_MASK = MASK.decode()
_AS_TEXT = Catalogue({})

Path = tuple[str, ...]
Lookup = Callable[[str], Any]
"""From the name between a pair of braces to its value."""


class DescriptionError(Exception):
    """A mistake in a description. The text starts with the key that has it."""


def field_of(message: Message, path: Sequence[str]) -> Any:
    """The value at a dotted key, or MISSING. The path may lead through child elements."""
    first, *rest = path
    value: Any = message.envelope if first.startswith("@") else message.data
    for key in (first.removeprefix("@"), *rest):
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        value = value.get(key, MISSING) if isinstance(value, dict) else MISSING
    for line in message.each(first):
        if value is MISSING:
            value = field_of(line, rest) if rest else line.data.get(TEXT, "")
    return value


def fields_of(message: Message) -> Iterator[tuple[Path, Any]]:
    """Each value that is not a record, with its path."""

    def within(record: dict[str, Any], outer: Path, mark: str = "") -> Iterator[tuple[Path, Any]]:
        for key, value in record.items():
            path = (*outer, mark + key)
            yield from within(value, path) if value and type(value) is dict else [(path, value)]

    yield from within(message.data, ())
    yield from within(message.envelope, (), "@")
    for line in message.lines:
        yield from (((line.type, *path), value) for path, value in fields_of(line))


def as_text(value: Any) -> str:
    return ",".join(map(as_text, value)) if isinstance(value, list) else _spell(value)


class Line:
    """A pipe line with placeholders. It is parsed first, so that a filled-in value stays whole."""

    def __init__(self, key: str, text: str, catalogue: Catalogue) -> None:
        self.key = key
        self.text = text
        self._catalogue = catalogue
        head, _, fields = text.strip().partition("|")
        if not head or re.search("[:;\n]", head) or "\n" in fields:
            raise self.error(f"'{head[:40]}' is not a type. Write one line: TYPE|key:value;...")
        # Under a neutral type, because the server's may look like a comment or a block's END.
        decoder = pipe.CODEC.decoder(catalogue, Limits(), lambda _: None)
        try:
            parsed = next(decoder.feed(f"T|{fields}\n".encode()))
        except ProtocolError as error:
            raise self.error(str(error)) from None
        if parsed.type == raw.RAW:
            raise self.error(f"{parsed.data['problem']}. Write TYPE|key:value;key:value")
        self.message = Message(unescape(head, to_text), parsed.data, parsed.lines, parsed.envelope)
        self.type = self.message.type
        self.names: list[str] = []
        self._filled(self.message, self._note)
        if any("{" in part for path, _ in fields_of(parsed) for part in path):
            raise self.error("a placeholder cannot stand for a key. Write key:{...}")

    def error(self, problem: str) -> DescriptionError:
        return DescriptionError(f"{self.key}: {problem}")

    def _note(self, name: str) -> str:
        if name not in BUILT_IN and not all(name.partition(".")):
            raise self.error(
                f"{{{name}}} is not known. Write {{TYPE.field}} for a field of the server's, "
                "{MOVE.field} for one of the bot's, {name}, {password} or {n}"
            )
        self.names.append(name)
        return ""

    def _filled(self, message: Message, lookup: Lookup) -> Message:
        shape = self._catalogue.shape(message.type)
        return Message(
            as_text(self._value(message.type, shape, lookup)),
            self._value(message.data, shape, lookup),
            tuple(self._filled(line, lookup) for line in message.lines),
            self._value(message.envelope, shape, lookup),
        )

    def _value(self, value: Any, shape: Shape, lookup: Lookup) -> Any:
        def replace(token: re.Match[str]) -> str:
            if len(token[0]) == 1:
                raise self.error(f"a {token[0]} has no partner. For a brace, write {token[0] * 2}")
            return as_text(lookup(token[1].strip())) if token[1] else token[0][0]

        if isinstance(value, dict):
            return {k: self._value(v, shape.child(k), lookup) for k, v in value.items()}
        if isinstance(value, list):
            items = [self._value(item, shape.item, lookup) for item in value]
            # `orders:{MOVE.all}` is that list, and not a list around it.
            is_whole = len(items) == 1 and type(value[0]) is str and type(items[0]) is list
            return items[0] if is_whole else items
        if not isinstance(value, str):
            return value
        if (token := _TOKEN.fullmatch(value)) and token[1]:
            found = lookup(token[1].strip())
            return as_text(found) if shape.kind == "text" and type(found) in (int, float) else found
        return _TOKEN.sub(replace, value)


class Template(Line):
    """A message to send."""

    def fill(self, lookup: Lookup) -> Message:
        return self._filled(self.message, lookup)

    def places(self) -> Iterator[tuple[Path, str]]:
        """Each text with its path, also inside lists. The type has the empty path."""

        def within(path: Path, value: Any) -> Iterator[tuple[Path, str]]:
            if isinstance(value, dict | list):
                for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                    yield from within((*path, str(key)), item)
            else:
                yield path, as_text(value)

        for field in [((), self.type), *fields_of(self.message)]:
            yield from within(*field)

    def where(self, name: str) -> Path | None:
        """The place whose whole text is this placeholder."""
        whole = [*fields_of(self.message), *self.places()]
        return next((path for path, value in whole if as_text(value) == f"{{{name}}}"), None)

    def describes(self, message: Message) -> bool:
        """Whether the message has the template's fixed values."""
        found = ((field_of(message, p) if p else message.type, text) for p, text in self.places())
        return all("{" in text or as_text(value) in (text, _MASK) for value, text in found)


class Pattern(Line):
    """Fits a message of its type that has the named values."""

    def __init__(self, key: str, text: str) -> None:
        super().__init__(key, text, _AS_TEXT)
        if self.message.lines:
            raise self.error("a field is there twice. Write a pattern for each value")
        if "{" in self.type:
            raise self.error("a pattern's type cannot be a placeholder. Write the type, or *")
        # Fixed values first: a placeholder need not be known for a message that differs anyway.
        self._fields = sorted(fields_of(self.message), key=lambda field: "{" in as_text(field[1]))

    def fits(self, message: Message, lookup: Lookup) -> bool:
        if self.type not in (message.type, ANY):
            return False
        for path, wanted in self._fields:
            if (found := field_of(message, path)) is MISSING:
                return False
            if wanted != ANY:
                text = as_text(self._value(wanted, _AS_TEXT.shape(""), lookup))
                if text != as_text(found) and f"{text}.0" != (type(found) is float and str(found)):
                    return False
        return True

    def lacking(self, message: Message) -> str | None:
        """A field whose value the pattern asks for, and that this message of its type lacks."""
        paths = (path for path, wanted in self._fields if wanted != ANY)
        return next((".".join(p) for p in paths if field_of(message, p) is MISSING), None)
