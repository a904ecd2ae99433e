"""`Message`, the value that every format is read into and written from."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, overload

import msgspec

TEXT = "#text"
"""The field that holds an XML element's text. No attribute can have this name."""

LINES = "#lines"
"""Where JSON keeps a block's lines, and so the one name that no field may have."""

if TYPE_CHECKING:
    _Messages = Sequence["Message"]  # a tuple, or `Lines`
else:
    _Messages = tuple["Message", ...]  # what msgspec decodes them into


class Message(msgspec.Struct, frozen=True):
    """A type with fields. `data` and `envelope` hold JSON values; with `lines` it is a block.

    An XML element is a message too: its attributes are the data, its children the lines.
    """

    type: str
    data: dict[str, Any] = {}
    lines: _Messages = ()
    envelope: dict[str, Any] = {}

    def each(self, type: str) -> Iterator["Message"]:
        return (line for line in self.lines if line.type == type)

    def first(self, type: str) -> "Message | None":
        for line in self.lines:
            if line.type == type:
                return line
        return None


class Columns(msgspec.Struct, frozen=True):
    """Lines of one type with the same keys, held as one column of texts for each key.

    Every text must be a word that no format escapes (letters, digits, `_` and `-`), so encoders
    write the columns unchecked. A key in `lists` holds such words joined by commas, and a key
    `a.b` is the field `b` of the record `a`.
    """

    type: str
    values: Mapping[str, Sequence[str]]
    lists: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(next(iter(self.values.values())))

    def __getitem__(self, index: int) -> Message:
        data: dict[str, Any] = {}
        for key, column in self.values.items():
            outer, _, name = key.rpartition(".")
            record = data.setdefault(outer, {}) if outer else data
            record[name] = column[index].split(",") if key in self.lists else column[index]
        return Message(self.type, data)

    def __iter__(self) -> Iterator[Message]:
        return map(self.__getitem__, range(len(self)))

    @property
    def is_flat(self) -> bool:
        return not self.lists and "." not in "".join(self.values)


class Lines(Sequence[Message]):
    """A block's lines, many of them in `Columns`. It behaves as the tuple of its messages.

    Making hundreds of messages a move is slow, so each is made only when it is read.
    """

    __slots__ = ("parts",)

    def __init__(self, *parts: Message | Columns) -> None:
        self.parts = parts

    def __len__(self) -> int:
        return sum([len(part) if isinstance(part, Columns) else 1 for part in self.parts])

    def __iter__(self) -> Iterator[Message]:
        for part in self.parts:
            yield from part if isinstance(part, Columns) else (part,)

    @overload
    def __getitem__(self, index: int) -> Message: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Message, ...]: ...

    def __getitem__(self, index: int | slice) -> Message | tuple[Message, ...]:
        if isinstance(index, slice):
            return tuple(self)[index]
        index = range(len(self))[index]
        for part in self.parts:
            run = part if isinstance(part, Columns) else (part,)
            if index < len(run):
                break
            index -= len(run)
        return run[index]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Lines) and self.parts == other.parts:
            return True
        return isinstance(other, tuple | Lines) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return repr(tuple(self))


def parts_of(message: Message) -> Sequence[Message | Columns]:
    return message.lines.parts if type(message.lines) is Lines else message.lines


def column(message: Message, type: str, key: str) -> Sequence[Any]:
    """One field of each line of that type; None where a line does not have it."""
    if isinstance(message.lines, tuple):
        return [line.data.get(key) for line in message.lines if line.type == type]
    values: tuple[Any, ...] = ()
    for part in parts_of(message):
        if part.type == type:
            if isinstance(part, Columns):
                values += tuple(part.values.get(key) or [None] * len(part))
            else:
                values += (part.data.get(key),)
    return values


def with_tuples(message: Message) -> Message:
    """The same message without any `Lines`, which msgspec cannot encode."""
    lines = tuple(map(with_tuples, message.lines))
    return Message(message.type, message.data, lines, message.envelope)
