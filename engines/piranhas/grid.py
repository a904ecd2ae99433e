"""Sets of squares as integers: the square (x, y) is the bit `y * STRIDE + x`."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from .. import IllegalMove

Square = tuple[int, int]

SIZE = 10
STRIDE = SIZE + 1
"""Each row ends in a bit that is off the board, so a shift never wraps into the next row."""

AREA = SIZE * STRIDE
ROW = (1 << SIZE) - 1
DIRECTIONS = {
    "UP": (0, 1),
    "UP_RIGHT": (1, 1),
    "RIGHT": (1, 0),
    "DOWN_RIGHT": (1, -1),
    "DOWN": (0, -1),
    "DOWN_LEFT": (-1, -1),
    "LEFT": (-1, 0),
    "UP_LEFT": (-1, 1),
}
_OPPOSITES = list(zip(list(DIRECTIONS)[:4], list(DIRECTIONS)[4:], strict=True))


class Move(NamedTuple):
    x: int
    y: int
    direction: str


# These are plain tuples, which Python unpacks several times as fast as named ones.
Landing = tuple[int, int, int, int]
"""The squares passed over, the one landed on (0 off the board), both ends, and its neighbours."""

Route = tuple[int, int, list[Landing]]
"""A move's square, its whole line, and the landing for each distance."""

Swim = tuple[int, Move]
"""The squares passed over and, AREA bits higher, the square landed on; and the move."""

Line = tuple[int, list[list[Swim]]]
"""Its squares, and the swims along it that end on the board, by their distance."""


def bit(x: int, y: int) -> int:
    return 1 << y * STRIDE + x


def is_on_board(x: int, y: int) -> bool:
    return 0 <= x < SIZE and 0 <= y < SIZE


def squares_in(bits: int) -> list[Square]:
    return [(x, y) for y in range(SIZE) for x in range(SIZE) if bits & bit(x, y)]


@functools.cache
def route_of(move: Move) -> Route:
    """Raises IllegalMove."""
    x, y, direction = move
    if not is_on_board(x, y):
        raise IllegalMove(f"({x}, {y}) is off the board")
    if direction not in DIRECTIONS:
        raise IllegalMove(f"there is no direction {direction}")
    dx, dy = DIRECTIONS[direction]
    squares = [(x + dx * step, y + dy * step) for step in range(-SIZE, SIZE + 1)]
    bits = [bit(*square) if is_on_board(*square) else 0 for square in squares]
    start, landings = bits[SIZE], []
    for distance, end in enumerate(bits[SIZE:]):
        passed = sum(bits[SIZE + 1 : SIZE + distance])
        landings.append((passed, end, start | end, _neighbours(end)) if end else (0, 0, 0, 0))
    return start, sum(bits), landings


@functools.cache
def lines_through(bit_length: int) -> list[Line]:
    y, x = divmod(bit_length - 1, STRIDE)
    lines = []
    for directions in _OPPOSITES:
        swims: list[list[Swim]] = [[] for _ in range(SIZE + 1)]
        for move in (Move(x, y, direction) for direction in directions):
            _, line, landings = route_of(move)
            for distance, (passed, end, _, _) in enumerate(landings):
                if end:
                    swims[distance].append((passed | end << AREA, move))
        lines.append((line, swims))
    return lines


def _neighbours(bits: int) -> int:
    wide = bits | bits << 1 | bits >> 1
    return (wide | wide << STRIDE | wide >> STRIDE) ^ bits


NEIGHBOURS = [_neighbours(1 << length >> 1) for length in range(AREA)]
"""Those of each square, by the length of its bit."""


def first_swarm(fish: int) -> int:
    """The lowest fish, and all that are connected to it through the eight neighbours."""
    swarm, grown = 0, fish & -fish
    while grown != swarm:
        swarm = grown
        wide = swarm | swarm << 1 | swarm >> 1
        grown = (wide | wide << STRIDE | wide >> STRIDE) & fish
    return swarm


def swarms_in(fish: int) -> Iterator[int]:
    while fish:
        yield (swarm := first_swarm(fish))
        fish ^= swarm
