"""Starting positions: the contract, and helpers for reading a block that a person has edited.

A position travels as the text of its `GameState` block in the pipe format. That is what a host is
given, and what a recording's header and a match's folder keep.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from turnwire.codecs import Catalogue, Limits, Message, ProtocolError, raw
from turnwire.codecs.pipe import CODEC
from turnwire.codecs.shapes import spell

from . import conversation

_ANY_LINES = conversation.catalogue({})


class GameIsOver(ValueError):
    """The position may be right, but nobody can move in it."""


@dataclass(frozen=True)
class Start:
    """How a game without hidden cards begins in the middle."""

    read: Callable[[Message], Any]
    """The engine's position. Raises GameIsOver, or ValueError with why it cannot occur."""

    write: Callable[[Any], Message]
    """The `GameState` block of a position."""

    lines: Catalogue = _ANY_LINES
    """For a game whose values must keep their types in the block's text."""

    def from_text(self, text: str) -> Any:
        """Raises ValueError."""
        return self.read(read_block(text, self.lines))

    def to_text(self, position: Any) -> str:
        return write_block(self.write(position), self.lines)


def write_block(block: Message, lines: Catalogue) -> str:
    return CODEC.encoder(lines, lambda _: None).encode(block).decode()


def read_block(text: str, lines: Catalogue) -> Message:
    """Raises ValueError."""
    decoder = CODEC.decoder(lines, Limits(), lambda _: None)
    try:
        blocks = [*decoder.feed(text.encode()), *decoder.finish()]
    except ProtocolError as error:
        raise ValueError(str(error)) from None
    if [block.type for block in blocks] != ["GameState"]:
        problems = (block.data.get("problem") for block in blocks if block.type == raw.RAW)
        raise ValueError(next(problems, None) or "it is not one GameState block")
    return blocks[0]


def check_lines(block: Message, **keys: str) -> None:
    """Refuses any type of line, and any key, but these, so that a typing error is not ignored."""
    for line in block.lines:
        if line.type not in keys:
            found = line.data.get("problem") if line.type == raw.RAW else f"it has {line.type}"
            raise ValueError(f"this game's state has only the lines {', '.join(keys)}; {found}")
        if unknown := line.data.keys() - keys[line.type].split():
            raise ValueError(f"a {line.type} line has no field {min(unknown)}")


def only_line(block: Message, kind: str) -> Message:
    lines = list(block.each(kind))
    if len(lines) != 1:
        raise ValueError(f"the state needs one {kind} line, and has {len(lines)}")
    return lines[0]


def text_in(line: Message, key: str) -> str:
    if key not in line.data:
        raise ValueError(f"a {line.type} line lacks its field {key}")
    value = line.data[key]
    if isinstance(value, dict):
        raise ValueError(f"a {line.type} line has no field {key}.{min(value, default='')}")
    return (",".join(map(spell, value)) if isinstance(value, list) else spell(value)).strip()


def number_in(line: Message, key: str) -> int:
    text = text_in(line, key).removesuffix(".0")  # as some languages write every JSON number
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise ValueError(f"the {key} of a {line.type} line is '{text}', not a whole number")
    return int(text)


def name_in(line: Message, key: str, known: Iterable[str]) -> str:
    return one_of(text_in(line, key), known, f"the {key} of a {line.type} line")


def flag_in(line: Message, key: str, default: bool) -> bool:
    return name_in(line, key, ("true", "false")) == "true" if key in line.data else default


def one_of(text: str, known: Iterable[str], what: str) -> str:
    """In any letter case."""
    names = {name.upper(): name for name in known}
    if (name := names.get(text.strip().upper())) is None:
        raise ValueError(f"{what} is '{text}', not one of {' '.join(names.values())}")
    return name


def rows_in(
    block: Message, number: str, key: str, size: int, known: Iterable[str]
) -> list[list[str]]:
    """The squares of the ROW lines. Names of one letter follow each other without a comma."""
    names = {name.upper(): name for name in known}
    lines = sorted(block.each("ROW"), key=lambda line: number_in(line, number))
    numbers = [number_in(line, number) for line in lines]
    for wanted in range(size):
        if (count := numbers.count(wanted)) != 1:
            raise ValueError(f"the state needs one ROW with {number}:{wanted}, and has {count}")
    if len(lines) > size:
        raise ValueError(f"the board has no ROW with {number}:{numbers[-1]}")
    rows = []
    for index, line in enumerate(lines):
        text, row = text_in(line, key), f"the ROW with {number}:{index}"
        squares = list(text) if max(map(len, names)) == 1 else text.split(",")
        what = f"a square in {row}"
        rows.append([names.get(s) or one_of(s, names.values(), what) for s in squares])
        if len(squares) != size:
            raise ValueError(f"{row} has {len(squares)} squares, not {size}")
    return rows


def check_goes_on(position: Any, why: str = "") -> None:
    if position.is_over:
        raise GameIsOver(f"the game is over in that position{why}")


def check_mover(line: Message, key: str, mover: str, turn: int) -> None:
    """The turn decides who moves, so a line that names somebody else is a mistake."""
    if key in line.data and (named := text_in(line, key)).upper() != mover:
        raise ValueError(f"{mover} moves in turn {turn}, but the {line.type} line names {named}")
