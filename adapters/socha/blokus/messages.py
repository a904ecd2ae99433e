"""The Blokus engine's values as the server's elements, and back."""

from collections.abc import Sequence
from itertools import compress, repeat

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT, Columns, Lines, column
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
NUMBERS = [str(number) for number in range(grid.SIZE)]
_BITS = {x: {y: grid.bits_of([(int(x), int(y))]) for y in NUMBERS} for x in NUMBERS}
_XS, _YS = NUMBERS * grid.SIZE, [y for y in NUMBERS for _ in NUMBERS]  # of all squares, row by row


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
    listed = set(column(parent, name, TEXT))
    if unknown := listed.difference(known):
        raise ValueError(f"there is no {name} {unknown.pop()}")
    return tuple(filter(listed.__contains__, known))


def _read_board(board: Message) -> tuple[int, ...]:
    covered = dict.fromkeys((*COLORS, "EMPTY"), 0)
    xs, ys, contents = (column(board, "field", key) for key in ("x", "y", "content"))
    try:
        for x, y, content in zip(xs, ys, contents, strict=True):
            covered[content] += _BITS[x][y]
    except (KeyError, TypeError):
        raise ValueError(f"the board cannot have {content} at ({x}, {y})") from None
    if sum(covered.values()).bit_count() != len(xs):
        raise ValueError("the board has a square twice")
    return tuple(covered[color] for color in COLORS)


def write_state(state: State, last_move: Message | None, finishers: Sequence[str]) -> Message:
    entries = (
        element("entry", text_element("color", c), text_element("boolean", c in state.mono_last))
        for c in finishers
    )
    parts = (
        _write_board("".join(state.rows)),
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


def _write_board(letters: str) -> Message:
    is_taken = letters.replace(".", "\0").encode()
    squares = {
        "x": tuple(compress(_XS, is_taken)),
        "y": tuple(compress(_YS, is_taken)),
        "content": tuple(map(COLOR_OF_LETTER.__getitem__, letters.replace(".", ""))),
    }
    return Message("board", {}, Lines(Columns("field", squares)))


def _write_names(name: str, item_name: str, items: tuple[str, ...]) -> Message:
    return Message(name, {}, Lines(Columns(item_name, {TEXT: items})))


def read_move(move: Message) -> tuple[str | None, Move]:
    """With the colour that it names. Raises MalformedMove or IllegalMove, as the server would."""
    if move.data.get("class") == SKIP_MOVE:
        return Record(move, children=("color",)).choice("color", COLORS), SKIP
    if move.data.get("class") != SET_MOVE:
        raise MalformedMove(f"the class of a move is {SET_MOVE} or {SKIP_MOVE}")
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


def move_in(played: tuple[str | None, Move], state: State) -> Move:
    """The move that `read_move` gave, if it names the colour to move. Raises IllegalMove."""
    color, chosen = played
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
