"""From hand to hand, until one player has all chips or the hands run out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from .hand import Hand, Payment

_MOST_DOUBLINGS = 30  # by then a blind is more than all chips


@dataclass(frozen=True)
class Structure:
    """The chips, blinds and length of a tournament."""

    chips: int = 1000
    hands: int = 200
    blinds: int = 0
    """The first small blind. The big one is twice as much."""

    double_every: int = 20

    def blinds_in(self, hand_number: int) -> tuple[int, int]:
        small = self.blinds << min((hand_number - 1) // self.double_every, _MOST_DOUBLINGS)
        return small, 2 * small


@dataclass(frozen=True, slots=True)
class Tournament:
    """The stacks and the order of seats across hands."""

    structure: Structure
    hand: Hand
    hand_number: int = 0
    expelled: frozenset[str] = frozenset()

    @classmethod
    def start(cls, names: Sequence[str], structure: Structure) -> "Tournament":
        return cls(structure, Hand.start(dict.fromkeys(names, structure.chips)))

    @property
    def standing(self) -> dict[str, int]:
        """Between hands: those who have chips."""
        return {name: stack for name, stack in self.hand.stacks.items() if stack}

    @property
    def is_over(self) -> bool:
        """Between hands."""
        return len(self.standing) < 2 or self.hand_number >= self.structure.hands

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

    def is_playing(self, name: str) -> bool:
        return name not in self.expelled and (name in self.standing or name in self.hand.holders)

    def with_hand(self, hand: Hand) -> "Tournament":
        return replace(self, hand=hand)

    def next_hand(self) -> "Tournament":
        hand = Hand.start({name: self.hand.stacks[name] for name in self.next_order()})
        return replace(self, hand=hand, hand_number=self.hand_number + 1)

    def after_expelling(self, name: str) -> "Tournament":
        return replace(self, hand=self.hand.after_expelling(name), expelled=self.expelled | {name})

    def after_payments(self, payments: Iterable[Payment]) -> "Tournament":
        """Ends the hand."""
        hand = replace(self.hand, holders=frozenset())
        for payment in payments:
            hand = hand.after_winning(payment, self.expelled)
        return self.with_hand(hand)
