"""From hand to hand, until one player has all chips or the hands run out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .hand import Hand, Payment, settle

_MOST_DOUBLINGS = 30  # by then a blind is more than all chips


@dataclass(frozen=True)
class Rules:
    chips: int = 1000
    hands: int = 200
    blinds: int = 0
    """The first small blind. The big one is twice as much."""

    double_every: int = 20

    def blinds_in(self, hand_number: int) -> tuple[int, int]:
        small = self.blinds << min((hand_number - 1) // self.double_every, _MOST_DOUBLINGS)
        return small, 2 * small


class Tournament:
    """The stacks and the order of seats across hands."""

    def __init__(self, names: Sequence[str], rules: Rules) -> None:
        self.rules = rules
        self.hand_number = 0
        self.hand = Hand(dict.fromkeys(names, rules.chips))
        self.expelled: set[str] = set()
        self.forfeited = 0
        """The chips that have left the game with expelled players."""

    @property
    def standing(self) -> dict[str, int]:
        """Between hands: those who have chips."""
        return {name: stack for name, stack in self.hand.stacks.items() if stack}

    @property
    def is_over(self) -> bool:
        """Between hands."""
        return len(self.standing) < 2 or self.hand_number >= self.rules.hands

    @property
    def leaders(self) -> list[str]:
        most = max(self.standing.values(), default=0)
        return [name for name, stack in self.standing.items() if stack == most]

    def next_order(self) -> list[str]:
        """The first seat moves to the end, and whoever has no chips leaves."""
        seats = list(self.hand.stacks)
        if self.hand_number:
            seats = seats[1:] + seats[:1]
        return [name for name in seats if self.hand.stacks[name]]

    def next_hand(self) -> Hand:
        self.hand = Hand({name: self.hand.stacks[name] for name in self.next_order()})
        self.hand_number += 1
        return self.hand

    def is_playing(self, name: str) -> bool:
        return name not in self.expelled and (name in self.standing or name in self.hand.holders)

    def expel(self, name: str) -> None:
        self.expelled.add(name)
        before = self.hand.stacks[name]
        self.hand.expel(name)
        self.forfeited += before - self.hand.stacks[name]

    def pay_out(self, places: Mapping[str, int]) -> list[Payment]:
        """Ends the hand. `places` ranks those who hold cards; lower is better."""
        hand = self.hand
        payments = settle(hand.stakes, places)
        for winner, loser, amount in payments:
            hand.stakes[loser] -= amount
            if winner in self.expelled and not hand.stacks[winner]:  # the last one keeps his
                self.forfeited += amount
            else:
                hand.stacks[winner] += amount
        hand.holders.clear()
        return payments
