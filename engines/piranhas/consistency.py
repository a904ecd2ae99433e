"""Checks that a position which was put together by hand could occur in a game."""

from collections import Counter

from . import chance, grid
from .state import TEAMS, State

_FISH = len(chance.HOMES_OF_ONE)
_HOMES = (
    sum(grid.bit(x, y) for x, y in chance.HOMES_OF_ONE),
    sum(grid.bit(y, x) for x, y in chance.HOMES_OF_ONE),
)


def check_position(state: State) -> None:
    """Raises ValueError, with the reason. It does not search for moves that lead here."""
    chance.check_squids(state)
    moves = (state.turn + 1) // 2, state.turn // 2
    for index, team in enumerate(TEAMS):
        fish, count = state.fish[index], state.fish[index].bit_count()
        if count > _FISH:
            raise ValueError(f"{team} has {count} fish, but starts with {_FISH}")
        if _FISH - count > moves[1 - index]:
            raise ValueError(
                f"{team} can have lost {moves[1 - index]} of its fish before turn {state.turn}, "
                f"not {_FISH - count}"
            )
        if (away := (fish & ~_HOMES[index]).bit_count()) > moves[index]:
            raise ValueError(
                f"{team} can have moved {moves[index]} of its fish before turn {state.turn}, "
                f"not {away}"
            )
        if len(state.swarms(team)) == 1 and not state.first_union:
            raise ValueError(f"{team}'s fish are all in one swarm, but no team has the first union")
    fields = Counter(field for row in state.board for field in row)
    if sum(max(fields[f"{team}_{size}"] for team in TEAMS) for size in "SML") > _FISH:
        raise ValueError(
            "the teams start with fish of the same sizes, which these cannot have been"
        )
    if state.turn == 0:
        chance.check_start(state)
