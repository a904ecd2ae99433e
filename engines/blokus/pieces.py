"""The 21 shapes, the ways to turn them, and the moves that lay them."""

import functools
from typing import NamedTuple

from .grid import Square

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


@functools.cache
def poses() -> list[Pose]:
    """All 91, in the order in which moves are listed."""
    return [Pose(kind, *spelling) for kind in SHAPES for spelling in _spellings(kind).values()]
