"""The `kierki` format: that card game's own ASCII lines, such as `TRICK12D6D`."""

import re
from collections.abc import Iterator
from typing import Any

from . import json_values, raw
from .base import BaseDecoder
from .catalogue import Catalogue
from .contract import Codec, Limits, Warn
from .message import Message
from .shapes import same, spell

_END = b"\r\n"
_CARD = "(?:10|[2-9JQKA])[CDHS]"
_SEAT = "[NESW]"
# No rank is 0 or 1, so only one split of the digits leaves whole cards behind the number.
_NUMBER = "(?P<number>1[0-3]|[1-9])"
_POINTS = f"({_SEAT})(0|[1-9][0-9]{{0,17}})"
_GRAMMAR = {
    "IAM": re.compile(f"(?P<seat>{_SEAT})"),
    "BUSY": re.compile(f"(?P<seats>{_SEAT}{{1,4}})"),
    "DEAL": re.compile(f"(?P<type>[1-7])(?P<leader>{_SEAT})(?P<cards>(?:{_CARD}){{13}})"),
    "TRICK": re.compile(f"{_NUMBER}(?P<cards>(?:{_CARD}){{0,3}})"),
    "WRONG": re.compile(_NUMBER),
    "TAKEN": re.compile(f"{_NUMBER}(?P<cards>(?:{_CARD}){{4}})(?P<taker>{_SEAT})"),
    "SCORE": re.compile(f"(?:{_POINTS}){{4}}"),
    "TOTAL": re.compile(f"(?:{_POINTS}){{4}}"),
}
_SEATS = ("N", "E", "S", "W")


def _parse(line: str) -> Message | None:
    name = next((name for name in _GRAMMAR if line.startswith(name)), None)
    match = _GRAMMAR[name].fullmatch(line, len(name)) if name else None
    if not (name and match):
        return None
    if not match.groupdict():
        points = {seat: int(digits) for seat, digits in re.findall(_POINTS, match[0])}
        return Message(name, points) if len(points) == len(_SEATS) else None
    return Message(name, {key: _field(key, text) for key, text in match.groupdict().items()})


def _field(key: str, text: str) -> Any:
    if key in ("cards", "seats"):
        return re.findall(_CARD if key == "cards" else _SEAT, text)
    return int(text) if text.isdigit() else text


class KierkiDecoder(BaseDecoder):
    def __init__(self, catalogue: Catalogue, limits: Limits, warn: Warn) -> None:
        super().__init__(catalogue, limits, warn)
        self._buffer = bytearray()

    @property
    def pending(self) -> int:
        return len(self._buffer)

    def _feed(self, data: bytes) -> Iterator[Message]:
        start = max(0, len(self._buffer) - 1)
        self._buffer += data
        while (end := self._buffer.find(_END, start)) >= 0:
            self._limits.check_size(end + len(_END))
            line = bytes(self._buffer[:end])
            del self._buffer[: end + len(_END)]
            start = 0
            yield _parse(line.decode("latin-1")) or raw.wrap(
                line + _END, "kierki", "the line is not a kierki message"
            )
        self._limits.check_size(len(self._buffer))

    def _finish(self) -> Iterator[Message]:
        if self._buffer:
            yield raw.wrap(bytes(self._buffer), "kierki", "the line does not end in CR LF")
            self._buffer.clear()


class KierkiEncoder:
    def __init__(self, catalogue: Catalogue, warn: Warn) -> None:
        self._warn = warn

    def encode(self, message: Message) -> bytes:
        if (content := raw.unwrap(message)) is not None:
            return content
        fields = self._fields(message)
        line = message.type + "".join(_spell(key, value) for key, value in fields.items())
        # Reading it back also catches fields that would run together into another message.
        again = _parse(line)
        if again and again.type == message.type and same(again.data, fields) and not message.lines:
            if left_out := [*(message.data.keys() - fields.keys()), *message.envelope]:
                self._warn(
                    f"kierki has no place for {', '.join(sorted(left_out))} in {message.type}"
                )
            return line.encode() + _END
        line = json_values.dump({"type": message.type, "data": message.data})
        self._warn(f"kierki cannot express {line}, so it is passed on as that line")
        return line.encode() + _END

    def finish(self) -> bytes:
        return b""

    @staticmethod
    def _fields(message: Message) -> dict[str, Any]:
        if message.type not in _GRAMMAR:
            return {}
        if keys := _GRAMMAR[message.type].groupindex:
            return {key: message.data.get(key) for key in keys}
        return {key: value for key, value in message.data.items() if key in _SEATS}


def _spell(key: str, value: Any) -> str:
    text = "".join(map(spell, value)) if isinstance(value, list) else spell(value)
    return key + text if key in _SEATS else text


CODEC = Codec(KierkiDecoder, KierkiEncoder, only_for="kierki")
