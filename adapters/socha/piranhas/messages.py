"""The Piranhas engine's values as the server's elements, and back."""

from collections.abc import Sequence

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT, Columns, Lines, column
from turnwire.engines.piranhas.grid import DIRECTIONS, SIZE, Move, is_on_board
from turnwire.engines.piranhas.state import FIELDS, State

from ..messages import field, turn_of
from ..xstream import CrashingMove, MalformedMove, Record, coordinates

GAME_TYPE = "swc_2026_piranhas"
MOVE_CLASSES = ("move", "sc.plugin2026.Move")


def has_its_form(state: Message) -> bool:
    """Many a season has rows of fields, so it takes this game's own fish."""
    rows = _rows(state)
    names = {name or "" for row in rows for name in row if isinstance(name, str | None)}
    is_square = [len(row) for row in rows] == [SIZE] * SIZE
    return is_square and names <= set(FIELDS) and not names <= {"EMPTY", "SQUID"}


def read_state(state: Message) -> State:
    """Raises ValueError."""
    try:
        return State.of(_rows(state), turn_of(state), field(state, "firstUnion"))
    except TypeError:
        raise ValueError("a field of the board holds no name") from None


def _rows(state: Message) -> list[Sequence[str]]:
    board = state.first("board") or Message("board")
    return [column(row, "field", TEXT) for row in board.lines if row.type == "row"]


def write_state(state: State, last_move: Message | None) -> Message:
    data = {"class": "state", "startTeam": "ONE", "turn": str(state.turn)}
    if state.first_union:
        data["firstUnion"] = state.first_union
    rows = [Message("row", {}, Lines(Columns("field", {TEXT: row}))) for row in state.board]
    board = Message("board", {}, tuple(rows))
    return Message("state", data, (last_move, board) if last_move else (board,))


def read_move(move: Message) -> Move:
    """Raises MalformedMove, as the server would."""
    if move.type != "lastMove" and move.data.get("class") not in MOVE_CLASSES:
        raise MalformedMove(f"the class of a move is {MOVE_CLASSES[0]}")
    record = Record(move, children=("from", "direction"))
    direction = record.choice("direction", DIRECTIONS)
    x, y = coordinates(record.child("from"))
    if direction is None:
        raise CrashingMove("the move has no element direction")
    if not is_on_board(x, y):
        raise CrashingMove(f"({x}, {y}) is off the board")
    return Move(x, y, direction)


def write_move(name: str, move: Move) -> Message:
    """A state's `lastMove` has no class."""
    start = Message("from", {"x": str(move.x), "y": str(move.y)})
    data = {} if name == "lastMove" else {"class": MOVE_CLASSES[0]}
    return Message(name, data, (start, Message("direction", {TEXT: move.direction})))
