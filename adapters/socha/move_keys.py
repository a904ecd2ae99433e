"""A bot's MOVE by dotted keys, in whichever format and letter case it came."""

from collections.abc import Mapping
from typing import Any

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import spell
from turnwire.codecs.xml.elements import is_text

from ..moves import BadMove, whole_number


class MoveKeys:
    """Keys that nobody asks for are ignored. Whatever is wrong with another raises BadMove."""

    def __init__(self, move: Message) -> None:
        self._values: dict[str, list[Any]] = {}
        self._add_element("", move)

    def __contains__(self, key: str) -> bool:
        return key.lower() in self._values

    def text(self, key: str) -> str:
        values = self._values.get(key.lower(), ())
        if len(values) > 1:
            raise BadMove(f"{key} has more than one value")
        if not values or not (text := spell(values[0]).strip()):
            raise BadMove(f"the move has no {key}")
        if not (text.isalnum() or is_text(text)):
            raise BadMove(f"{key} holds a control character, which XML forbids")
        return text

    def name(self, key: str) -> str:
        return self.text(key).upper()

    def number(self, key: str) -> int:
        return whole_number(key, self.text(key))

    def flag(self, key: str) -> bool:
        # The server reads 1 as false without a word, but a C program means true.
        if (text := self.text(key)).lower() not in ("true", "false", "1", "0"):
            raise BadMove(f"{key} must be true or false, not '{text[:40]}'")
        return text.lower() in ("true", "1")

    def _add_element(self, prefix: str, element: Message) -> None:
        self._add_fields(prefix, element.data)
        for child in element.lines:
            self._add_element(f"{prefix}{child.type}.", child)

    def _add_fields(self, prefix: str, fields: Mapping[str, Any]) -> None:
        for name, value in fields.items():
            key = prefix[:-1] if name == TEXT else prefix + name
            if isinstance(value, dict):
                self._add_fields(key + ".", value)
            else:
                values = value if isinstance(value, list) else [value]
                self._values.setdefault(key.lower(), []).extend(values)
