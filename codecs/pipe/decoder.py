"""Reads pipe lines into messages."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from .. import dotted, json_values, raw
from ..base import BaseDecoder
from ..catalogue import Catalogue
from ..contract import Limits, Unreadable, Warn
from ..lines import LineBuffer
from ..message import LINES, Message
from ..shapes import UNKNOWN, Shape
from .values import MARKERS, is_numbered, read_value, unescape

_NEXT_FIELD_AFTER_COMMA = re.compile(r",\s*[A-Za-z][\w.]*:")


class PipeDecoder(BaseDecoder):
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
            # A file may end its lines with CR alone.
            yield from filter(None, map(self._read, line.splitlines(keepends=True)))
        self._limits.check_size(self.pending)

    def _finish(self) -> Iterator[Message]:
        yield from filter(None, map(self._read, self._buffer.take().splitlines(keepends=True)))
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
        if marker not in MARKERS:
            return self._message(self._type(head), payload)
        head, _, payload = payload.partition("|")
        name = self._type(head.rstrip("; "))
        is_marker = self._catalogue.relaxed or name in self._catalogue.markers
        if is_marker and name not in self._catalogue.blocks:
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
        fields: list[dotted.Field] = []
        beside: list[dotted.Field] = []
        for text in map(str.strip, payload.split(";")):
            if text[:1] == "@":
                beside.append(self._field(text[1:], self._catalogue.untyped, len(beside) + 1))
            elif text:
                fields.append(self._field(text, shape, len(fields) + 1))
        envelope = _nest(beside, self._catalogue.untyped) if beside else {}
        if envelope is None:
            raise Unreadable("an envelope field is there twice")
        data = _nest(fields, shape)
        if data is None:
            return Message(name, {}, dotted.elements(fields), envelope)
        if LINES in data:
            raise Unreadable(f"no field can be called {LINES}")
        return Message(name, data, (), envelope)

    def _field(self, text: str, shape: Shape, position: int) -> dotted.Field:
        key, separator, value = text.partition(":")
        if "=" in key:
            key, separator, value = text.partition("=")
        if not separator:
            if not self._catalogue.relaxed:
                raise Unreadable(f"the field {text} has no colon")
            return [f"#{position}"], read_value(text, UNKNOWN, self._text)
        path = key.split(".")
        if not key.replace(".", "").isalnum():
            path = [unescape(part, self._text) for part in path]
        depth = len(self._open) + len(path)
        self._limits.check_depth(depth)
        if separator == "=":
            try:
                return path, json_values.load(unescape(value, self._text), self._limits, depth)
            except Unreadable:
                raise Unreadable(f"what follows {key}= is not JSON; did you mean {key}:?") from None
        if "," in value and self._catalogue.relaxed and _NEXT_FIELD_AFTER_COMMA.search(value):
            raise Unreadable("fields are separated by a semicolon, not a comma")
        for part in path:
            shape = shape.child(part)
        return path, read_value(value, shape, self._text)


class _Built(dict[str, Any]):
    """A record made from dotted keys, as opposed to one that was given as JSON."""


def _nest(fields: Sequence[dotted.Field], shape: Shape) -> dict[str, Any] | None:
    """The fields as a nested record. None if a key repeats, or returns to an unknown element."""
    root: dict[str, Any] = {}
    previous: Sequence[str] = ()
    for path, value in fields:
        record, inner = root, shape
        for level in range(1, len(path)):
            name = path[level - 1]
            inner = inner.child(name)
            if name not in record:
                record[name] = _Built()
            elif path[:level] != previous[:level] and not (inner.is_container or inner.is_untyped):
                return None
            record = record[name]
            if type(record) is not _Built:
                return None
        if path[-1] in record:
            return None
        record[path[-1]] = value
        previous = path
    return _finished(root, shape)


def _finished(record: dict[str, Any], shape: Shape) -> dict[str, Any]:
    """With plain records, and with a list where there may be one and the keys are its numbers."""
    record = record.copy()
    for key, value in record.items():
        if type(value) is _Built:
            inner = shape.child(key)
            record[key] = value = _finished(value, inner)
            if (inner.kind == "list" or inner.is_untyped) and is_numbered(value):
                record[key] = [value[str(index)] for index in range(len(value))]
    return record
