"""Gomoku: five or more in a row on 15 by 15 points."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import Literal, NamedTuple

from .. import IllegalMove

Color = Literal["black", "white"]
COLORS: tuple[Color, Color] = ("black", "white")
SIZE = 15
_LINE = 5


class Move(NamedTuple):
    """`x` is the row from the top, and `y` the column."""

    x: int
    y: int


_ALL_MOVES = [Move(x, y) for x in range(SIZE) for y in range(SIZE)]


def opponent(color: Color) -> Color:
    return "white" if color == "black" else "black"


@dataclass(frozen=True, slots=True)
class State:
    """An immutable Gomoku position."""

    board: tuple[tuple[Color | None, ...], ...] = ((None,) * SIZE,) * SIZE
    player: Color = "black"
    winner: Color | None = None

    @classmethod
    def of(cls, cells: Iterable[Iterable[Color | None]], player: Color) -> "State":
        """Raises ValueError. It does not look for a winner; `with_winner` does."""
        board = tuple(map(tuple, cells))
        if [len(row) for row in board] != [SIZE] * SIZE:
            raise ValueError(f"the board is not {SIZE} by {SIZE}")
        return cls(board, player)

    @property
    def stones(self) -> int:
        return SIZE * SIZE - sum(row.count(None) for row in self.board)

    @property
    def is_over(self) -> bool:
        """Without a winner, the board is full and the game is a draw."""
        return self.winner is not None or self.stones == SIZE * SIZE

    def legal_moves(self) -> list[Move]:
        return [] if self.winner else [m for m in _ALL_MOVES if self.board[m.x][m.y] is None]

    def count_moves(self) -> int:
        """The length of `legal_moves()`, without building it."""
        return 0 if self.winner else SIZE * SIZE - self.stones

    def random_move(self, rng: Random) -> Move:
        """One of `legal_moves()`, each as likely, without building it. Raises IllegalMove."""
        if self.is_over:
            raise IllegalMove("the game is over")
        while True:
            move = rng.choice(_ALL_MOVES)
            if self.board[move.x][move.y] is None:
                return move

    def check(self, x: int, y: int) -> None:
        # The original server's words, which its clients show.
        if self.is_over:
            raise IllegalMove("Game is not in progress")
        if not (0 <= x < SIZE and 0 <= y < SIZE):
            raise IllegalMove(f"Invalid position: ({x}, {y})")
        if self.board[x][y]:
            raise IllegalMove(f"Position already occupied: ({x}, {y})")

    def after(self, move: tuple[int, int], /) -> "State":
        """After the last stone, `player` stays whoever placed it."""
        x, y = move
        self.check(x, y)
        row = (*self.board[x][:y], self.player, *self.board[x][y + 1 :])
        placed = State((*self.board[:x], row, *self.board[x + 1 :]), self.player)
        if self.longest_line(x, y, self.player) >= _LINE:
            return replace(placed, winner=self.player)
        return placed if placed.is_over else placed.passed()

    def with_winner(self) -> "State":
        """For a board whose moves are not known."""
        for x, row in enumerate(self.board):
            for y, color in enumerate(row):
                if color and self.longest_line(x, y, color) >= _LINE:
                    return replace(self, winner=color)
        return self

    def passed(self) -> "State":
        """A player who runs out of time loses only the turn."""
        return replace(self, player=opponent(self.player))

    def longest_line(self, x: int, y: int, color: Color) -> int:
        """How many in a row a stone of that colour on this point makes."""
        return 1 + max(
            self._run(x, y, dx, dy, color) + self._run(x, y, -dx, -dy, color)
            for dx, dy in ((0, 1), (1, 0), (1, 1), (1, -1))
        )

    def _run(self, x: int, y: int, dx: int, dy: int, color: Color) -> int:
        length = 0
        while 0 <= (x := x + dx) < SIZE and 0 <= (y := y + dy) < SIZE and self.board[x][y] == color:
            length += 1
        return length
