"""A move's name: making it from a move, and finding it in what a bot or a person wrote."""

import re
from collections.abc import Iterable, Sequence, Set
from enum import Enum
from typing import Any

from turnwire.codecs import Message
from turnwire.codecs.shapes import spell

from ..moves import BadMove, move_values

_IGNORED = re.compile(r"[\s;,()\[\]]+")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\s,()\[\]]+(?=\d)")


def name_of(move: object) -> str:
    """One line of text, with single spaces."""
    if isinstance(move, Enum):
        return move.name
    if isinstance(move, tuple | list) and type(move).__str__ is object.__str__:
        return " ".join(map(name_of, move))
    if isinstance(move, Set):
        return " ".join(sorted(map(name_of, move)))
    return " ".join(str(move).split())


def in_order(moves: Iterable[Any]) -> Iterable[Any]:
    """A set's own order differs from one run of Python to the next."""
    return sorted(moves, key=name_of) if isinstance(moves, set | frozenset) else moves


def move_line(move: object) -> Message:
    return Message("MOVE", {"name": name_of(move)})


def written_name(move: Message) -> str:
    """The name in a bot's MOVE. Raises BadMove."""
    # A bot that makes up a name itself may not have escaped its commas.
    data = {
        key: ",".join(map(spell, value)) if isinstance(value, list) else value
        for key, value in move.data.items()
    }
    return move_values(Message(move.type, data, move.lines), "name")[0]


def move_meaning(move: Message) -> Message:
    return move_line(written_name(move))


def find_name(written: str, names: Sequence[str]) -> str:
    """Letter case, spaces, commas and brackets count only where they tell two moves apart.

    So `(3, 4)` and `3,4` are the move `3 4`. Raises BadMove.
    """
    if written in names:
        return written
    wanted = _loosely(written)
    fitting = [name for name in names if _loosely(name) == wanted]
    if len(fitting) != 1:
        raise BadMove(f"'{written[:40]}' is not a legal move now", move_line(written))
    return fitting[0]


def _loosely(name: str) -> str:
    # A gap between digits stays, as `1 12` is not `11 2`.
    return _IGNORED.sub("", _BETWEEN_DIGITS.sub("\0", name)).casefold()
