"""A card is a rank from 2 to 14 and a suit, as in `10H` and `14S`."""

from random import Random
from typing import NamedTuple

DECK = tuple(f"{rank}{suit}" for rank in range(2, 15) for suit in "CDHS")
BOARD_SIZES = (0, 3, 4, 5)
"""In each round of betting."""

MOST_PLAYERS = (len(DECK) - BOARD_SIZES[-1]) // 2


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
