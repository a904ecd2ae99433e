"""Cards, tricks and points. A card is its name, such as `10H`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .. import IllegalMove

SEATS = ("N", "E", "S", "W")
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
DECK = tuple(rank + suit for suit in "CDHS" for rank in RANKS)
TRICKS = 13
DEAL_TYPES = range(1, 8)


class Trick(NamedTuple):
    cards: Sequence[str]
    taker: str


def suit(card: str) -> str:
    return card[-1]


def rank(card: str) -> int:
    return RANKS.index(card[:-1])


def seat_after(seat: str, steps: int) -> str:
    return SEATS[(SEATS.index(seat) + steps) % len(SEATS)]


def playable(hand: Sequence[str], table: Sequence[str]) -> list[str]:
    following = [card for card in hand if table and suit(card) == suit(table[0])]
    return following or list(hand)


def check(card: str, hand: Sequence[str], table: Sequence[str]) -> None:
    if card not in hand:
        raise IllegalMove(f"{card} is not in your hand")
    if card not in playable(hand, table):
        raise IllegalMove(f"{table[0]} was led, and you must follow suit")


def highest(table: Sequence[str]) -> str:
    """The card that takes the trick so far."""
    return max((card for card in table if suit(card) == suit(table[0])), key=rank)


def card_points(deal_type: int, card: str) -> int:
    by_type = {
        2: 1 if suit(card) == "H" else 0,
        3: 5 if card[0] == "Q" else 0,
        4: 2 if card[0] in "JK" else 0,
        5: 18 if card == "KH" else 0,
    }
    return sum(by_type.values()) if deal_type == 7 else by_type.get(deal_type, 0)


def trick_points(deal_type: int, number: int, cards: Iterable[str]) -> int:
    points = sum(card_points(deal_type, card) for card in cards)
    if deal_type in (1, 7):
        points += 1
    if deal_type in (6, 7) and number in (7, TRICKS):
        points += 10
    return points


def deal_points(deal_type: int, tricks: Iterable[Trick]) -> dict[str, int]:
    points = dict.fromkeys(SEATS, 0)
    for number, trick in enumerate(tricks, 1):
        points[trick.taker] += trick_points(deal_type, number, trick.cards)
    return points
