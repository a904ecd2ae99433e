"""Picking a random move, for the engines that find their moves by listing them."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from . import IllegalMove

_Move = TypeVar("_Move")


def pick_move(moves: Sequence[_Move], rng: Random) -> _Move:
    """Raises IllegalMove if there is none."""
    if not moves:
        raise IllegalMove("there is no legal move")
    return rng.choice(moves)
