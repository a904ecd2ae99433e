"""The random part of a game: the start piece."""

from random import Random

from .pieces import PENTOMINOES
from .state import State


def new_game(random: Random) -> State:
    return State(random.choice(PENTOMINOES))


def check_start(state: State) -> None:
    """Raises ValueError unless `new_game` could have given it."""
    if state.start_piece not in PENTOMINOES:
        raise ValueError("the start piece has five squares")
    if state != State(state.start_piece):
        raise ValueError("a game starts at turn 0, with an empty board and all pieces in hand")
