"""Reading a move as strictly, and as oddly, as today's server does with XStream."""

import re
from collections.abc import Collection

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import spell

_JAVA_NUMBER = re.compile(
    r"([-+]?)(?:([1-9][0-9]{0,9})|(0[0-7]{0,11})|(?:0[xX]|#)([0-9a-fA-F]{1,8}))"
)
_SMALL_NUMBERS = {str(number): number for number in range(100)}


class MalformedMove(ValueError):
    """The real server could not even have read this move."""

    disconnect_cause = "PROTOCOL_ERROR"


class CrashingMove(MalformedMove):
    """The real server reads this move, but then trips over it."""

    disconnect_cause = "UNKNOWN"


class Record:
    """An element's fields. Each of `attributes` may be a child instead, but not the reverse."""

    def __init__(
        self, element: Message, attributes: Collection[str] = (), children: Collection[str] = ()
    ) -> None:
        self._name = element.type
        self._texts = {key: element.data[key] for key in attributes if key in element.data}
        self._children: dict[str, Message] = {}
        for child in element.lines:
            if child.type in self._texts:
                raise MalformedMove(f"{child.type} is there twice")
            if child.type not in children and child.type not in attributes:
                raise MalformedMove(f"{element.type} cannot hold {child.type}")
            self._children[child.type] = child
            self._texts[child.type] = child.data.get(TEXT)

    def child(self, key: str) -> Message:
        if key not in self._children:
            raise CrashingMove(f"{self._name} has no element {key}")
        return self._children[key]

    def number(self, key: str) -> int:
        if (text := self._text(key)) is None:
            return 0
        if text in _SMALL_NUMBERS:
            return _SMALL_NUMBERS[text]
        if not (found := _JAVA_NUMBER.fullmatch(text)):
            raise MalformedMove(f"{key} must be a whole number, not '{text[:40]}'")
        sign, decimal, octal, hexadecimal = found.groups()
        return int(sign + (decimal or octal or hexadecimal), 10 if decimal else 8 if octal else 16)

    def flag(self, key: str) -> bool:
        return (self._text(key) or "").lower() == "true"

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        if (text := self._text(key)) is None:
            return None
        if text.upper() not in choices:
            raise MalformedMove(f"{key} must be one of {' '.join(choices)}, not '{text[:40]}'")
        return text.upper()

    def _text(self, key: str) -> str | None:
        return spell(self._texts[key]) if key in self._texts else None


def coordinates(element: Message) -> tuple[int, int]:
    record = Record(element, ("x", "y"))
    return record.number("x"), record.number("y")
