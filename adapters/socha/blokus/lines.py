"""The Blokus engine's values as the bot's lines, and back."""

import functools
from collections.abc import Iterable

from turnwire.codecs import Message
from turnwire.codecs.message import Columns, Lines
from turnwire.codecs.shapes import spell
from turnwire.engines.blokus import grid
from turnwire.engines.blokus.fitting import POSITIONS
from turnwire.engines.blokus.pieces import ROTATIONS, SHAPES, SKIP, Move, outline, poses
from turnwire.engines.blokus.state import COLORS, TEAM_OF, TEAMS, State

from ...conversation import line_fields
from ...moves import BadMove
from ..lines import MoveKeys
from . import messages
from .messages import NUMBERS

_MOVE_KEYS = ("kind", "rotation", "isFlipped", "x", "y", "xs", "ys")


_MOVE_LINE = line_fields(
    color=str,
    kind=str,
    rotation=str,
    isFlipped=bool,
    x=int,
    y=int,
    xs=list[int],
    ys=list[int],
    skip=bool,
)
LINES = {
    "TURN": line_fields(color=str, round=int, startPiece=str, ownColors=list[str]),
    "ROW": line_fields(y=int, cells=str),
    "COLOR": line_fields(
        color=str, team=str, score=int, inGame=bool, monoLast=bool, pieces=list[str]
    ),
    "TEAM": line_fields(team=str, score=int),
    "LAST": _MOVE_LINE,
    "MOVE": _MOVE_LINE,
}


def write_state(state: State, seat: str | None, last: tuple[str | None, Move] | None) -> Message:
    turn = {"color": state.color, "round": str(state.round), "startPiece": state.start_piece}
    own_colors = [color for color in COLORS if TEAM_OF[color] == seat]
    lines: list[Message | Columns] = [
        Message("CURRENT", {"turn": str(state.turn), "player": state.player}),
        Message("TURN", {**turn, "ownColors": own_colors} if own_colors else turn),
        Columns("ROW", {"y": NUMBERS, "cells": state.rows}),
        *_color_lines(state),
        Columns("TEAM", {"team": TEAMS, "score": list(map(str, state.scores.values()))}),
    ]
    if last and last[0]:
        lines.append(Message("LAST", {"color": last[0], **move_line(last[1]).data}))
    return Message("GameState", {}, Lines(*lines))


def _color_lines(state: State) -> Iterable[Message | Columns]:
    columns = {
        "color": COLORS,
        "team": list(TEAM_OF.values()),
        "score": [str(state.points(color)) for color in COLORS],
        "inGame": [spell(color in state.valid_colors) for color in COLORS],
        "monoLast": [spell(color in state.mono_last) for color in COLORS],
        "pieces": list(map(",".join, state.hands)),
    }
    colors = Columns("COLOR", columns, lists=("pieces",))
    if all(state.hands):
        return [colors]
    return [Message("COLOR", {k: v for k, v in line.data.items() if v != [""]}) for line in colors]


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
    xs, ys = ([str(n) for n in numbers] for numbers in zip(*move.squares, strict=True))
    values = move.kind, move.rotation, spell(move.is_flipped), str(move.x), str(move.y), xs, ys
    return Message("MOVE", dict(zip(_MOVE_KEYS, values, strict=True)))


def possible_lines(state: State) -> Lines:
    """In the order of the engine's `possible_moves`."""
    cells: list[str] = []  # row after row
    pose_cells = _pose_cells()
    for placement in state.placements():
        kind, rotation, flipped, xs_at, ys_at = pose_cells[placement // grid.AREA]
        x, y = POSITIONS[placement % grid.AREA]
        cells += kind, rotation, flipped, NUMBERS[x], NUMBERS[y], xs_at[x], ys_at[y]
    columns = {key: cells[index :: len(_MOVE_KEYS)] for index, key in enumerate(_MOVE_KEYS)}
    placements = Columns("MOVE", columns, lists=("xs", "ys"))
    return Lines(placements, move_line(SKIP)) if state.may_skip else Lines(placements)


@functools.cache
def _pose_cells() -> list[tuple[str, str, str, list[str], list[str]]]:
    """Each pose's kind, rotation and isFlipped, its `xs` for each x, and its `ys` for each y."""
    cells = []
    for pose in poses():
        xs, ys = map(_shifted, zip(*outline(*pose), strict=True))
        cells.append((pose.kind, pose.rotation, spell(pose.is_flipped), xs, ys))
    return cells


@functools.cache
def _shifted(offsets: tuple[int, ...]) -> list[str]:
    return list(map(",".join, zip(*(NUMBERS[offset:] for offset in offsets), strict=False)))


def read_move(keys: MoveKeys) -> tuple[str | None, Move]:
    """With the colour, if it names one. Names are not checked. Raises BadMove."""
    is_dotted = "class" in keys or "piece.kind" in keys
    is_skip = "class" in keys and keys.text("class") == messages.SKIP_MOVE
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
