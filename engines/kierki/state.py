"""Deals, read from a file or shuffled, and the state of one in progress."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from .. import IllegalMove
from . import rules
from .rules import DEAL_TYPES, DECK, SEATS, TRICKS, Trick, seat_after

_HEAD = re.compile(r"([1-7])[\s,;]*([NESW])[\s,;]*")
_CARD_OR_ELSE = re.compile(r"(?:10|[2-9JQKA])[CDHS]|[^\s,;]{1,3}")


class Deal(NamedTuple):
    type: int
    leader: str
    hands: Mapping[str, Sequence[str]]


def shuffled_deals(random: Random) -> list[Deal]:
    """One deal of each type, with the lead going round."""
    deals = []
    for deal_type in DEAL_TYPES:
        cards = random.sample(DECK, len(DECK))
        hands = {seat: cards[index :: len(SEATS)] for index, seat in enumerate(SEATS)}
        deals.append(Deal(deal_type, seat_after("N", deal_type - 1), hands))
    return deals


def read_deals(text: str) -> list[Deal]:
    """Raises ValueError with the line. Blank lines, comments and spaces between cards are fine."""
    numbered = enumerate((line.strip().upper() for line in re.split(r"\r\n?|\n", text)), 1)
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
    if not lines:
        raise ValueError("there is no deal in it")
    size = 1 + len(SEATS)
    return [_deal(lines[start : start + size]) for start in range(0, len(lines), size)]


def _deal(lines: Sequence[tuple[int, str]]) -> Deal:
    first, text = lines[0]
    if not (head := _HEAD.fullmatch(text)):
        raise ValueError(
            f"line {first}: expected a type and a leader such as 2N, not '{text[:40]}'"
        )
    hands: dict[str, list[str]] = {}
    dealt: dict[str, int] = {}
    for seat, (number, text) in zip(SEATS, lines[1:], strict=False):
        if _HEAD.fullmatch(text):
            break
        hands[seat] = _CARD_OR_ELSE.findall(text)
        for card in hands[seat]:
            if card not in DECK:
                raise ValueError(
                    f"line {number}: '{card}' is not a card; write cards as 2C, 10H, AS"
                )
            if card in dealt:
                raise ValueError(f"line {number}: {card} is already dealt in line {dealt[card]}")
            dealt[card] = number
        if len(hands[seat]) != TRICKS:
            raise ValueError(f"line {number}: {seat} has {len(hands[seat])} cards, not {TRICKS}")
    if len(hands) != len(SEATS):
        raise ValueError(f"line {first}: this deal has {len(hands)} hands, not {len(SEATS)}")
    return Deal(int(head[1]), head[2], hands)


@dataclass(frozen=True, slots=True)
class State:
    """A deal in progress, with every hand known."""

    deal: Deal
    tricks: tuple[Trick, ...] = ()
    table: tuple[str, ...] = ()

    @property
    def trick_number(self) -> int:
        return len(self.tricks) + 1

    @property
    def player(self) -> str:
        leader = self.tricks[-1].taker if self.tricks else self.deal.leader
        return rules.seat_after(leader, len(self.table))

    @property
    def is_over(self) -> bool:
        return len(self.tricks) == rules.TRICKS

    def hand(self, seat: str) -> list[str]:
        played = {*self.table, *(card for trick in self.tricks for card in trick.cards)}
        return [card for card in self.deal.hands[seat] if card not in played]

    def legal_moves(self) -> list[str]:
        return rules.playable(self.hand(self.player), self.table)

    def after(self, card: str) -> "State":
        if self.is_over:
            raise IllegalMove("the deal is over")
        rules.check(card, self.hand(self.player), self.table)
        table = (*self.table, card)
        if len(table) < len(rules.SEATS):
            return replace(self, table=table)
        # The leader sits one place after whoever plays last.
        taker = rules.seat_after(self.player, 1 + table.index(rules.highest(table)))
        return State(self.deal, (*self.tricks, Trick(table, taker)))

    def points(self) -> dict[str, int]:
        return rules.deal_points(self.deal.type, self.tricks)
