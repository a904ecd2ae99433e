"""What a player can work out from the dealer's messages: stacks, stakes and whose turn it is.

It believes the dealer wherever the rules say otherwise, because the original breaks them.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from turnwire.engines.poker.cards import BOARD_SIZES
from turnwire.engines.poker.hand import Hand, Payment

from .messages import Won


class Action(NamedTuple):
    seat: str
    action: str
    amount: int


@dataclass
class Shown:
    hand_number: int
    cards: list[str]
    name: str | None
    takes: int = 0


class KnownTable:
    """The state of play as one player can follow it."""

    def __init__(self, chips: int) -> None:
        self.chips = chips
        self.seats: list[str] = []
        self.hand = Hand.start({})
        self.hand_number = 0
        self.turn = 0
        self.hole: list[str] = []
        self.board: list[str] = []
        self.blinds: tuple[int, int] | None = None
        self.last: Action | None = None
        self.shown: dict[str, Shown] = {}
        self.is_settled = False
        self.expelled: dict[str, str] = {}
        self.folded: set[str] = set()
        self._blinds_to_come = 0

    def new_hand(self, players: list[str]) -> None:
        before = self.hand
        stacks = {n: before.stacks.get(n, 0) if n in self.seats else self.chips for n in players}
        self.seats += [name for name in stacks if name not in self.seats]
        # After a split, the original leaves the rest of a stake in for the next hand.
        stakes = {name: max(0, before.stakes.get(name, 0)) for name in stacks}
        self.hand = replace(Hand.start(stacks), stakes=stakes)
        self.hand_number += 1
        self.hole, self.board, self.folded = [], [], set()
        self.blinds, self.last, self.is_settled, self._blinds_to_come = None, None, False, 0

    def post_blinds(self, small: int, big: int) -> None:
        if self.hand.stacks:
            self.blinds = small, big
            self._blinds_to_come = len(self.hand.blinds(small, big))
            self.hand = self.hand.after_blinds(small, big)

    def deal(self, cards: list[str]) -> None:
        if len(cards) == 2:
            self.hole = cards
        elif len(self.board) < BOARD_SIZES[-1]:
            self.board = self.board + cards
            self.hand = self.hand.next_round()

    def bet(self, name: str, amount: int) -> None:
        self._meet(name)
        hand = self.hand
        if self._blinds_to_come:
            self._blinds_to_come -= 1
            self.last = Action(name, "blind", amount)
            return
        self.turn += 1
        if not amount and not self.can_bet(name):
            return  # the original also asks those who have nothing to decide
        is_raise = amount > hand.shortfall(name)
        stacks = {**hand.stacks, name: max(hand.stacks[name], amount)}
        hand = replace(hand, stacks=stacks, holders=hand.holders | {name}, player=name)
        self.hand = hand.after(amount)
        if name in self.hand.holders:
            self.folded.discard(name)
            action = "raise" if is_raise else "call" if amount else "check"
        else:
            self.hand = self.hand.after_paying(name, amount)
            self.folded.add(name)
            action = "fold"
        self.last = Action(name, action, amount)

    def ask(self, name: str) -> None:
        self.hand = replace(self.hand, player=name)

    def expel(self, name: str, reason: str) -> None:
        self._meet(name)
        self.expelled[name] = reason
        self.hand = self.hand.after_expelling(name)

    def pay(self, won: Won) -> None:
        self._meet(won.winner)
        self._meet(won.loser)
        if not self.is_settled:
            self.is_settled, self.shown = True, {}
            self.hand = replace(self.hand, player=None)
        shown = self.shown.setdefault(won.winner, Shown(self.hand_number, won.cards, won.hand))
        shown.takes += won.amount
        self.hand = self.hand.after_winning(
            Payment(won.winner, won.loser, won.amount), self.expelled
        )

    def can_bet(self, name: str) -> bool:
        return name in self.hand.holders and self.hand.stacks[name] > 0

    def status(self, name: str) -> str:
        stack = self.hand.stacks.get(name, 0)
        if name in self.folded and stack:
            return "folded"
        if stack:
            return "playing"
        is_all_in = name in self.hand.holders and not self.is_settled
        return "allIn" if is_all_in and name not in self.expelled else "out"

    def _meet(self, name: str) -> None:
        """The original seats a latecomer in the middle of a hand."""
        if name in self.hand.stacks:
            return
        stack = 0 if name in self.seats else self.chips
        hand = self.hand if self.hand.stacks else Hand.start({name: stack})
        self.hand = replace(
            hand, stacks={**hand.stacks, name: stack}, stakes={**hand.stakes, name: 0}
        )
        if name not in self.seats:
            self.seats.append(name)
            self.hand = replace(self.hand, holders=hand.holders | {name})
