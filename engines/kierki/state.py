"""A deal in progress."""

from dataclasses import dataclass, replace

from .. import IllegalMove
from . import rules
from .deals import Deal
from .rules import Trick


@dataclass(frozen=True, slots=True)
class State:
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
