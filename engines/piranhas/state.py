"""A position, which moves are legal in it, and what they do."""

import functools
import operator
from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal

from msgspec import Struct

from .. import IllegalMove
from . import grid
from .grid import DIRECTIONS, ROW, SIZE, STRIDE, Move, Square

Board = tuple[tuple[str, ...], ...]
Ground = Literal["heavier swarm", "first union", "blocked", "draw"]

TEAMS = ("ONE", "TWO")
FIELDS = ("EMPTY", "SQUID", "ONE_S", "ONE_M", "ONE_L", "TWO_S", "TWO_M", "TWO_L")
LAST_TURN = 60

# A board in one number has a layer of `grid` for each of these parts of a field's name.
_LAYERS = {mark: n * grid.AREA for n, mark in enumerate(("ONE", "TWO", "SQUID", "_M", "_L"))}
_ONE_LAYER = (1 << grid.AREA) - 1
_BITS_OF_FIELD = {f: sum(1 << n for mark, n in _LAYERS.items() if mark in f) for f in FIELDS}
_FIELD_OF_BITS = {bits: field for field, bits in _BITS_OF_FIELD.items()}
_FIRST_SQUARE = sum(1 << n for n in _LAYERS.values())
_FIRST_ROW = _FIRST_SQUARE * ROW


class State(Struct, frozen=True, dict=True):
    """An immutable Piranhas position. Make one with `State.of`."""

    turn: int
    first_union: str | None
    """The team whose fish were first all in one swarm."""

    # The board, as `grid` holds squares.
    fish: tuple[int, int]
    squids: int
    medium: int
    large: int

    has_union: bool
    """Whether a team's fish are all in one swarm now."""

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
        bits = sum(map(_row_bits, board, range(SIZE)))
        one, two, squids, medium, large = [bits >> n & _ONE_LAYER for n in _LAYERS.values()]
        has_union = _is_united(one) or _is_united(two)
        state = cls(turn, first_union, (one, two), squids, medium, large, has_union)
        state.__dict__["board"] = board
        return state

    @functools.cached_property
    def board(self) -> Board:
        """`board[y][x]` is one of FIELDS. UP is towards greater y."""
        layers = *self.fish, self.squids, self.medium, self.large
        bits = sum(map(operator.lshift, layers, _LAYERS.values()))
        return tuple([_row_of(bits >> n & _FIRST_ROW) for n in range(0, grid.AREA, STRIDE)])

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
        if not self.has_union and self._is_blocked():
            return TEAMS[1 - self.turn % 2], "blocked"
        one, two = self.scores.values()
        if one != two:
            return "ONE" if one > two else "TWO", "heavier swarm"
        if self.has_union and self.first_union:
            return self.first_union, "first union"
        return None, "draw"

    @property
    def winner(self) -> str | None:
        """None in a draw, and while the game goes on."""
        return self.standing[0] if self.is_over else None

    def legal_moves(self) -> list[Move]:
        return [] if self._is_decided() else self.possible_moves()

    def possible_moves(self) -> list[Move]:
        """What the team to move could do, even if the game is over."""
        return list(self._moves(self.fish[self.turn % 2]))

    def count_moves(self) -> int:
        """The length of `legal_moves()`."""
        return len(self.legal_moves())

    def random_move(self, rng: Random) -> Move:
        """One of `legal_moves()`, each as likely, without building it. Raises IllegalMove."""
        if self.is_over:
            raise IllegalMove("the game is over")
        own = self.fish[self.turn % 2]
        # Each move is one of at most 8 on one of under 128 squares. Draw until one is hit.
        while True:
            if fish := own & 1 << rng.getrandbits(7):
                moves, index = list(self._moves(fish)), rng.getrandbits(3)
                if index < len(moves):
                    return moves[index]

    def target(self, move: Move) -> Square:
        """Where the fish would land, legally or not."""
        distance = (grid.route_of(move)[1] & sum(self.fish)).bit_count()
        dx, dy = DIRECTIONS[move.direction]
        return move.x + dx * distance, move.y + dy * distance

    def check(self, move: Move) -> Square:
        """Return where the fish lands, or raise IllegalMove."""
        self.after(move)
        return self.target(move)

    def after(self, move: Move) -> "State":
        turn, medium, large, has_union = self.turn, self.medium, self.large, self.has_union
        if turn >= LAST_TURN or (has_union and self._is_decided()):
            raise IllegalMove("the game is over")
        start, line, landings = grid.route_of(move)
        if is_two := turn & 1:
            enemy, own = self.fish
        else:
            own, enemy = self.fish
        if not own & start:
            x, y, _ = move
            raise IllegalMove(f"({x}, {y}) holds {self.board[y][x]}, not a fish of {self.player}")
        everyone = own | enemy
        distance = (line & everyone).bit_count()
        passed, end, both, neighbours = landings[distance]
        if not end:
            raise self._cannot_land(move, distance, "it is off the board")
        if passed & enemy:
            raise self._cannot_land(move, distance, "an enemy fish is in the way")
        if end & self.squids:
            raise self._cannot_land(move, distance, "a squid is there")
        if has_eaten := end & everyone:
            if end & own:
                raise self._cannot_land(move, distance, "one of your own fish is there")
            enemy, medium, large = enemy ^ end, medium & ~end, large & ~end
        if medium & start:
            medium ^= both
        elif large & start:
            large ^= both
        own ^= both
        fish = (enemy, own) if is_two else (own, enemy)

        first = self.first_union
        # Most moves change nothing for the enemy, and take the fish to none of its own.
        if has_union or (has_eaten and _is_united(enemy)) or (own & neighbours and _is_united(own)):
            one, two = _is_united(fish[0]), _is_united(fish[1])
            if has_union := one or two:
                first = first or ("ONE" if one else "TWO")
        return State(turn + 1, first, fish, self.squids, medium, large, has_union)

    def _cannot_land(self, move: Move, distance: int, fault: str) -> IllegalMove:
        return IllegalMove(
            f"with {distance} on its line, the fish must go to {self.target(move)}, but {fault}"
        )

    def _is_decided(self) -> bool:
        """A union ends the game only when both teams have moved equally often."""
        return self.turn >= LAST_TURN or (self.has_union and self.turn % 2 == 0)

    def _is_blocked(self) -> bool:
        return next(self._moves(self.fish[self.turn % 2]), None) is None

    def _moves(self, fish: int) -> Iterator[Move]:
        """Those of some of the fish of the team to move."""
        own, enemy = self.fish[self.turn % 2], self.fish[1 - self.turn % 2]
        everyone, in_the_way = own | enemy, enemy | (own | self.squids) << grid.AREA
        while fish:
            length = fish.bit_length()
            fish ^= 1 << length - 1
            for squares, swims in grid.lines_through(length):
                for obstacles, move in swims[(squares & everyone).bit_count()]:
                    if not obstacles & in_the_way:
                        yield move


@functools.lru_cache(maxsize=1024)
def _row_bits(row: tuple[str, ...], y: int) -> int:
    if len(row) != SIZE or not _BITS_OF_FIELD.keys() >= set(row):
        raise ValueError(f"row {y} needs {SIZE} fields, each one of {', '.join(FIELDS)}")
    return sum([_BITS_OF_FIELD[field] << x for x, field in enumerate(row)]) << y * STRIDE


@functools.lru_cache(maxsize=1024)
def _row_of(bits: int) -> tuple[str, ...]:
    """From the layers of one row, moved to y = 0."""
    return tuple([_FIELD_OF_BITS[bits >> x & _FIRST_SQUARE] for x in range(SIZE)])


def _is_united(fish: int) -> bool:
    # In most positions some fish has no neighbour, which is quicker to see than a whole swarm.
    if fish & grid.NEIGHBOURS[fish.bit_length()]:  # often it is the highest
        beside = fish << 1 | fish >> 1
        wide = fish | beside
        if fish & (beside | wide << STRIDE | wide >> STRIDE) == fish:
            return grid.first_swarm(fish) == fish
    return fish.bit_count() == 1


# Most moves leave the other team's fish as they are, so this is often asked again.
@functools.lru_cache(maxsize=64)
def _heaviest(fish: int, medium: int, large: int) -> int:
    weights = [
        swarm.bit_count() + (swarm & medium).bit_count() + 2 * (swarm & large).bit_count()
        for swarm in grid.swarms_in(fish)
    ]
    return max(weights, default=-1)
