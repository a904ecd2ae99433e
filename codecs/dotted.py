"""Dotted keys as a tree of elements, in the order written.

An element ends when the next key leaves it or repeats one of its fields, so
`a.n:1;b.n:2;a.n:3` is three elements. A list repeats an element.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .message import TEXT, Message

Field = tuple[Sequence[str], Any]


@dataclass
class _Open:
    name: str
    data: dict[str, Any] = field(default_factory=dict)
    lines: list[Message] = field(default_factory=list)
    fields: set[str] = field(default_factory=set)


def elements(fields: Iterable[Field]) -> Sequence[Message]:
    """One message for each element; an element's value is its `#text`."""
    return _element("", fields).lines


def record(message: Message) -> dict[str, Any]:
    """The fields, with each child element as one more. Raises ValueError if a key repeats."""
    data = message.data.copy()
    for line in message.lines:
        if line.type in data:
            raise ValueError("a key is there twice; separate the items of a list with commas")
        inner = record(line)
        data[line.type] = inner[TEXT] if inner.keys() == {TEXT} else inner
    return data


def _element(name: str, fields: Iterable[Field]) -> Message:
    stack = [_Open(name)]

    def close_down_to(depth: int) -> None:
        while len(stack) > depth + 1:
            done = stack.pop()
            stack[-1].lines.append(Message(done.name, done.data, tuple(done.lines)))

    for (*parents, leaf), value in fields:
        shared = 0
        while shared < min(len(parents), len(stack) - 1):
            if stack[shared + 1].name != parents[shared]:
                break
            shared += 1
        if parents and shared == len(parents) and leaf in stack[shared].fields:
            shared -= 1
        close_down_to(shared)
        stack.extend(_Open(parent) for parent in parents[shared:])
        stack[-1].fields.add(leaf)
        if leaf == TEXT and TEXT not in stack[-1].data:
            stack[-1].data[TEXT] = value
        else:
            stack[-1].lines.extend(_repeated(leaf, value))
    close_down_to(0)
    return Message(name, stack[0].data, tuple(stack[0].lines))


def _repeated(name: str, value: Any) -> Iterable[Message]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            yield _element(name, (([key], inner) for key, inner in item.items()))
        else:
            yield Message(name, {TEXT: item})
