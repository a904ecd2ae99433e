"""Who has won a round."""

from dataclasses import dataclass
from typing import Literal

from .rules import SEATS

Ending = Literal["tokens", "deck", "turns"]
"""Three piles of goods tokens were empty, the deck ran short, or the turn limit was reached."""


@dataclass(frozen=True, slots=True)
class Score:
    goods_tokens: int
    goods_points: int
    bonuses: tuple[int, ...]
    camel_points: int

    @property
    def points(self) -> int:
        return self.goods_points + sum(self.bonuses) + self.camel_points


@dataclass(frozen=True, slots=True)
class RoundResult:
    number: int
    ending: Ending
    scores: tuple[Score, ...]
    """A's, then B's."""

    @property
    def winner(self) -> str | None:
        return leader(*((s.points, len(s.bonuses), s.goods_tokens) for s in self.scores))


def leader(a: tuple[int, ...], b: tuple[int, ...]) -> str | None:
    return None if a == b else SEATS[a < b]
