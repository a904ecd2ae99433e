"""The Piranhas engine's values as the bot's lines, and back."""

import functools
from collections.abc import Mapping

from msgspec import Struct

from turnwire.codecs import Message
from turnwire.codecs.shapes import spell
from turnwire.engines.piranhas.grid import SIZE, Move
from turnwire.engines.piranhas.state import State

from ..move_keys import MoveKeys


class Row(Struct):
    y: int
    fields: list[str]


class Team(Struct, rename="camel"):
    team: str
    score: int
    first_union: bool


class Square(Struct):
    x: int
    y: int


class MoveLine(Struct, rename={"start": "from"}):
    start: Square
    direction: str


LINES: Mapping[str, type[Struct]] = {"ROW": Row, "TEAM": Team, "LAST": MoveLine, "MOVE": MoveLine}


def write_state(state: State, last: Move | None) -> Message:
    lines = (
        Message("CURRENT", {"turn": str(state.turn), "player": state.player}),
        *map(_row_line, range(SIZE), state.board),
        *[_team_line(team, n, team == state.first_union) for team, n in state.scores.items()],
    )
    return Message("GameState", {}, (*lines, _last_line(last)) if last else lines)


@functools.lru_cache(maxsize=256)
def _row_line(y: int, row: tuple[str, ...]) -> Message:
    return Message("ROW", {"y": str(y), "fields": list(row)})


@functools.cache
def _team_line(team: str, score: int, was_first: bool) -> Message:
    return Message("TEAM", {"team": team, "score": str(score), "firstUnion": spell(was_first)})


@functools.cache
def _last_line(move: Move) -> Message:
    return Message("LAST", move_line(move).data)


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


_listed_line = functools.cache(move_line)


def possible_lines(state: State) -> list[Message]:
    """There are only 800, and an encoder knows a line that it has seen."""
    return list(map(_listed_line, state.possible_moves()))


def read_move(keys: MoveKeys) -> Move:
    """The direction is not checked. Raises BadMove."""
    return Move(keys.number("from.x"), keys.number("from.y"), keys.name("direction"))


def move_meaning(move: Message) -> Message:
    return move_line(read_move(MoveKeys(move)))
