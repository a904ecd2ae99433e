"""Reading the fields of a bot's MOVE, in whichever format and spelling it came."""

import re

from turnwire.codecs import Message, dotted
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import spell

from .moves import BadMove

_WHOLE_NUMBER = re.compile(r"([-+]?[0-9]{1,9})(?:\.0+)?")  # some languages have only floats


def move_fields(move: Message) -> tuple[Message, ...]:
    """The fields as elements, in the order written."""
    return (*dotted.elements((key.split("."), v) for key, v in move.data.items()), *move.lines)


def is_flat(move: Message, keys: tuple[str, ...]) -> bool:
    """Whether it is just a text for each of these keys, as nearly every move is."""
    data = move.data
    return not move.lines and tuple(data) == keys and set(map(type, data.values())) == {str}


def move_values(move: Message, *keys: str) -> list[str]:
    """One text for each key, found in any letter case or by position; else BadMove."""
    if is_flat(move, keys):
        return [move.data[key].strip() for key in keys]
    by_position = {f"#{position}": key for position, key in enumerate(keys, 1)}
    values: dict[str, str] = {}
    for part in move_fields(move):
        key = by_position.get(part.type, part.type.lower())
        if key in values:
            raise BadMove(f"{key} has more than one value")
        if key in keys:
            values[key] = spell(part.data.get(TEXT)).strip()
        elif key.startswith("#"):
            raise BadMove(f"the move has more values than {' and '.join(keys)}")
    for key in keys:
        if key not in values:
            raise BadMove(f"the move has no {key}")
    return [values[key] for key in keys]


def plain_move(move: Message) -> Message:
    """The same in every format, and whatever the order of different keys."""
    return _plain(Message("MOVE", {}, move_fields(move)))


def _plain(part: Message) -> Message:
    texts = {key: spell(value).strip() for key, value in part.data.items()}
    lines = sorted(map(_plain, part.lines), key=lambda line: line.type)
    return Message(part.type.lower(), texts, tuple(lines))


def whole_number(key: str, text: str) -> int:
    if not (number := _WHOLE_NUMBER.fullmatch(text)):
        raise BadMove(f"{key} must be a whole number, not '{text[:40]}'")
    return int(number[1])
