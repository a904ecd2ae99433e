"""The Piranhas engine's values as the bot's lines, and back."""

from turnwire.codecs import Message
from turnwire.codecs.message import Columns, Lines
from turnwire.codecs.shapes import spell
from turnwire.engines.piranhas.grid import SIZE, Move
from turnwire.engines.piranhas.state import TEAMS, State

from ...conversation import line_fields
from ..lines import MoveKeys

_NUMBERS = [str(number) for number in range(SIZE)]

_MOVE_LINE = line_fields(**{"from": line_fields(x=int, y=int)}, direction=str)
LINES = {
    "ROW": line_fields(y=int, fields=list[str]),
    "TEAM": line_fields(team=str, score=int, firstUnion=bool),
    "LAST": _MOVE_LINE,
    "MOVE": _MOVE_LINE,
}


def write_state(state: State, last: Move | None) -> Message:
    rows = {"y": _NUMBERS, "fields": list(map(",".join, state.board))}
    teams = {
        "team": TEAMS,
        "score": list(map(str, state.scores.values())),
        "firstUnion": [spell(team == state.first_union) for team in TEAMS],
    }
    lines: list[Message | Columns] = [
        Message("CURRENT", {"turn": str(state.turn), "player": state.player}),
        Columns("ROW", rows, lists=("fields",)),
        Columns("TEAM", teams),
    ]
    if last:
        lines.append(Message("LAST", move_line(last).data))
    return Message("GameState", {}, Lines(*lines))


def read_state(block: Message) -> State:
    """Raises ValueError."""
    if not (current := block.first("CURRENT")):
        raise ValueError("the block is no state of Piranhas")
    teams = (line.data for line in block.each("TEAM"))
    return State.of(
        [row.data["fields"] for row in block.each("ROW")],
        int(current.data["turn"]),
        next((team["team"] for team in teams if spell(team["firstUnion"]) == "true"), None),
    )


def move_line(move: Move) -> Message:
    start = {"x": str(move.x), "y": str(move.y)}
    return Message("MOVE", {"from": start, "direction": move.direction})


def possible_lines(state: State) -> Lines:
    moves = state.possible_moves()
    columns = {
        "from.x": [_NUMBERS[move.x] for move in moves],
        "from.y": [_NUMBERS[move.y] for move in moves],
        "direction": [move.direction for move in moves],
    }
    return Lines(Columns("MOVE", columns))


def read_move(keys: MoveKeys) -> Move:
    """The direction is not checked. Raises BadMove."""
    return Move(keys.number("from.x"), keys.number("from.y"), keys.name("direction"))


def move_meaning(move: Message) -> Message:
    return move_line(read_move(MoveKeys(move)))
