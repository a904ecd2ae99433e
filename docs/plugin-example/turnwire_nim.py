"""A whole game for turnwire. Try it with: turnwire play turnwire_nim.py --human"""

from dataclasses import dataclass, replace
from random import Random
from typing import Self

from turnwire.adapters import Rules


@dataclass(frozen=True)
class Nim(Rules):
    """Take 1 to 3 sticks in turn. Whoever takes the last one wins."""

    seats = ("ONE", "TWO")

    sticks: int
    player: str

    @classmethod
    def start(cls, random: Random) -> Self:
        return cls(sticks=random.randint(15, 21), player="ONE")

    @property
    def is_over(self) -> bool:
        return self.sticks == 0

    def legal_moves(self) -> list[int]:
        return [count for count in (1, 2, 3) if count <= self.sticks]

    def after(self, move: int) -> Self:
        other = "TWO" if self.player == "ONE" else "ONE"
        return replace(self, sticks=self.sticks - move, player=other)

    def scores(self) -> dict[str, int]:
        return {seat: 0 if seat == self.player else 1 for seat in self.seats}

    def __str__(self) -> str:
        return f"{'I ' * self.sticks}\n{self.sticks} left"
