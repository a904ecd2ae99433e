"""Gomoku: five or more in a row on 15 by 15 points."""

from collections.abc import Iterable
from random import Random
from typing import Literal, NamedTuple

from msgspec import Struct

from .. import IllegalMove

Color = Literal["black", "white"]
Board = tuple[tuple[Color | None, ...], ...]
COLORS: tuple[Color, Color] = ("black", "white")
SIZE = 15
_LINE = 5
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class Move(NamedTuple):
    """`x` is the row from the top, and `y` the column."""

    x: int
    y: int


_ALL_MOVES = [Move(x, y) for x in range(SIZE) for y in range(SIZE)]


def opponent(color: Color) -> Color:
    return "white" if color == "black" else "black"


class State(Struct, frozen=True):
    """An immutable Gomoku position. `State()` is the first; make any other with `State.of`."""

    board: Board = ((None,) * SIZE,) * SIZE
    player: Color = "black"
    turn: int = 0
    """The number of stones."""

    winner: Color | None = None
    """None in a draw, and while the game goes on."""

    @classmethod
    def of(cls, cells: Iterable[Iterable[Color | None]], player: Color) -> "State":
        """Raises ValueError."""
        board = tuple(map(tuple, cells))
        if [len(row) for row in board] != [SIZE] * SIZE:
            raise ValueError(f"the board is not {SIZE} by {SIZE}")
        stones = SIZE * SIZE - sum(row.count(None) for row in board)
        return cls(board, player, stones, _owner_of_five(board))

    @property
    def is_over(self) -> bool:
        """Without a winner, the board is full and the game is a draw."""
        return self.winner is not None or self.turn == SIZE * SIZE

    def legal_moves(self) -> list[Move]:
        return [] if self.winner else [m for m in _ALL_MOVES if self.board[m.x][m.y] is None]

    def count_moves(self) -> int:
        """The length of `legal_moves()`, without building it."""
        return 0 if self.winner else SIZE * SIZE - self.turn

    def random_move(self, rng: Random) -> Move:
        """One of `legal_moves()`, each as likely, without building it. Raises IllegalMove."""
        if self.is_over:
            raise IllegalMove("the game is over")
        while True:
            move = rng.choice(_ALL_MOVES)
            if self.board[move.x][move.y] is None:
                return move

    def check(self, move: tuple[int, int], /) -> None:
        """Raises IllegalMove."""
        x, y = move
        # The original server's words, which its clients show.
        if self.is_over:
            raise IllegalMove("Game is not in progress")
        if not (0 <= x < SIZE and 0 <= y < SIZE):
            raise IllegalMove(f"Invalid position: ({x}, {y})")
        if self.board[x][y]:
            raise IllegalMove(f"Position already occupied: ({x}, {y})")

    def after(self, move: tuple[int, int], /) -> "State":
        """After the last stone, `player` stays whoever placed it."""
        self.check(move)
        (x, y), player, turn = move, self.player, self.turn + 1
        row = (*self.board[x][:y], player, *self.board[x][y + 1 :])
        board = (*self.board[:x], row, *self.board[x + 1 :])
        if self.longest_line(x, y, player) >= _LINE:
            return State(board, player, turn, winner=player)
        return State(board, player if turn == SIZE * SIZE else opponent(player), turn)

    def with_player(self, player: Color) -> "State":
        """The same board. A player who runs out of time loses only the turn."""
        return State(self.board, player, self.turn, self.winner)

    def longest_line(self, x: int, y: int, color: Color) -> int:
        """How many in a row a stone of that colour on this point makes."""
        return 1 + max(
            self._run(x, y, dx, dy, color) + self._run(x, y, -dx, -dy, color)
            for dx, dy in _DIRECTIONS
        )

    def _run(self, x: int, y: int, dx: int, dy: int, color: Color) -> int:
        length = 0
        while 0 <= (x := x + dx) < SIZE and 0 <= (y := y + dy) < SIZE and self.board[x][y] == color:
            length += 1
        return length


def _owner_of_five(board: Board) -> Color | None:
    # Each colour's stones become the bits of one integer, with an empty column between the rows.
    digits = "0".join(["".join([cell[0] if cell else "0" for cell in row]) for row in board])
    for color in COLORS:
        stones = int(digits.replace(color[0], "1").replace(opponent(color)[0], "0"), 2)
        for dx, dy in _DIRECTIONS:
            ends = stones
            for _ in range(_LINE - 1):
                ends &= ends >> dx * (SIZE + 1) + dy
            if ends:
                return color
    return None
