"""All that is left to chance: the starting position and the dice."""

from random import Random

from .board import CENTRE, STANDARD_BOARD
from .state import COLORS, Color, Flock, State, Stock, lone_sheep

_MUSHROOMS = 8
_FLOWERS = 50
_MOST_FLOWERS_ON_A_NODE = 2
_HOMES: tuple[tuple[int, Color], ...] = ((61, "BLUE"), (62, "RED"), (63, "BLUE"), (64, "RED"))


def new_game(random: Random) -> State:
    flocks = [Flock(0, None, CENTRE, CENTRE, dog="PASSIVE")]
    for home, owner in _HOMES:
        flocks += [lone_sheep(len(flocks) + offset, owner, home) for offset in range(3)]
    flowers = _sow(random)
    dice = (*random.sample(range(1, 7), 2), random.randint(1, 6))
    stocks = dict.fromkeys(COLORS, Stock())
    return State(STANDARD_BOARD, 0, "RED", tuple(flocks), flowers, dice, stocks)


def roll(state: State, random: Random) -> State:
    """Add the die that `State.after` left missing."""
    return state.with_die(random.choice(state.possible_dice()))


def _sow(random: Random) -> dict[int, int]:
    terrain = STANDARD_BOARD.terrain
    grass = [node for node in terrain if terrain[node] == "GRASS" and node != CENTRE]
    amounts = dict.fromkeys(random.sample(grass, _MUSHROOMS), -1)
    with_room = [node for node in grass if node not in amounts]
    for _ in range(_FLOWERS):
        node = random.choice(with_room)
        amounts[node] = amounts.get(node, 0) + 1
        if amounts[node] == _MOST_FLOWERS_ON_A_NODE:
            with_room.remove(node)
    return dict(sorted(amounts.items()))
