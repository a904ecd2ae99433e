"""The Blokus engine's values as the server's elements, and back."""

import functools
from collections.abc import Sequence
from itertools import chain, repeat, starmap

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT
from turnwire.engines import IllegalMove
from turnwire.engines.blokus import grid
from turnwire.engines.blokus.pieces import ROTATIONS, SHAPES, SKIP, Move
from turnwire.engines.blokus.state import COLOR_OF_LETTER, COLORS, State

from ..messages import classed, element, field, text_element, turn_of
from ..xstream import CrashingMove, MalformedMove, Record, coordinates

GAME_TYPE = "swc_2027_blokus"
SET_MOVE = "sc.plugin2027.SetMove"
SKIP_MOVE = "sc.plugin2027.SkipMove"

HANDS = [f"{color.lower()}Shapes" for color in COLORS]
_PARTS = {"board", "validColors", *HANDS}
_PARTS_OF_2021 = {"first", "second", "orderedColors", "startTeam"}
_COLUMNS = {str(x): x for x in range(grid.SIZE)}
_FLAGS = {"true": True, "false": False}
_ROWS = {str(y): 1 << y * grid.STRIDE for y in range(grid.SIZE)}


def has_its_form(state: Message) -> bool:
    """The game of 2021 was Blokus too, with other rules."""
    parts = {child.type for child in state.lines}
    return (
        state.data.keys() >= {"startTeam", "startPiece"}
        and parts >= _PARTS
        and not parts & _PARTS_OF_2021
    )


def read_state(state: Message) -> State:
    """Raises ValueError."""
    parts = {child.type: child for child in state.lines}
    if missing := _PARTS - parts.keys():
        raise ValueError(f"the state has no {min(missing)}")
    if (start_piece := field(state, "startPiece")) not in SHAPES:
        raise ValueError(f"there is no start piece {start_piece}")
    return State(
        start_piece,
        turn_of(state),
        _read_board(parts["board"]),
        tuple(_read_names(parts[hand], "shape", tuple(SHAPES)) for hand in HANDS),
        _read_names(parts["validColors"], "color", COLORS),
        frozenset(color for color, mono_last in read_finishers(state).items() if mono_last),
    )


def read_finishers(state: Message) -> dict[str, bool]:
    """The colours that have laid everything, and whether MONO came last."""
    entries = (state.first("lastMoveMono") or Message("")).each("entry")
    return {field(entry, "color") or "": field(entry, "boolean") == "true" for entry in entries}


def _read_names(parent: Message, name: str, known: Sequence[str]) -> tuple[str, ...]:
    listed = {child.data.get(TEXT) for child in parent.lines if child.type == name}
    if unknown := listed.difference(known):
        raise ValueError(f"there is no {name} {unknown.pop()}")
    return tuple([item for item in known if item in listed])


def _read_board(board: Message) -> tuple[int, ...]:
    covered = dict.fromkeys((*COLORS, "EMPTY"), 0)
    squares = [child.data for child in board.lines if child.type == "field"]
    try:
        for square in squares:
            covered[square["content"]] += _ROWS[square["y"]] << _COLUMNS[square["x"]]
    except (KeyError, TypeError):
        raise ValueError(f"the board cannot have the field {square}") from None
    if sum(covered.values()).bit_count() != len(squares):
        raise ValueError("the board has a square twice")
    return tuple(covered[color] for color in COLORS)


def write_state(state: State, last_move: Message | None, finishers: Sequence[str]) -> Message:
    entries = (
        element("entry", text_element("color", c), text_element("boolean", c in state.mono_last))
        for c in finishers
    )
    squares = chain.from_iterable(starmap(_write_row, enumerate(state.rows)))
    parts = (
        Message("board", {}, tuple(squares)),
        Message("lastMoveMono", {}, tuple(entries)),
        *map(_write_names, HANDS, repeat("shape"), state.hands),
        _write_names("validColors", "color", state.valid_colors),
    )
    data = {
        "class": "state",
        "startTeam": "ONE",
        "turn": str(state.turn),
        "startPiece": state.start_piece,
        "round": str(state.round),
    }
    return Message("state", data, (last_move, *parts) if last_move else parts)


@functools.lru_cache(maxsize=128)
def _write_row(y: int, row: str) -> list[Message]:
    return [write_square(x, y, letter) for x, letter in enumerate(row) if letter != "."]


@functools.cache
def write_square(x: int, y: int, letter: str) -> Message:
    return Message("field", {"x": str(x), "y": str(y), "content": COLOR_OF_LETTER[letter]})


@functools.lru_cache(maxsize=32)
def _write_names(name: str, item_name: str, items: tuple[str, ...]) -> Message:
    return Message(name, {}, tuple([Message(item_name, {TEXT: item}) for item in items]))


def read_move(move: Message) -> tuple[str | None, Move]:
    """With the colour that it names. Raises MalformedMove or IllegalMove, as the server would."""
    if move.data.get("class") == SKIP_MOVE:
        return Record(move, children=("color",)).choice("color", COLORS), SKIP
    if move.data.get("class") != SET_MOVE:
        raise MalformedMove(f"the class of a move is {SET_MOVE} or {SKIP_MOVE}")
    if usual := _read_usual_piece(move):
        return usual
    piece = Record(
        Record(move, children=("piece",)).child("piece"),
        ("color", "kind", "rotation", "isFlipped"),
        ("position",),
    )
    color, kind = piece.choice("color", COLORS), piece.choice("kind", SHAPES)
    rotation = piece.choice("rotation", ROTATIONS)
    x, y = coordinates(piece.child("position"))
    if rotation is None:
        raise CrashingMove("the piece has no rotation")
    if kind is None:
        raise IllegalMove("the piece has no kind")
    return color, Move(kind, rotation, piece.flag("isFlipped"), x, y)


def _read_usual_piece(move: Message) -> tuple[str, Move] | None:
    """A short cut for the form in which the server and we write it."""
    try:
        [piece] = move.lines
        [at] = piece.lines
        color, kind, rotation = piece.data["color"], piece.data["kind"], piece.data["rotation"]
        x, y = _COLUMNS[at.data["x"]], _COLUMNS[at.data["y"]]
        is_usual = (piece.type, at.type, at.lines) == ("piece", "position", ())
        if is_usual and color in COLORS and kind in SHAPES and rotation in ROTATIONS:
            return color, Move(kind, rotation, _FLAGS[piece.data["isFlipped"]], x, y)
    except (ValueError, KeyError, TypeError):
        pass
    return None


def read_move_in(move: Message, state: State) -> Move:
    color, chosen = read_move(move)
    if color != state.color:
        raise IllegalMove(f"it is {state.color}'s turn, but the move names {color or 'no color'}")
    return chosen


def write_move(name: str, color: str, move: Move) -> Message:
    if move.is_skip:
        return classed(name, SKIP_MOVE, text_element("color", color))
    flipped = "true" if move.is_flipped else "false"
    spelling = {"color": color, "kind": move.kind, "rotation": move.rotation, "isFlipped": flipped}
    piece = Message("piece", spelling, (Message("position", {"x": str(move.x), "y": str(move.y)}),))
    return Message(name, {"class": SET_MOVE}, (piece,))
