"""Gomoku for a Python bot."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from turnwire.codecs import Message
from turnwire.engines.gomoku import SIZE, Color, State

from ..conversation import line
from ..game import Model

_STONES: dict[str, Color | None] = {".": None, "B": "black", "W": "white"}


class Move(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True, slots=True)
class Position:
    """The engine's state, with a move as one value."""

    _state: State

    @property
    def board(self) -> tuple[tuple[Color | None, ...], ...]:
        """`board[x][y]`, because this protocol calls the row x."""
        return self._state.rows

    @property
    def player(self) -> Color:
        return self._state.player

    @property
    def winner(self) -> Color | None:
        return self._state.winner

    @property
    def is_over(self) -> bool:
        return self._state.is_over

    def legal_moves(self) -> list[Move]:
        return list(map(Move._make, self._state.legal_moves()))

    def after(self, move: tuple[int, int], /) -> "Position":
        return Position(self._state.after(*move))


def _read_position(board: Message, block: Message) -> Position:
    current, last = block.first("CURRENT"), block.first("LAST")
    rows = tuple(tuple(map(_STONES.get, row.data["cells"])) for row in block.each("ROW"))
    if current is None or [len(row) for row in rows] != [SIZE] * SIZE:
        raise ValueError("this is no Gomoku state")
    state = State(rows, current.data["player"])
    if last:
        state = replace(state, winner=_winner(state, int(last.data["x"]), int(last.data["y"])))
    return Position(state)


def _winner(state: State, x: int, y: int) -> Color | None:
    """Only the last stone can have made five, so take it back and place it again."""
    rows = [list(row) for row in state.rows]
    stone, rows[x][y] = rows[x][y], None
    return State(tuple(map(tuple, rows)), stone).after(x, y).winner if stone else None


def _move_line(move: tuple[int, int]) -> Message:
    x, y = move
    return line("MOVE", x=x, y=y)


MODEL = Model(_read_position, _move_line)
