"""The random part of a game: the sizes of the fish, and where the squids sit."""

from collections.abc import Sequence
from random import Random

from .grid import SIZE, Square, squares_in
from .state import State

HOMES_OF_ONE = [(x, y) for x in (0, SIZE - 1) for y in range(1, SIZE - 1)]
_MIDDLE = [(x, y) for x in range(2, SIZE - 2) for y in range(2, SIZE - 2)]


def new_game(random: Random) -> State:
    sizes = random.choices("SML", weights=(4, 3, 2), k=len(HOMES_OF_ONE))
    first = random.choice(_MIDDLE)
    second = random.choice([square for square in _MIDDLE if not _share_a_line(first, square)])
    return _start(sizes, [first, second])


def check_squids(state: State) -> None:
    squids = squares_in(state.squids)
    if len(squids) != 2 or not set(squids) <= set(_MIDDLE) or _share_a_line(*squids):
        raise ValueError("a game starts with two squids in the middle that share no line")


def check_start(state: State) -> None:
    """Raises ValueError unless `new_game` could have given it."""
    check_squids(state)
    sizes = [state.board[y][x].removeprefix("ONE_") for x, y in HOMES_OF_ONE]
    if not set(sizes) <= set("SML") or state != _start(sizes, squares_in(state.squids)):
        raise ValueError(
            "a game starts at turn 0, with ONE at the sides and TWO, in the same sizes, at the ends"
        )


def _start(sizes: Sequence[str], squids: Sequence[Square]) -> State:
    rows = [["EMPTY"] * SIZE for _ in range(SIZE)]
    for (x, y), size in zip(HOMES_OF_ONE, sizes, strict=True):
        rows[y][x], rows[x][y] = f"ONE_{size}", f"TWO_{size}"
    for x, y in squids:
        rows[y][x] = "SQUID"
    return State.of(rows)


def _share_a_line(first: Square, second: Square) -> bool:
    dx, dy = abs(first[0] - second[0]), abs(first[1] - second[1])
    return dx == 0 or dy == 0 or dx == dy
