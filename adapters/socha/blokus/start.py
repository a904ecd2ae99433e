"""A starting position of Blokus, from a GameState block that may have been edited."""

from turnwire.codecs import Message
from turnwire.engines.blokus.consistency import check_position, pieces_in
from turnwire.engines.blokus.grid import SIZE, bits_of
from turnwire.engines.blokus.pieces import SHAPES
from turnwire.engines.blokus.state import COLORS, State

from ... import start
from . import lines


def _read(block: Message) -> State:
    start.check_lines(
        block,
        CURRENT="turn player",
        TURN="color round startPiece ownColors",
        ROW="y cells",
        COLOR="color team score inGame monoLast pieces",
        TEAM="team score",
        LAST="color kind rotation isFlipped x y xs ys skip",
    )
    current, turn = start.only_line(block, "CURRENT"), start.only_line(block, "TURN")
    rows = start.rows_in(block, "y", "cells", SIZE, ".BYRG")
    covered = [
        bits_of((x, y) for y, row in enumerate(rows) for x in range(SIZE) if row[x] == color[0])
        for color in COLORS
    ]
    given = {color: _line_of(block, color) for color in COLORS}
    state = State(
        start.name_in(turn, "startPiece", SHAPES),
        start.number_in(current, "turn"),
        tuple(covered),
        tuple(map(_hand, COLORS, given.values(), covered)),
        tuple(color for color in COLORS if start.flag_in(given[color], "inGame", True)),
        frozenset(color for color in COLORS if start.flag_in(given[color], "monoLast", False)),
    )
    start.check_mover(current, "player", state.player, state.turn)
    start.check_mover(turn, "color", state.color, state.turn)
    check_position(state)
    start.check_goes_on(state)
    return state


def _line_of(block: Message, color: str) -> Message:
    found = [line for line in block.each("COLOR") if start.name_in(line, "color", COLORS) == color]
    if len(found) > 1:
        raise ValueError(f"{color} has {len(found)} COLOR lines")
    return found[0] if found else Message("COLOR")


def _hand(color: str, line: Message, covered: int) -> tuple[str, ...]:
    """Without a list of pieces, the board says which are left."""
    if "pieces" in line.data:
        names = filter(None, start.text_in(line, "pieces").split(","))
        left = {start.one_of(name, SHAPES, f"a piece of {color}") for name in names}
    else:
        left = SHAPES.keys() - pieces_in(covered, color).keys()
    return tuple(kind for kind in SHAPES if kind in left)


START = start.Start(_read, lambda state: lines.write_state(state, None, None))
