"""The random part of a game: the starting position and the dice."""

from collections.abc import Mapping
from random import Random

from .board import CENTRE, STANDARD_BOARD
from .state import COLORS, Color, Flock, State, Stock, lone_sheep

LONE_DOG = Flock(0, None, CENTRE, CENTRE, dog="PASSIVE")
_MUSHROOMS = 8
_FLOWERS = 50
_MOST_FLOWERS_ON_A_NODE = 2
_HOMES: tuple[tuple[int, Color], ...] = ((61, "BLUE"), (62, "RED"), (63, "BLUE"), (64, "RED"))


def new_game(random: Random) -> State:
    return _start(_sow(random), (*random.sample(range(1, 7), 2), random.randint(1, 6)))


def check_start(state: State) -> None:
    """Raises ValueError unless `new_game` could have given it."""
    flowers, dice = state.flowers, state.dice
    if len(dice) != 3 or dice[0] == dice[1] or not set(dice) <= set(range(1, 7)):
        raise ValueError("a game starts with three dice, of which the first two differ")
    amounts = list(flowers.values())
    if (
        not flowers.keys() <= set(_grass())
        or not set(amounts) <= {-1, *range(1, _MOST_FLOWERS_ON_A_NODE + 1)}
        or (amounts.count(-1), sum(amounts)) != (_MUSHROOMS, _FLOWERS - _MUSHROOMS)
    ):
        raise ValueError(
            f"a game starts with {_MUSHROOMS} mushrooms and {_FLOWERS} flowers on grass"
        )
    if state != _start(flowers, dice):
        raise ValueError("a game starts with RED to move, all sheep at home and nothing gathered")


def check_flowers(state: State) -> None:
    """Raises ValueError unless the flowers, gathered ones included, can be those of `new_game`."""
    grass = _grass()
    for node, amount in state.flowers.items():
        if node not in grass or amount not in (-1, *range(1, _MOST_FLOWERS_ON_A_NODE + 1)):
            raise ValueError(f"node {node} cannot have the amount of flowers {amount}")
    gathered = sum(flock.flowers for flock in state.flocks)
    munched = sum(stock.munched_flowers for stock in state.stocks.values())
    if (total := sum(state.flowers.values()) + gathered + munched) != _FLOWERS - _MUSHROOMS:
        raise ValueError(
            f"the flowers on nodes, in flocks and munched add up to {total}, "
            f"not {_FLOWERS - _MUSHROOMS}, with -1 for a mushroom"
        )


def _start(flowers: Mapping[int, int], dice: tuple[int, ...]) -> State:
    flocks = [LONE_DOG]
    for home, owner in _HOMES:
        flocks += [lone_sheep(len(flocks) + offset, owner, home) for offset in range(3)]
    stocks = dict.fromkeys(COLORS, Stock())
    return State(STANDARD_BOARD, 0, "RED", tuple(flocks), flowers, dice, stocks)


def roll(state: State, random: Random) -> State:
    """Add the die that `State.after` left missing."""
    return state.with_die(random.choice(state.possible_dice()))


def _grass() -> list[int]:
    terrain = STANDARD_BOARD.terrain
    return [node for node in terrain if terrain[node] == "GRASS" and node != CENTRE]


def _sow(random: Random) -> dict[int, int]:
    grass = _grass()
    amounts = dict.fromkeys(random.sample(grass, _MUSHROOMS), -1)
    with_room = [node for node in grass if node not in amounts]
    for _ in range(_FLOWERS):
        node = random.choice(with_room)
        amounts[node] = amounts.get(node, 0) + 1
        if amounts[node] == _MOST_FLOWERS_ON_A_NODE:
            with_room.remove(node)
    return dict(sorted(amounts.items()))
