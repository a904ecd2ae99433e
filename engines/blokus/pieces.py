"""The 21 shapes, the ways to turn them, and where they fit."""

import functools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .grid import SIZE, STRIDE, Square, bits_of

SHAPES = {
    "MONO": "#",
    "DOMINO": "##",
    "TRIO_L": "#./##",
    "TRIO_I": "#/#/#",
    "TETRO_O": "##/##",
    "TETRO_T": "###/.#.",
    "TETRO_I": "#/#/#/#",
    "TETRO_L": "#./#./##",
    "TETRO_Z": "##./.##",
    "PENTO_L": "#./#./#./##",
    "PENTO_T": "###/.#./.#.",
    "PENTO_V": "#../#../###",
    "PENTO_S": ".###/##..",
    "PENTO_Z": "##./.#./.##",
    "PENTO_I": "#/#/#/#/#",
    "PENTO_P": "##/##/#.",
    "PENTO_W": "#../##./.##",
    "PENTO_U": "#.#/###",
    "PENTO_R": "..#/###/.#.",
    "PENTO_X": ".#./###/.#.",
    "PENTO_Y": ".#/##/.#/.#",
}
"""Rows from the top, in the order in which the server lists them."""

SIZES = {kind: rows.count("#") for kind, rows in SHAPES.items()}
PENTOMINOES = tuple(kind for kind, size in SIZES.items() if size == 5)
ROTATIONS = ("NONE", "RIGHT", "MIRROR", "LEFT")
"""Quarter turns clockwise; MIRROR is a half turn, and no reflection."""


class Move(NamedTuple):
    """A piece is rotated, then flipped left to right. (x, y) is its bounding box's top left."""

    kind: str
    rotation: str = "NONE"
    is_flipped: bool = False
    x: int = 0
    y: int = 0

    @property
    def is_skip(self) -> bool:
        return self.kind == "SKIP"

    @property
    def squares(self) -> list[Square]:
        """Each (x, y) that it covers, row by row."""
        if self.is_skip:
            return []
        return [(self.x + x, self.y + y) for x, y in outline(*self[:3])]

    def as_listed(self) -> "Move":
        """The one spelling, of all that cover the same squares, that `legal_moves` uses."""
        if self.is_skip:
            return SKIP
        return Move(self.kind, *_spellings(self.kind)[outline(*self[:3])], self.x, self.y)


SKIP = Move("SKIP")


@functools.cache
def outline(kind: str, rotation: str, is_flipped: bool) -> tuple[Square, ...]:
    """The squares of a piece at (0, 0), row by row."""
    rows = SHAPES[kind].split("/")
    for _ in range(ROTATIONS.index(rotation)):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
    if is_flipped:
        rows = [row[::-1] for row in rows]
    return tuple((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#")


def bits_covered(move: Move) -> int:
    """The move must lie on the board."""
    return _bits_at_origin(*move[:3]) << move.y * STRIDE + move.x


@functools.cache
def _bits_at_origin(kind: str, rotation: str, is_flipped: bool) -> int:
    return bits_of(outline(kind, rotation, is_flipped))


@functools.cache
def _spellings(kind: str) -> dict[tuple[Square, ...], tuple[str, bool]]:
    found: dict[tuple[Square, ...], tuple[str, bool]] = {}
    for is_flipped in (False, True):
        for rotation in ROTATIONS:
            found.setdefault(outline(kind, rotation, is_flipped), (rotation, is_flipped))
    return found


class Pose(NamedTuple):
    """One distinct way to turn a piece."""

    kind: str
    rotation: str
    is_flipped: bool


class _MovesOfPose(dict[int, Move]):
    """A pose's move for each position, made on first use and found by the length of its bit."""

    def __init__(self, pose: Pose) -> None:
        self._pose = pose

    def __missing__(self, bit_length: int) -> Move:
        y, x = divmod(bit_length - 1, STRIDE)
        move = self[bit_length] = Move(*self._pose, x, y)
        return move


_moves_of = functools.cache(_MovesOfPose)


def moves_at(placements: Iterable[tuple[Pose, int]]) -> list[Move]:
    moves = []
    for pose, positions in placements:
        known = _moves_of(pose)
        while positions:
            length = positions.bit_length()
            moves.append(known[length])
            positions ^= _BIT_OF_LENGTH[length]
    return moves


_BIT_OF_LENGTH = [1 << length >> 1 for length in range(SIZE * STRIDE)]
# How far a piece's square can be from the top left of its bounding box, in bits.
_REACH = [y * STRIDE + x for y in range(5) for x in range(5 - y)]


@functools.cache
def _poses(kind: str) -> list[tuple[Pose, list[int]]]:
    """Each with its squares' places in _REACH: always five, as one repeated changes nothing."""
    return [
        (Pose(kind, *spelling), ([_REACH.index(y * STRIDE + x) for x, y in squares] * 5)[:5])
        for squares, spelling in _spellings(kind).items()
    ]


def fits(kinds: Iterable[str], free: int, wanted: int) -> Iterator[tuple[Pose, int]]:
    """Each pose with all positions at which it covers only `free` squares, and one `wanted`."""
    on, at = [free >> shift for shift in _REACH], [wanted >> shift for shift in _REACH]
    for kind in kinds:
        for pose, (a, b, c, d, e) in _poses(kind):
            room = on[a] & on[b] & on[c] & on[d] & on[e]
            if positions := room & (at[a] | at[b] | at[c] | at[d] | at[e]):
                yield pose, positions
