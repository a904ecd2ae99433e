"""Who takes what from whom at the end of a hand."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import cycle
from typing import NamedTuple


class Payment(NamedTuple):
    winner: str
    loser: str
    """The winner himself, for what is left of his own stake."""

    amount: int


def settle(stakes: Mapping[str, int], places: Mapping[str, int]) -> list[Payment]:
    """`stakes` is in seat order. `places` ranks those who hold cards; lower is better.

    Best hand first, each takes from every seat that he is not tied with, and last from himself.
    """
    taken = _share_out(stakes, places)
    payments = []
    for winner in sorted((name for name in stakes if name in places), key=places.__getitem__):
        losers = [name for name in stakes if places.get(name) != places[winner]]
        payments += [Payment(winner, name, taken[winner, name]) for name in (*losers, winner)]
    return payments


def _share_out(stakes: Mapping[str, int], places: Mapping[str, int]) -> Counter[tuple[str, str]]:
    taken: Counter[tuple[str, str]] = Counter()
    # Odd chips go round, so that equal winners' totals differ by one chip at most.
    next_odd_chip: dict[tuple[str, ...], Iterator[str]] = {}
    levels = sorted({stakes[name] for name in places})
    for floor, level in zip([0, *levels], levels, strict=False):
        entitled = [name for name in stakes if name in places and stakes[name] >= level]
        best = min(places[name] for name in entitled)
        winners = tuple(name for name in entitled if places[name] == best)
        turns = next_odd_chip.setdefault(winners, cycle(winners))
        for name, stake in stakes.items():
            # The last pot also gets what an expelled player has staked beyond it.
            part = max(0, (stake if level == levels[-1] else min(stake, level)) - floor)
            if name in winners:
                taken[name, name] += part
                continue
            share, odd_chips = divmod(part, len(winners))
            taken.update({(winner, name): share for winner in winners})
            taken.update((next(turns), name) for _ in range(odd_chips))
    return taken
