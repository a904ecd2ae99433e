"""A short cut through everyday XML, in which nearly every tag has been in an earlier message.

It takes a message apart into lines of one tag, or one element of text, and remembers what each
stands for. Anything but the plainest markup is left to the real parser, as a whole.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..message import TEXT, Message

Admit = Callable[[list[str]], None]
"""Hears of the names in each new line, and may raise."""

_MOST_KNOWN = 4096
_LONGEST_LINE = 200

# Not XML's own names, nor those with which our format carries what XML cannot say.
_NAME = r"(?!xml|envelope\.)[A-Za-z][A-Za-z0-9_.-]{0,63}+"
_CHARACTER = r'[^<>&"\x00-\x1f\ud800-\udfff\ufffe\uffff]'
_ATTRIBUTE = re.compile(r' ([^=]*)="([^"]*)"')
_LINE = re.compile(
    rf"[ \t]*<(?:/(?P<end>{_NAME})>"
    rf'|(?P<name>{_NAME})(?P<attributes>(?: {_NAME}="{_CHARACTER}*+")*+)'
    rf"(?:(?P<empty>/>)|>(?:(?P<text>{_CHARACTER}+)</(?P=name)>)?))"
)


class _Start(NamedTuple):
    name: str
    data: dict[str, str]


# For all streams, as many games at once have the same lines. A text is the name of an end tag.
_known: dict[bytes, Message | _Start | str] = {}


def assemble(source: bytes, max_depth: int, admit: Admit) -> Message | None:
    """The one element that `source` is, or None if it takes the parser to tell."""
    siblings: list[Message] = []
    parents: list[tuple[_Start, list[Message]]] = []
    lines = source.split(b"\n")
    if len(lines) == 1:
        lines = source.replace(b"><", b">\n<").split(b"\n")
    for line in lines:
        part = _known.get(line) or _learn(line, admit)
        if type(part) is Message:
            siblings.append(part)
        elif type(part) is _Start and len(parents) + 1 < max_depth:
            parents.append((part, siblings))
            siblings = []
        elif parents and siblings and part == parents[-1][0].name:
            children = tuple(siblings)
            start, siblings = parents.pop()
            siblings.append(Message(*start, children))
        else:
            return None
    return siblings[0] if len(siblings) == 1 and not parents else None


def _learn(line: bytes, admit: Admit) -> Message | _Start | str | None:
    if len(line) > _LONGEST_LINE:
        return None
    if not (found := _LINE.fullmatch(line.decode(errors="surrogateescape"))):
        return None
    end, name, attributes, empty, text = found.groups()
    part: Message | _Start | str = end
    if name:
        data = dict(pairs := _ATTRIBUTE.findall(attributes))
        if len(data) != len(pairs):
            return None
        admit([name, *data])
        if text:
            data[TEXT] = text
        part = Message(name, data) if empty or text else _Start(name, data)
    if len(_known) >= _MOST_KNOWN:
        _known.clear()
    _known[line] = part
    return part
