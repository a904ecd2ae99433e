"""Finds where pieces fit, corner by corner.

A *way* is a pose together with the one of its squares that lies on the corner. There are 414, so a
set of ways is the bits of one integer. Which of them fit depends only on the 40 squares within
four steps of the corner, and is looked up in four tables, for ten of those squares each.

A *placement* is a pose at a position, as one number. Moves are listed in the order of these.
"""

import functools
from typing import NamedTuple

from .grid import AREA, STRIDE
from .pieces import SHAPES, Move, outline, poses

Fits = dict[int, int]
"""The ways that fit at each corner. A corner and a way are known by the length of their bit."""

POSITIONS = [(bit % STRIDE, bit // STRIDE) for bit in reversed(range(AREA))]
"""A placement is `poses()[placement // AREA]` at `POSITIONS[placement % AREA]`."""

_MARGIN = 4 * STRIDE + 1
"""A piece reaches four rows back. The one bit more makes up for shifting by a bit's length."""

_SQUARES_PER_TABLE = 10
_BIT_OF_LENGTH = [1 << length >> 1 for length in range(AREA + _MARGIN)]


class _Ways(NamedTuple):
    of_kind: dict[str, int]
    placements: list[int]
    """Each way's placement, before the corner is subtracted."""

    tables: list[tuple[int, dict[int, int]]]
    """Squares around the corner, and for each choice of free ones the ways that need no other."""


@functools.cache
def _ways() -> _Ways:
    of_kind, placements = dict.fromkeys(SHAPES, 0), [0]
    covering: dict[tuple[int, int], int] = {}
    for number, pose in reversed(list(enumerate(poses(), 1))):
        squares = outline(*pose)
        for corner_x, corner_y in reversed(squares):
            way = _BIT_OF_LENGTH[len(placements)]
            of_kind[pose.kind] |= way
            placements.append(number * AREA + corner_y * STRIDE + corner_x)
            for x, y in squares:
                step = x - corner_x, y - corner_y
                covering[step] = covering.get(step, 0) | way
    every_way = covering.pop((0, 0))
    steps = sorted(covering, key=lambda step: abs(step[0]) + abs(step[1]))
    tables = []
    for start in range(0, len(steps), _SQUARES_PER_TABLE):
        table = {0: every_way}
        for x, y in steps[start : start + _SQUARES_PER_TABLE]:
            square, others = 1 << _MARGIN - 1 + y * STRIDE + x, every_way ^ covering[x, y]
            if_free = {free | square: ways for free, ways in table.items()}
            table = {free: ways & others for free, ways in table.items()} | if_free
        tables.append((max(table), table))
    return _Ways(of_kind, placements, tables)


@functools.lru_cache(maxsize=256)
def _ways_of(kinds: tuple[str, ...]) -> int:
    return sum(map(_ways().of_kind.__getitem__, kinds))


def fits(kinds: tuple[str, ...], free: int, corners: int, just_one: bool = False) -> Fits:
    """The corners at which one of these pieces covers only `free` squares."""
    (nearest, first), (near, second), (far, third), (farthest, fourth) = _ways().tables
    in_hand, found = _ways_of(kinds), {}
    free <<= _MARGIN
    while corners:
        corner = corners.bit_length()
        around = free >> corner
        if ways := first[around & nearest] & in_hand:
            ways = ways & second[around & near] & third[around & far] & fourth[around & farthest]
            if ways:
                found[corner] = ways
                if just_one:
                    break
                # What covers this corner must not be found again at the next.
                free ^= _BIT_OF_LENGTH[corner + _MARGIN]
        corners ^= _BIT_OF_LENGTH[corner]
    return found


def count(found: Fits) -> int:
    return sum(map(int.bit_count, found.values()))


def placements(found: Fits) -> list[int]:
    of_way, bit_of_length, numbers = _ways().placements, _BIT_OF_LENGTH, []
    for corner, ways in found.items():
        while ways:
            way = ways.bit_length()
            numbers.append(of_way[way] - corner)
            ways ^= bit_of_length[way]
    numbers.sort()
    return numbers


def move_at(found: Fits, index: int) -> Move:
    """Each index below `count(found)` gives another move, though not in their listed order."""
    for corner, ways in found.items():
        if index < (size := ways.bit_count()):
            # Skipping the ones in a text is much quicker than clearing them bit by bit.
            way = len(bin(ways).split("1", index + 1)[-1]) + 1
            return MOVES[_ways().placements[way] - corner]
        index -= size
    raise IndexError(index)


class _Moves(dict[int, Move]):
    """The move of each placement, made on first use."""

    def __missing__(self, placement: int) -> Move:
        move = self[placement] = Move(*poses()[placement // AREA], *POSITIONS[placement % AREA])
        return move


MOVES = _Moves()
