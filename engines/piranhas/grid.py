"""Sets of squares as integers: the square (x, y) is the bit `y * STRIDE + x`."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

Square = tuple[int, int]

SIZE = 10
STRIDE = SIZE + 1
"""Each row ends in a bit that is off the board, so a shift never wraps into the next row."""

AREA = SIZE * STRIDE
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


class Swim(NamedTuple):
    obstacles: int
    """The squares passed over and, AREA bits higher, the square landed on."""

    move: Move


class Line(NamedTuple):
    squares: int
    swims: list[list[Swim]]
    """Those along it that end on the board, by their distance."""


def bit(x: int, y: int) -> int:
    return 1 << y * STRIDE + x


def is_on_board(x: int, y: int) -> bool:
    return 0 <= x < SIZE and 0 <= y < SIZE


def squares_in(bits: int) -> list[Square]:
    return [(x, y) for y in range(SIZE) for x in range(SIZE) if bits & bit(x, y)]


@functools.cache
def line_of(move: Move) -> int:
    """The whole line through a move's square, both ways."""
    dx, dy = DIRECTIONS[move.direction]
    squares = ((move.x + dx * step, move.y + dy * step) for step in range(-SIZE, SIZE))
    return sum(bit(*square) for square in squares if is_on_board(*square))


@functools.cache
def ahead_of(move: Move) -> list[int]:
    """The bit of each square from the next one to the edge."""
    dx, dy = DIRECTIONS[move.direction]
    squares = ((move.x + dx * step, move.y + dy * step) for step in range(1, SIZE))
    return [bit(*square) for square in squares if is_on_board(*square)]


@functools.cache
def lines_through(bit_length: int) -> list[Line]:
    y, x = divmod(bit_length - 1, STRIDE)
    lines = []
    for directions in _OPPOSITES:
        swims: list[list[Swim]] = [[] for _ in range(SIZE + 1)]
        for move in (Move(x, y, direction) for direction in directions):
            passed = 0
            for distance, target in enumerate(ahead_of(move), 1):
                swims[distance].append(Swim(passed | target << AREA, move))
                passed |= target
        lines.append(Line(line_of(move), swims))
    return lines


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
