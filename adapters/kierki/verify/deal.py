"""One deal, pieced together from the seats that were recorded."""

import functools
from collections.abc import Mapping, Sequence

from turnwire.engines import IllegalMove
from turnwire.engines.kierki import rules
from turnwire.engines.kierki.rules import SEATS

from ...playback import Disagreement
from ..messages import Deal, Taken


def _all_points(deal_type: int) -> int:
    tricks = [rules.DECK[start :: rules.TRICKS] for start in range(rules.TRICKS)]
    return sum(rules.trick_points(deal_type, n, cards) for n, cards in enumerate(tricks, 1))


DEAL_VALUES = {deal_type: _all_points(deal_type) for deal_type in rules.DEAL_TYPES}


@functools.cache
def _is_sum_of_deals(points: int) -> bool:
    values = set(DEAL_VALUES.values())
    # Beyond the largest value, the smaller ones combine to every number.
    return (
        points >= max(values)
        or points == 0
        or any(_is_sum_of_deals(points - value) for value in values if value <= points)
    )


class DealRecord:
    def __init__(self, deal: Deal, totals_before: Mapping[str, int] | None) -> None:
        self.type, self.leader = deal.type, deal.leader
        self.tricks: list[rules.Trick] = []
        self.totals: Mapping[str, int] | None = None
        self.is_scored = False
        self.next: DealRecord | None = None
        self._totals_before = totals_before
        self._hands: dict[str, Sequence[str]] = {}
        self._table: Sequence[str] = ()

    def is_dealt_as(self, seat: str, deal: Deal) -> bool:
        same_head = (deal.type, deal.leader) == (self.type, self.leader)
        return same_head and set(self._hands.get(seat, deal.cards)) == set(deal.cards)

    def was_played_from(self, seat: str, deal: Deal) -> bool:
        """Whether this is the hand, not seen so far, that the seat played its tricks from."""
        played = {self.card_of(seat, number) for number, _ in enumerate(self.tricks, 1)}
        is_new = seat not in self._hands and self.is_dealt_as(seat, deal)
        return is_new and bool(played) and played <= set(deal.cards)

    def dealt(self, seat: str, deal: Deal) -> None:
        if not self.is_dealt_as(seat, deal):
            raise Disagreement(
                f"this deal is of type {self.type}, led by {self.leader}, "
                f"and {seat} holds {' '.join(self._hands.get(seat, deal.cards))}"
            )
        self._hands[seat] = deal.cards
        cards = [card for hand in self._hands.values() for card in hand]
        if twice := next((card for card in cards if cards.count(card) > 1), None):
            raise Disagreement(f"{twice} is dealt twice")
        for number, trick in enumerate(self.tricks, 1):
            self._check_cards(number, trick.cards)

    def asked(self, seat: str, number: int, table: Sequence[str]) -> None:
        player = rules.seat_after(self._leader_of(number), len(table))
        if player != seat:
            raise Disagreement(f"{seat} is asked, but after these cards it is the turn of {player}")
        self._on_the_table(number, table)

    def taken(self, taken: Taken) -> bool:
        """Whether this trick is new."""
        self._on_the_table(taken.number, taken.cards)
        highest = rules.highest(taken.cards)
        taker = rules.seat_after(self._leader_of(taken.number), taken.cards.index(highest))
        if taken.taker != taker:
            raise Disagreement(f"{taker} takes this trick with {highest}, not {taken.taker}")
        if taken.number <= len(self.tricks):
            return False
        self.tricks.append(rules.Trick(taken.cards, taker))
        self._table = ()
        return True

    def card_of(self, seat: str, number: int) -> str:
        position = SEATS.index(seat) - SEATS.index(self._leader_of(number))
        return self.tricks[number - 1].cards[position % len(SEATS)]

    def fault_of(self, seat: str, card: str, number: int, table: Sequence[str]) -> str | None:
        """Why `seat` may not play `card` onto `table` in that trick, as far as we can know."""
        earlier = self.tricks[: number - 1]
        played = {*table, *(card for trick in earlier for card in trick.cards)}
        if card in played:
            return "it has been played before"
        if seat in self._hands:
            try:
                rules.check(card, [c for c in self._hands[seat] if c not in played], table)
            except IllegalMove:
                return "it must follow suit" if card in self._hands[seat] else "it does not hold it"
        for other, hand in self._hands.items():
            if other != seat and card in hand:
                return f"that card is dealt to {other}"
        for before, trick in enumerate(earlier, 1):
            own = self.card_of(seat, before)
            if rules.suit(trick.cards[0]) == rules.suit(card) != rules.suit(own):
                return f"it did not follow that suit in trick {before}"
        return None

    def points(self, tricks_seen: int) -> dict[str, int]:
        """Of a deal that the server calls over. It may, once all its points are taken."""
        points = rules.deal_points(self.type, self.tricks[:tricks_seen])
        if sum(points.values()) != DEAL_VALUES[self.type]:
            raise Disagreement(f"the deal is not over: points are left after trick {tricks_seen}")
        return points

    def totalled(self, totals: Mapping[str, int], tricks_seen: int) -> bool:
        """False if they include deals that were not recorded, and so can only be plausible."""
        points = self.points(tricks_seen)
        before = self._totals_before
        if self.totals:
            expected = self.totals
        elif before is None and _could_be_earlier([totals[s] - points[s] for s in SEATS]):
            self.totals = totals
            return totals == points
        else:
            expected = {seat: points[seat] + (before[seat] if before else 0) for seat in SEATS}
        if totals != expected:
            raise Disagreement(f"the totals are {spell_points(expected)}")
        self.totals = totals
        return True

    def _leader_of(self, number: int) -> str:
        return self.tricks[number - 2].taker if number > 1 else self.leader

    def _on_the_table(self, number: int, cards: Sequence[str]) -> None:
        is_past = number <= len(self.tricks)
        known = self.tricks[number - 1].cards if is_past else self._table
        if any(ours != theirs for ours, theirs in zip(known, cards, strict=False)):
            raise Disagreement(f"trick {number} was shown before as {' '.join(known)}")
        if len(cards) > len(known):
            if self.is_scored:
                raise Disagreement("the deal is already scored")
            self._check_cards(number, cards)
            self._table = cards

    def _check_cards(self, number: int, cards: Sequence[str]) -> None:
        for position, card in enumerate(cards):
            seat = rules.seat_after(self._leader_of(number), position)
            if fault := self.fault_of(seat, card, number, cards[:position]):
                raise Disagreement(f"{seat} may not play {card} in trick {number}: {fault}")


def _could_be_earlier(points: Sequence[int]) -> bool:
    return min(points) >= 0 and _is_sum_of_deals(sum(points))


def spell_points(points: Mapping[str, int]) -> str:
    return ", ".join(f"{seat} {points[seat]}" for seat in SEATS)
