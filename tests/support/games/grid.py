"""A board that is a dict of squares, moves in a set, an enum, and an opponent of its own."""

from dataclasses import dataclass, replace
from enum import Enum

from turnwire.adapters import Rules

SQUARES = {(x, y) for x in "ab" for y in (1, 2)}


class Stone(Enum):
    X = "X"
    O = "O"  # noqa: E741


@dataclass(frozen=True)
class Grid(Rules):
    """Whoever gets b2 wins."""

    seats = ("X", "O")
    move_time = 0.5
    opponents = {"greedy": lambda position, random: max(position.legal_moves())}  # noqa: RUF012

    board: dict[tuple[str, int], Stone]

    @classmethod
    def start(cls, random):
        return cls({})

    @property
    def player(self):
        return self.seats[len(self.board) % 2]

    @property
    def is_over(self):
        return len(self.board) == len(SQUARES)

    def legal_moves(self):
        return SQUARES - self.board.keys()

    def after(self, move):
        print("placing", move)
        return replace(self, board=self.board | {move: Stone(self.player)})

    def scores(self):
        return {seat: self.board["b", 2] is Stone(seat) for seat in self.seats}
