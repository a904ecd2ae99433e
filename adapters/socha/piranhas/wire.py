"""The Piranhas engine's values as the server's elements, and back."""

import functools

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT
from turnwire.engines.piranhas.grid import DIRECTIONS, SIZE, Move, is_on_board
from turnwire.engines.piranhas.state import FIELDS, State

from ..messages import element, field, text_element, turn_of
from ..xstream import CrashingMove, MalformedMove, Record, coordinates

GAME_TYPE = "swc_2026_piranhas"
MOVE_CLASSES = ("move", "sc.plugin2026.Move")

_FIELDS = {name: text_element("field", name) for name in FIELDS}


def has_its_form(state: Message) -> bool:
    """Many a season has rows of fields, so it takes this game's own fish."""
    rows = _rows(state)
    names = {name for row in rows for name in row if isinstance(name, str)}
    is_square = [len(row) for row in rows] == [SIZE] * SIZE
    return is_square and names <= set(FIELDS) and not names <= {"EMPTY", "SQUID"}


def read_state(state: Message) -> State:
    """Raises ValueError."""
    try:
        return State.of(_rows(state), turn_of(state), field(state, "firstUnion"))
    except TypeError:
        raise ValueError("a field of the board holds no name") from None


def _rows(state: Message) -> list[list[str]]:
    return [
        [square.data.get(TEXT, "") for square in row.lines if square.type == "field"]
        for row in (state.first("board") or Message("board")).lines
        if row.type == "row"
    ]


def write_state(state: State, last_move: Message | None) -> Message:
    data = {"class": "state", "startTeam": "ONE", "turn": str(state.turn)}
    if state.first_union:
        data["firstUnion"] = state.first_union
    board = Message("board", {}, tuple(map(_write_row, state.board)))
    return Message("state", data, (last_move, board) if last_move else (board,))


@functools.lru_cache(maxsize=256)
def _write_row(row: tuple[str, ...]) -> Message:
    return Message("row", {}, tuple([_FIELDS[name] for name in row]))


def read_move(move: Message) -> Move:
    """Raises MalformedMove, as the server would."""
    if move.type != "lastMove" and move.data.get("class") not in MOVE_CLASSES:
        raise MalformedMove(f"the class of a move is {MOVE_CLASSES[0]}")
    if len(move.lines) == 2:
        start, direction = move.lines
        key = str(start.data.get("x")), str(start.data.get("y")), str(direction.data.get(TEXT))
        if (usual := _usual_moves().get(key)) and write_move(usual).lines == move.lines:
            return usual
    return _read_any_form(move)


@functools.cache
def _usual_moves() -> dict[tuple[str, str, str], Move]:
    moves = (Move(x, y, way) for x in range(SIZE) for y in range(SIZE) for way in DIRECTIONS)
    return {(str(move.x), str(move.y), move.direction): move for move in moves}


def _read_any_form(move: Message) -> Move:
    record = Record(move, children=("from", "direction"))
    direction = record.choice("direction", DIRECTIONS)
    x, y = coordinates(record.child("from"))
    if direction is None:
        raise CrashingMove("the move has no element direction")
    if not is_on_board(x, y):
        raise CrashingMove(f"({x}, {y}) is off the board")
    return Move(x, y, direction)


@functools.lru_cache(maxsize=1024)
def write_move(move: Move) -> Message:
    parts = element("from", x=move.x, y=move.y), text_element("direction", move.direction)
    return Message("data", {"class": MOVE_CLASSES[0]}, parts)


@functools.cache
def write_last_move(move: Move) -> Message:
    return Message("lastMove", {}, write_move(move).lines)
