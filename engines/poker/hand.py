"""One hand: the betting, and who takes what from whom at its end."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import cycle
from typing import NamedTuple

from .. import IllegalMove
from .cards import BOARD_SIZES


class Hand:
    """The betting in one hand."""

    def __init__(self, stacks: Mapping[str, int]) -> None:
        """`stacks` is in acting order."""
        self.stacks = dict(stacks)
        self.stakes = dict.fromkeys(stacks, 0)
        self.holders = {name for name, stack in stacks.items() if stack}
        """Who still holds cards."""

        self.round = 0
        self.player: str | None = None
        """Who is to bet; None once the round has ended."""

        self._opener = next(iter(stacks), "")  # or the last raiser: the round ends before him
        self._open_round()

    @property
    def is_over(self) -> bool:
        is_last_round = self.round == len(BOARD_SIZES) - 1
        return self.player is None and (is_last_round or len(self.holders) < 2)

    def shortfall(self, name: str) -> int:
        highest = max((self.stakes[holder] for holder in self.holders), default=0)
        return max(0, highest - self.stakes[name])

    def to_call(self, name: str) -> int:
        """The least that keeps this player in."""
        return min(self.shortfall(name), self.stacks[name])

    def post_blinds(self, small: int, big: int) -> list[tuple[str, int]]:
        """The first two seats pay, as far as they can, and the seat after them opens."""
        seats = list(self.stacks)
        blinds = [
            (name, min(blind, self.stacks[name]))
            for name, blind in zip(seats, (small, big), strict=False)
        ]
        for name, amount in blinds:
            self.pay(name, amount)
        self._opener = seats[2 % len(seats)]
        self._open_round()
        return blinds

    def bet(self, amount: int) -> bool:
        """For the player whose turn it is. False if that folds, which costs nothing more."""
        name = self.player
        if name is None:
            raise IllegalMove("nobody is to bet")
        if not 0 <= amount <= self.stacks[name]:
            raise IllegalMove(f"{amount} is not within the stack of {self.stacks[name]}")
        stays = amount >= self.to_call(name)
        if not stays:
            self.holders.discard(name)
        else:
            if amount > self.shortfall(name):
                self._opener = name
            self.pay(name, amount)
        self._pass_turn(name)
        return stays

    def pay(self, name: str, amount: int) -> None:
        self.stacks[name] -= amount
        self.stakes[name] += amount

    def expel(self, name: str) -> None:
        """He loses stack and cards. Whoever else has been asked to bet still answers.

        The last one left has won already, and keeps both.
        """
        others = (other for other in self.stacks if other != name)
        if any(self.stacks[other] or other in self.holders for other in others):
            self.stacks[name] = 0
        if self.holders != {name}:  # somebody has to take the pot
            self.holders.discard(name)
        if self.player == name:
            self._pass_turn(name)

    def next_round(self) -> None:
        self.round += 1
        self._open_round()

    def _open_round(self) -> None:
        self.player = next(filter(self._must_bet, self._from_opener()), None)

    def _pass_turn(self, name: str) -> None:
        seats = self._from_opener()
        self.player = next(filter(self._must_bet, seats[seats.index(name) + 1 :]), None)

    def _from_opener(self) -> list[str]:
        seats = list(self.stacks)
        start = seats.index(self._opener) if seats else 0
        return seats[start:] + seats[:start]

    def _must_bet(self, name: str) -> bool:
        if name not in self.holders or not self.stacks[name]:
            return False
        has_rival = any(self.stacks[other] for other in self.holders if other != name)
        return has_rival or self.shortfall(name) > 0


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
