"""A position, which moves are legal in it, and what they do."""

import functools
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from .. import IllegalMove
from . import grid
from .grid import DIRECTIONS, SIZE, Move, Square

Board = tuple[tuple[str, ...], ...]
Ground = Literal["heavier swarm", "first union", "blocked", "draw"]

TEAMS = ("ONE", "TWO")
FIELDS = ("EMPTY", "SQUID", "ONE_S", "ONE_M", "ONE_L", "TWO_S", "TWO_M", "TWO_L")
LAST_TURN = 60


class State(Struct, frozen=True):
    """An immutable Piranhas position. Make one with `State.of`."""

    board: Board
    """`board[y][x]` is one of FIELDS. UP is towards greater y."""

    turn: int
    first_union: str | None
    """The team whose fish were first all in one swarm."""

    # The board once more, as `grid` holds squares.
    fish: tuple[int, int]
    squids: int
    medium: int
    large: int

    @classmethod
    def of(
        cls, rows: Sequence[Sequence[str]], turn: int = 0, first_union: str | None = None
    ) -> "State":
        """Raises ValueError."""
        board = tuple(map(tuple, rows))
        if len(board) != SIZE:
            raise ValueError(f"the board has {SIZE} rows, not {len(board)}")
        if turn < 0 or first_union not in (None, *TEAMS):
            raise ValueError("the turn is at least 0, and the first union is a team's")
        one, two, squids, medium, large = map(
            sum, zip(*map(_row_bits, board, range(SIZE)), strict=True)
        )
        return cls(board, turn, first_union, (one, two), squids, medium, large)

    @property
    def player(self) -> str:
        """The team to move."""
        return TEAMS[self.turn % 2]

    def swarms(self, team: str) -> list[list[Square]]:
        """The (x, y) of all the team's fish, swarm by swarm."""
        return list(map(grid.squares_in, grid.swarms_in(self.fish[TEAMS.index(team)])))

    @property
    def scores(self) -> dict[str, int]:
        """The weight of each team's heaviest swarm; -1 with no fish."""
        one, two = self.fish
        return {
            "ONE": _heaviest(one, one & self.medium, one & self.large),
            "TWO": _heaviest(two, two & self.medium, two & self.large),
        }

    @property
    def is_over(self) -> bool:
        return self._is_decided() or self._is_blocked()

    @property
    def standing(self) -> tuple[str | None, Ground]:
        """Who would win if the game ended now, and why."""
        is_union = any(map(_is_united, self.fish))
        if not is_union and self._is_blocked():
            return TEAMS[1 - self.turn % 2], "blocked"
        one, two = self.scores.values()
        if one != two:
            return "ONE" if one > two else "TWO", "heavier swarm"
        return (
            (self.first_union, "first union") if is_union and self.first_union else (None, "draw")
        )

    @property
    def winner(self) -> str | None:
        """None in a draw, and while the game goes on."""
        return self.standing[0] if self.is_over else None

    def legal_moves(self) -> list[Move]:
        return [] if self._is_decided() else self.possible_moves()

    def possible_moves(self) -> list[Move]:
        """What the team to move could do, even if the game is over."""
        return list(self._moves())

    def target(self, move: Move) -> Square:
        """Where the fish would land, legally or not."""
        distance = (grid.line_of(move) & sum(self.fish)).bit_count()
        dx, dy = DIRECTIONS[move.direction]
        return move.x + dx * distance, move.y + dy * distance

    def check(self, move: Move) -> Square:
        """Return where the fish lands, or raise IllegalMove."""
        if self._is_decided():
            raise IllegalMove("the game is over")
        x, y, direction = move
        own, enemy = self.fish[self.turn % 2], self.fish[1 - self.turn % 2]
        if not grid.is_on_board(x, y):
            raise IllegalMove(f"({x}, {y}) is off the board")
        if not own & grid.bit(x, y):
            raise IllegalMove(f"({x}, {y}) holds {self.board[y][x]}, not a fish of {self.player}")
        if direction not in DIRECTIONS:
            raise IllegalMove(f"there is no direction {direction}")
        target = self.target(move)
        distance = max(abs(target[0] - x), abs(target[1] - y))
        if not grid.is_on_board(*target):
            fault = "it is off the board"
        elif sum(grid.ahead_of(move)[: distance - 1]) & enemy:
            fault = "an enemy fish is in the way"
        elif grid.bit(*target) & (own | self.squids):
            fault = (
                "one of your own fish is there" if grid.bit(*target) & own else "a squid is there"
            )
        else:
            return target
        raise IllegalMove(f"with {distance} on its line, the fish must go to {target}, but {fault}")

    def after(self, move: Move) -> "State":
        x, y = self.check(move)
        start, end = grid.bit(move.x, move.y), grid.bit(x, y)
        one, two, medium, large = [
            bits ^ start | end if bits & start else bits & ~end
            for bits in (*self.fish, self.medium, self.large)
        ]
        rows = list(self.board)
        rows[y] = (*rows[y][:x], rows[move.y][move.x], *rows[y][x + 1 :])
        rows[move.y] = (*rows[move.y][: move.x], "EMPTY", *rows[move.y][move.x + 1 :])
        union = self.first_union or (
            "ONE" if _is_united(one) else "TWO" if _is_united(two) else None
        )
        return State(tuple(rows), self.turn + 1, union, (one, two), self.squids, medium, large)

    def _is_decided(self) -> bool:
        """A union ends the game only when both teams have moved equally often."""
        return self.turn >= LAST_TURN or (self.turn % 2 == 0 and any(map(_is_united, self.fish)))

    def _is_blocked(self) -> bool:
        return next(self._moves(), None) is None

    def _moves(self) -> Iterator[Move]:
        own, enemy = self.fish[self.turn % 2], self.fish[1 - self.turn % 2]
        everyone, in_the_way = own | enemy, enemy | (own | self.squids) << grid.AREA
        while own:
            length = own.bit_length()
            own ^= 1 << length - 1
            for squares, swims in grid.lines_through(length):
                for obstacles, move in swims[(squares & everyone).bit_count()]:
                    if not obstacles & in_the_way:
                        yield move


@functools.lru_cache(maxsize=1024)
def _row_bits(row: tuple[str, ...], y: int) -> tuple[int, ...]:
    if len(row) != SIZE or not set(row) <= set(FIELDS):
        raise ValueError(f"row {y} needs {SIZE} fields, each one of {', '.join(FIELDS)}")
    return tuple(
        sum(grid.bit(x, y) for x, field in enumerate(row) if mark in field)
        for mark in ("ONE", "TWO", "SQUID", "_M", "_L")
    )


# Most moves leave the other team's fish as they are, so these two are often asked again.
@functools.lru_cache(maxsize=64)
def _is_united(fish: int) -> bool:
    return fish != 0 and grid.first_swarm(fish) == fish


@functools.lru_cache(maxsize=64)
def _heaviest(fish: int, medium: int, large: int) -> int:
    weights = [
        swarm.bit_count() + (swarm & medium).bit_count() + 2 * (swarm & large).bit_count()
        for swarm in grid.swarms_in(fish)
    ]
    return max(weights, default=-1)
