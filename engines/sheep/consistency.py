"""Checks that a position which was put together by hand could occur in a game."""

from . import chance
from .board import OPPOSITE_HOME
from .state import COLORS, Flock, State, opponent

_SHEEP = 6
_HOME_OF = {"RED": "HOME1", "BLUE": "HOME2"}


def check_position(state: State) -> None:
    """Raises ValueError, with the reason. It does not search for moves that lead here."""
    if state.turn < 0 or state.player != COLORS[state.turn % 2]:
        raise ValueError(f"{state.player} does not move in turn {state.turn}")
    dice = state.dice
    if len(dice) != 3 or len(set(dice)) == 1 or not set(dice) <= set(range(1, 7)):
        raise ValueError("there are three dice from 1 to 6, which are not all alike")
    for flock in state.flocks:
        _check_flock(state, flock)
    if sum(flock.dog is not None for flock in state.flocks) != 1:
        raise ValueError("there is exactly one dog")
    for color in COLORS:
        stolen = state.stocks[opponent(color)].stolen_sheep
        count = stolen + sum(flock.animals(color) for flock in state.flocks)
        if stolen < 0 or count != _SHEEP:
            raise ValueError(f"{color} has {count} sheep in flocks or stolen, not {_SHEEP}")
    chance.check_flowers(state)
    if state.turn == 0:
        chance.check_start(state)
    if not (state.is_over or state.legal_moves()):
        raise ValueError(f"{state.player} cannot move with these dice, so they are never rolled")


def _check_flock(state: State, flock: Flock) -> None:
    name, terrain = f"sheep {flock.number}", state.board.terrain
    others = [other for other in state.flocks if other is not flock]
    if any(other.number == flock.number for other in others):
        raise ValueError(f"{name} is there twice")
    if flock.node not in OPPOSITE_HOME and any(other.node == flock.node for other in others):
        raise ValueError(f"{name} shares node {flock.node} with another, which is not a home")
    if flock.owner is None or flock.number <= 0:
        if flock != chance.LONE_DOG:
            raise ValueError(f"{name} needs an owner and a number above 0, or is the unmoved dog")
        return
    if min(flock.red, flock.blue) < 0 or flock.animals(flock.owner) == 0:
        raise ValueError(f"{name} belongs to {flock.owner}, so it counts at least one such sheep")
    if terrain.get(flock.target) != _HOME_OF[flock.owner]:
        raise ValueError(f"the target of {name}, {flock.target}, is not a home of {flock.owner}")
    if flock.node in OPPOSITE_HOME and flock.node != OPPOSITE_HOME[flock.target]:
        raise ValueError(f"{name} can be in no home but the one opposite its target")
