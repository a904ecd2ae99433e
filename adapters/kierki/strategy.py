"""The built-in kierki player, which tries to avoid points."""

from collections.abc import Sequence
from random import Random

from turnwire.codecs import Message
from turnwire.engines.kierki.rules import SEATS, card_points, highest, rank, suit, trick_points


def avoid_points(state: Message, moves: Sequence[Message], random: Random) -> Message:
    deal_type = next(state.each("DEAL")).data["type"]
    trick = next(state.each("TRICK")).data
    table: list[str] = trick["cards"]
    by_card = {move.data["card"]: move for move in moves}

    def danger(card: str) -> tuple[int, int]:
        return card_points(deal_type, card), rank(card)

    if not table:
        return by_card[min(by_card, key=danger)]
    losing = [c for c in by_card if suit(c) != suit(table[0]) or rank(c) < rank(highest(table))]
    if len(table) == len(SEATS) - 1:
        # Playing last, we know what the trick costs; a free one is the chance to shed a high card.
        free = [c for c in by_card if not trick_points(deal_type, trick["number"], [*table, c])]
        if free and not any(card_points(deal_type, card) for card in losing):
            return by_card[max(free, key=rank)]
        if not losing:
            return by_card[
                min(by_card, key=lambda card: (card_points(deal_type, card), -rank(card)))
            ]
    return by_card[max(losing, key=danger) if losing else min(by_card, key=danger)]
