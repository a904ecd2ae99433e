"""Which five cards count, what they are called, and which hand is better."""

from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import combinations
from typing import NamedTuple

from .cards import DECK, rank

# phevaluator numbers the 7,462 different hands from the best down. These are the last of each kind.
_KINDS = (
    (10, "straightFlush"),
    (166, "pokerHand"),
    (322, "house"),
    (1599, "flush"),
    (1609, "straight"),
    (2467, "tripHand"),
    (3325, "twoPairHand"),
    (6185, "pairHand"),
    (7462, "highestCard"),
)
_CARD_NUMBERS = {card: number for number, card in enumerate(DECK)}
_ACE_TO_FIVE = [14, 5, 4, 3, 2]


class Ranked(NamedTuple):
    place: int
    """Lower is better. It is 0 for hole cards alone, which are never compared."""

    cards: list[str]
    """The made cards, then the kickers, each descending."""

    name: str


def missing_library() -> str | None:
    """What to tell the user if `best_hand` cannot work."""
    if find_spec("phevaluator"):
        return None
    return 'poker needs phevaluator to rank hands. Install it with: pip install "turnwire[poker]"'


def best_hand(cards: Sequence[str]) -> Ranked:
    """Of two cards, or five to seven. Among equals, the card given first counts and comes first."""
    from phevaluator.evaluator import evaluate_cards  # type: ignore[import-untyped,unused-ignore]

    if len(cards) == 2:
        is_pair = rank(cards[0]) == rank(cards[1])
        return Ranked(0, _in_order(cards), "pairHand" if is_pair else "highestCard")

    def place_of(some: Sequence[str]) -> int:
        return int(evaluate_cards(*(_CARD_NUMBERS[card] for card in some)))

    place = place_of(cards)
    five = next(five for five in combinations(cards, 5) if place_of(five) == place)
    return Ranked(place, _in_order(five), next(name for last, name in _KINDS if place <= last))


def _in_order(cards: Sequence[str]) -> list[str]:
    copies = Counter(map(rank, cards))
    ordered = sorted(cards, key=lambda card: (-copies[rank(card)], -rank(card)))
    return ordered[1:] + ordered[:1] if list(map(rank, ordered)) == _ACE_TO_FIVE else ordered
