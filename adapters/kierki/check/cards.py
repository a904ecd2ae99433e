"""Which legal card the check plays."""

from collections.abc import Mapping, Sequence
from random import Random

from turnwire.engines.kierki import rules

Hands = Mapping[str, Sequence[str]]

# A deal may end once its points are taken, so they are kept back while there is more to try.
_CAREFUL_TRICKS = 4


def choose(deal_type: int, hands: Hands, seat: str, table: Sequence[str]) -> str:
    """Always the same card in the same position."""
    cards = rules.playable(hands[seat], table)
    Random("".join((*cards, *table))).shuffle(cards)
    if len(hands[seat]) <= rules.TRICKS - _CAREFUL_TRICKS:
        return cards[0]
    if table:
        return min(cards, key=lambda card: rules.card_points(deal_type, card))

    def as_lead(card: str) -> tuple[int, bool]:
        others = [hand for other, hand in hands.items() if other != seat and hand]
        forced = (
            min(rules.card_points(deal_type, c) for c in rules.playable(hand, [card]))
            for hand in others
        )
        can_fail_to_follow = any(off_suit(hand, [card]) for hand in others)
        return rules.card_points(deal_type, card) + sum(forced), not can_fail_to_follow

    return min(cards, key=as_lead)


def off_suit(hand: Sequence[str], table: Sequence[str]) -> list[str]:
    """The cards in hand that may not be played."""
    return [card for card in hand if card not in rules.playable(hand, table)]
