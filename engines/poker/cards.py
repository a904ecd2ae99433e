"""Cards, dealing and the ranking of hands. A card is a rank from 2 to 14 and a suit: `14S`."""

from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

DECK = tuple(f"{rank}{suit}" for rank in range(2, 15) for suit in "CDHS")
BOARD_SIZES = (0, 3, 4, 5)
"""In each round of betting."""

MOST_PLAYERS = (len(DECK) - BOARD_SIZES[-1]) // 2
_BEST_FIRST = (
    "straightFlush",
    "pokerHand",
    "house",
    "flush",
    "straight",
    "tripHand",
    "twoPairHand",
    "pairHand",
    "highestCard",
)
# By the size of the largest group of equal rank, and the number of different ranks.
_GROUPS = {(4, 2): "pokerHand", (3, 2): "house", (3, 3): "tripHand", (2, 3): "twoPairHand"}
_ACE_TO_FIVE = [14, 5, 4, 3, 2]


class Deal(NamedTuple):
    board: list[str]
    holes: list[list[str]]
    """For each seat of the tournament, also those that are out."""


def rank(card: str) -> int:
    return int(card[:-1])


def suit(card: str) -> str:
    return card[-1]


def deal(seed: int, hand_number: int) -> Deal:
    """A seat's cards depend neither on how earlier hands went nor on who else still plays."""
    deck = list(DECK)
    Random(f"{seed} {hand_number}").shuffle(deck)
    return Deal(deck[:5], [deck[5 + 2 * seat : 7 + 2 * seat] for seat in range(MOST_PLAYERS)])


class Ranked(NamedTuple):
    place: int
    """Lower is better; equal hands have the same."""

    cards: list[str]
    """The made cards, then the kickers, each descending."""

    name: str


def best_hand(cards: Sequence[str]) -> Ranked:
    """Of two cards, or five to seven. Among equals, the card given first counts and comes first."""
    choices = combinations(sorted(cards, key=rank, reverse=True), min(5, len(cards)))
    return min(map(_ranked, choices), key=lambda hand: hand.place)


def _ranked(descending: Sequence[str]) -> Ranked:
    ranks = [rank(card) for card in descending]
    cards = sorted(descending, key=lambda card: -ranks.count(rank(card)))
    most, different = ranks.count(rank(cards[0])), len(set(ranks))
    if ranks == _ACE_TO_FIVE:
        cards.append(cards.pop(0))
    is_straight = different == 5 and (ranks[0] - ranks[4] == 4 or ranks == _ACE_TO_FIVE)
    if different == 5 and len(set(map(suit, cards))) == 1:
        name = "straightFlush" if is_straight else "flush"
    elif is_straight:
        name = "straight"
    else:
        name = _GROUPS.get((most, different), "pairHand" if most == 2 else "highestCard")
    place = _BEST_FIRST.index(name)
    for card in cards:
        place = place * 15 + 14 - rank(card)
    return Ranked(place, cards, name)
