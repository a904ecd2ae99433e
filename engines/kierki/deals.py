"""Deals: from a deal file, or shuffled."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from .rules import DEAL_TYPES, DECK, SEATS, TRICKS, seat_after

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
                raise ValueError(f"line {number}: '{card}' is no card; write them as 2C, 10H, AS")
            if card in dealt:
                raise ValueError(f"line {number}: {card} is already dealt in line {dealt[card]}")
            dealt[card] = number
        if len(hands[seat]) != TRICKS:
            raise ValueError(f"line {number}: {seat} has {len(hands[seat])} cards, not {TRICKS}")
    if len(hands) != len(SEATS):
        raise ValueError(f"line {first}: this deal has {len(hands)} hands, not {len(SEATS)}")
    return Deal(int(head[1]), head[2], hands)
