"""The Blokus engine's values as the bot's lines, and back."""

import functools
from collections.abc import Mapping

from msgspec import Struct

from turnwire.codecs import Message
from turnwire.codecs.shapes import spell
from turnwire.engines.blokus import grid
from turnwire.engines.blokus.pieces import ROTATIONS, SHAPES, SKIP, Move, outline
from turnwire.engines.blokus.state import COLORS, TEAM_OF, State

from ...moves import BadMove
from ..move_keys import MoveKeys
from . import wire


class Turn(Struct, rename="camel"):
    color: str
    round: int
    start_piece: str
    own_colors: list[str] = []


class Row(Struct):
    y: int
    cells: str


class Color(Struct, rename="camel"):
    color: str
    team: str
    score: int
    in_game: bool
    mono_last: bool
    pieces: list[str] = []


class Team(Struct):
    team: str
    score: int


class MoveLine(Struct, rename="camel"):
    color: str = ""
    kind: str = ""
    rotation: str = ""
    is_flipped: bool = False
    x: int = 0
    y: int = 0
    xs: list[int] = []
    ys: list[int] = []
    skip: bool = False


LINES: Mapping[str, type[Struct]] = {
    "TURN": Turn,
    "ROW": Row,
    "COLOR": Color,
    "TEAM": Team,
    "LAST": MoveLine,
    "MOVE": MoveLine,
}


def write_state(state: State, seat: str | None, last: tuple[str | None, Move] | None) -> Message:
    turn = {"color": state.color, "round": str(state.round), "startPiece": state.start_piece}
    own_colors = [color for color in COLORS if TEAM_OF[color] == seat]
    lines = [
        Message("CURRENT", {"turn": str(state.turn), "player": state.player}),
        Message("TURN", {**turn, "ownColors": own_colors} if own_colors else turn),
        *[_row_line(*row) for row in wire.rows_of(state)],
        *[_color_line(state, color) for color in COLORS],
        *[Message("TEAM", {"team": team, "score": str(n)}) for team, n in state.scores.items()],
    ]
    if last and last[0]:
        lines.append(Message("LAST", {"color": last[0], **move_line(last[1]).data}))
    return Message("GameState", {}, tuple(lines))


@functools.lru_cache(maxsize=128)
def _row_line(y: int, *covered: int) -> Message:
    cells = ["."] * grid.SIZE
    for color, bits in zip(COLORS, covered, strict=True):
        for x, _ in grid.squares_in(bits):
            cells[x] = color[0]
    return Message("ROW", {"y": str(y), "cells": "".join(cells)})


def _color_line(state: State, color: str) -> Message:
    fields = {
        "color": color,
        "team": TEAM_OF[color],
        "score": str(state.points(color)),
        "inGame": spell(color in state.valid_colors),
        "monoLast": spell(color in state.mono_last),
    }
    pieces = state.pieces_left(color)
    return Message("COLOR", {**fields, "pieces": list(pieces)} if pieces else fields)


def read_state(block: Message) -> State:
    """Raises ValueError."""
    current, turn = block.first("CURRENT"), block.first("TURN")
    colors = [line.data for line in block.each("COLOR")]
    if not (current and turn and len(colors) == len(COLORS)):
        raise ValueError("the block is no state of Blokus")
    # One binary digit a square, the last square first.
    squares = "".join(f"{row.data['cells']}." for row in block.each("ROW"))[::-1]
    digits = (str.maketrans("BYRG.", ones) for ones in ("10000", "01000", "00100", "00010"))
    return State(
        turn.data["startPiece"],
        int(current.data["turn"]),
        tuple(int(squares.translate(table), 2) for table in digits),
        tuple(tuple(color.get("pieces", ())) for color in colors),
        tuple(color["color"] for color in colors if spell(color["inGame"]) == "true"),
        frozenset(color["color"] for color in colors if spell(color["monoLast"]) == "true"),
    )


def move_line(move: Move) -> Message:
    if move.is_skip:
        return Message("MOVE", {"skip": "true"})
    kind, rotation, is_flipped, x, y = move
    flipped = "true" if is_flipped else "false"
    data = {"kind": kind, "rotation": rotation, "isFlipped": flipped, "x": str(x), "y": str(y)}
    xs, ys = (
        _coordinates(kind, rotation, is_flipped, 0, x),
        _coordinates(kind, rotation, is_flipped, 1, y),
    )
    return Message("MOVE", {**data, "xs": xs, "ys": ys})


listed_line = functools.lru_cache(maxsize=8192)(move_line)
"""Most moves stay legal for many turns, and an encoder knows a line that it has seen."""


@functools.lru_cache(maxsize=4096)
def _coordinates(kind: str, rotation: str, is_flipped: bool, axis: int, start: int) -> list[str]:
    return [str(start + square[axis]) for square in outline(kind, rotation, is_flipped)]


def read_move(keys: MoveKeys) -> tuple[str | None, Move]:
    """With the colour, if it names one. Names are not checked. Raises BadMove."""
    is_dotted = "class" in keys or "piece.kind" in keys
    is_skip = "class" in keys and keys.text("class") == wire.SKIP_MOVE
    is_skip = is_skip or ("skip" in keys and keys.flag("skip"))
    piece, position = ("piece.", "piece.position.") if is_dotted and not is_skip else ("", "")
    color = keys.name(piece + "color") if piece + "color" in keys else None
    if is_skip:
        return color, SKIP
    kind, rotation = keys.name(piece + "kind"), keys.name(piece + "rotation")
    if kind == SKIP.kind:
        raise BadMove("a skip is written skip:true")
    # The server lets a dotted move leave this out; in our own form that is more likely a typo.
    is_flipped = (not is_dotted or "piece.isFlipped" in keys) and keys.flag(piece + "isFlipped")
    x, y = keys.number(position + "x"), keys.number(position + "y")
    return color, Move(kind, rotation, is_flipped, x, y)


def move_meaning(move: Message) -> Message:
    chosen = read_move(MoveKeys(move))[1]
    if not (chosen.is_skip or (chosen.kind in SHAPES and chosen.rotation in ROTATIONS)):
        raise BadMove(f"there is no piece {chosen.kind} with the rotation {chosen.rotation}")
    return move_line(chosen.as_listed())
