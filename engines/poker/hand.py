"""One hand: the betting, and who takes what from whom at its end."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import cycle
from typing import NamedTuple

from .. import IllegalMove
from .cards import BOARD_SIZES


@dataclass(frozen=True, slots=True)
class Hand:
    """The betting in one hand. A move is the number of chips that a player adds to their stake."""

    stacks: Mapping[str, int]
    """In acting order."""

    stakes: Mapping[str, int]
    holders: frozenset[str]
    """Who still holds cards."""

    opener: str
    """Or the last raiser. The round ends before this seat."""

    round: int = 0
    player: str | None = None
    """Who is to bet; None once the round has ended."""

    @classmethod
    def start(cls, stacks: Mapping[str, int]) -> "Hand":
        holders = frozenset(name for name, stack in stacks.items() if stack)
        return cls(stacks, dict.fromkeys(stacks, 0), holders, next(iter(stacks), ""))._asking()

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

    def legal_moves(self) -> range:
        """Anything less than `to_call` folds, which costs nothing more."""
        return range(0 if self.player is None else self.stacks[self.player] + 1)

    def after(self, amount: int) -> "Hand":
        name = self.player
        if name is None:
            raise IllegalMove("nobody is to bet")
        if amount not in self.legal_moves():
            raise IllegalMove(f"{amount} is not within the stack of {self.stacks[name]}")
        if amount < self.to_call(name):
            return replace(self, holders=self.holders - {name})._asking(behind=name)
        opener = name if amount > self.shortfall(name) else self.opener
        return replace(self.after_paying(name, amount), opener=opener)._asking(behind=name)

    def after_paying(self, name: str, amount: int) -> "Hand":
        stacks = {**self.stacks, name: self.stacks[name] - amount}
        stakes = {**self.stakes, name: self.stakes[name] + amount}
        return replace(self, stacks=stacks, stakes=stakes)

    def blinds(self, small: int, big: int) -> list[tuple[str, int]]:
        """The first two seats pay, as far as they can."""
        seats = zip(self.stacks.items(), (small, big), strict=False)
        return [(name, min(blind, stack)) for (name, stack), blind in seats]

    def after_blinds(self, small: int, big: int) -> "Hand":
        hand = replace(self, opener=list(self.stacks)[2 % len(self.stacks)])
        for name, amount in self.blinds(small, big):
            hand = hand.after_paying(name, amount)
        return hand._asking()

    def after_expelling(self, name: str) -> "Hand":
        """The player loses stack and cards. Whoever else has been asked to bet still answers.

        The last one left has won already, and keeps both.
        """
        hand = self
        if any(self.stacks[other] or other in self.holders for other in {*self.stacks} - {name}):
            hand = replace(hand, stacks={**self.stacks, name: 0})
        if self.holders != {name}:  # somebody has to take the pot
            hand = replace(hand, holders=self.holders - {name})
        return hand._asking(behind=name) if self.player == name else hand

    def after_winning(self, payment: "Payment", expelled: Container[str]) -> "Hand":
        """What an expelled player wins leaves the game, unless they are the last one left."""
        winner, loser, amount = payment
        kept = amount if winner not in expelled or self.stacks[winner] else 0
        stacks = {**self.stacks, winner: self.stacks[winner] + kept}
        stakes = {**self.stakes, loser: self.stakes[loser] - amount}
        return replace(self, stacks=stacks, stakes=stakes)

    def next_round(self) -> "Hand":
        return replace(self, round=self.round + 1)._asking()

    def _asking(self, behind: str | None = None) -> "Hand":
        seats = self._from_opener()
        waiting = seats if behind is None else seats[seats.index(behind) + 1 :]
        return replace(self, player=next(filter(self._must_bet, waiting), None))

    def _from_opener(self) -> list[str]:
        seats = list(self.stacks)
        start = seats.index(self.opener) if seats else 0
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
