"""Pipe lines to messages."""

import re
from collections.abc import Iterator

from .. import dotted, json_values, raw
from ..catalogue import Catalogue
from ..contract import Limits, Unreadable, Warn
from ..decoding import BaseDecoder
from ..line_buffer import LineBuffer, split_at_bare_cr
from ..message import LINES, Message
from ..shapes import UNKNOWN, Shape
from .escapes import unescape
from .records import nest
from .values import read_value

_FIELD = re.compile(r"([^:=]*)([:=])(.*)", re.DOTALL)
_ONLY_WORDS = re.compile(r"\w+:[\w,-]*(?:;\w+:[\w,-]*)*").fullmatch
_NEXT_FIELD_AFTER_COMMA = re.compile(r",\s*[A-Za-z][\w.]*:")


class PipeDecoder(BaseDecoder):
    ended = False

    def __init__(self, catalogue: Catalogue, limits: Limits, warn: Warn) -> None:
        super().__init__(catalogue, limits, warn)
        self._buffer = LineBuffer(limits, catalogue.relaxed)
        self._open: list[tuple[Message, list[Message]]] = []
        self._source = bytearray()  # of the message so far, in case it turns out to be RAW

    @property
    def pending(self) -> int:
        return len(self._buffer) + len(self._source)

    def _feed(self, data: bytes) -> Iterator[Message]:
        for line in self._buffer.feed(data):
            yield from filter(None, map(self._read, split_at_bare_cr(line)))
        self._limits.check_size(self.pending)

    def _finish(self) -> Iterator[Message]:
        yield from filter(None, map(self._read, split_at_bare_cr(self._buffer.take())))
        if self._open:
            yield self._give_up(f"the input ended inside the block {self._open[-1][0].type}")

    def _read(self, line: bytes) -> Message | None:
        self._source += line
        self._limits.check_size(len(self._source))
        text = self._text(line).strip()
        try:
            message = self._line(text) if text and not text.startswith(("//", "#")) else None
        except Unreadable as problem:
            return self._give_up(str(problem))
        if not self._open:
            self._source.clear()
            return message
        if message:
            self._open[-1][1].append(message)
        return None

    def _give_up(self, problem: str) -> Message:
        message = raw.wrap(bytes(self._source), "pipe", problem)
        self._source.clear()
        self._open.clear()
        return message

    def _line(self, text: str) -> Message | None:
        head, payload = self._split(text)
        marker = head.upper() if self._catalogue.relaxed else head
        if marker not in ("BEGIN", "END"):
            return self._message(self._type(head), payload)
        head, _, payload = payload.partition("|")
        name = self._type(head.rstrip("; "))
        if self._catalogue.relaxed and name not in self._catalogue.blocks:
            return Message(marker, {"name": name})
        if marker == "BEGIN":
            block = self._message(name, payload)
            self._open.append((block, list(block.lines)))
            return None
        if payload or not self._open or self._open[-1][0].type != name:
            raise Unreadable(f"this line does not close an open block: {text}")
        block, lines = self._open.pop()
        return Message(name, block.data, tuple(lines), block.envelope)

    def _split(self, text: str) -> tuple[str, str]:
        if self._catalogue.relaxed:
            # The Ruby proxy's clients write a hyphen for the bar.
            head, _, payload = text.partition("-")
            if head.strip() in self._catalogue:
                return head.strip(), payload
        head, bar, payload = text.partition("|")
        if not bar and head not in self._catalogue:
            raise Unreadable("the line has no | after its type")
        return head.strip(), payload

    def _type(self, text: str) -> str:
        return self._catalogue.spelling(unescape(text, self._text))

    def _message(self, name: str, payload: str) -> Message:
        self._limits.check_depth(len(self._open) + 1)
        shape = self._catalogue.shape(name)
        if _ONLY_WORDS(payload):  # nearly every line
            pairs = [field.split(":") for field in payload.split(";")]
            words = {key: read_value(text, shape.child(key)) for key, text in pairs}
            if len(words) == len(pairs):
                return Message(name, words)
        fields: list[dotted.Field] = []
        beside: list[dotted.Field] = []
        for text in filter(None, map(str.strip, payload.split(";"))):
            if text.startswith("@"):
                beside.append(self._field(text[1:], UNKNOWN, len(beside) + 1))
            else:
                fields.append(self._field(text, shape, len(fields) + 1))
        envelope = nest(beside, UNKNOWN)
        if envelope is None:
            raise Unreadable("an envelope field is there twice")
        data = nest(fields, shape)
        if data is None:
            return Message(name, {}, dotted.elements(fields), envelope)
        if LINES in data:
            raise Unreadable(f"no field can be called {LINES}")
        return Message(name, data, (), envelope)

    def _field(self, text: str, shape: Shape, position: int) -> dotted.Field:
        match = _FIELD.fullmatch(text)
        if not match:
            if not self._catalogue.relaxed:
                raise Unreadable(f"the field {text} has no colon")
            return [f"#{position}"], read_value(text, UNKNOWN, self._text)
        key, separator, value = match.groups()
        path = [unescape(part, self._text) for part in key.split(".")]
        depth = len(self._open) + len(path)
        self._limits.check_depth(depth)
        if separator == "=":
            try:
                return path, json_values.load(unescape(value, self._text), self._limits, depth)
            except Unreadable:
                raise Unreadable(f"what follows {key}= is not JSON; did you mean {key}:?") from None
        if self._catalogue.relaxed and _NEXT_FIELD_AFTER_COMMA.search(value):
            raise Unreadable("fields are separated by a semicolon, not a comma")
        for part in path:
            shape = shape.child(part)
        return path, read_value(value, shape, self._text)
