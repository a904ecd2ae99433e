"""What one seat may know."""

from dataclasses import dataclass
from typing import Any

from . import moves
from .errors import GameOver
from .moves import Move
from .rules import (
    ALL_CARDS,
    CAMEL,
    GOODS,
    PUBLISHED,
    SEATS,
    RoundResult,
    Rules,
    leader,
    tokens_left,
    without,
)


@dataclass(frozen=True, slots=True)
class Played:
    """A move, and what both players saw come of it."""

    seat: str
    move: Move
    camels: int = 0
    """How many were taken."""

    drawn: str = ""
    """The cards that refilled the market."""

    tokens: tuple[int, ...] = ()
    bonus_size: int | None = None


@dataclass(frozen=True, slots=True)
class Stall:
    """A trader as a seat sees them."""

    cards: int
    seen: str
    herd: int
    goods_tokens: int
    goods_points: int
    bonus_sizes: tuple[int, ...]
    bonuses: tuple[int, ...] | None
    """None while the values are secret."""

    seals: int

    @property
    def points(self) -> int:
        """Without secret bonuses and the camel token."""
        return self.goods_points + sum(self.bonuses or ())


@dataclass(frozen=True, slots=True, kw_only=True)
class Public:
    """The part of a position that both players see. `State` and `View` add to it."""

    market: str
    sold: str = ""
    player: str = SEATS[0]
    rules: Rules = PUBLISHED
    turn: int = 0
    round: int = 1
    round_turn: int = 0
    last: Played | None = None
    results: tuple[RoundResult, ...] = ()

    @property
    def is_over(self) -> bool:
        return bool(self.results) and self.results[-1].number == self.round


def public_fields(position: Public) -> dict[str, Any]:
    return {name: getattr(position, name) for name in Public.__dataclass_fields__}


@dataclass(frozen=True, slots=True, kw_only=True)
class View(Public):
    """A position as one seat knows it, with counts in place of what is hidden."""

    seat: str
    hand: str
    stalls: tuple[Stall, ...]
    deck_size: int
    bonuses_left: tuple[int, ...]

    @property
    def winner(self) -> str | None:
        """None until the game is over, and in a draw."""
        return leader(*((stall.seals,) for stall in self.stalls)) if self.is_over else None

    @property
    def tokens(self) -> dict[str, tuple[int, ...]]:
        """The goods tokens that are left, top first."""
        return {good: tokens_left(good, self.sold) for good in GOODS}

    @property
    def unseen(self) -> str:
        """The cards in the deck, and those of the other hand that were never on show."""
        other = self.stalls[1 - SEATS.index(self.seat)]
        herds = CAMEL * sum(stall.herd for stall in self.stalls)
        return without(ALL_CARDS, self.market + self.sold + self.hand + other.seen + herds)

    def stall(self, seat: str) -> Stall:
        return self.stalls[SEATS.index(seat)]

    def legal_moves(self) -> list[Move]:
        """Empty unless this seat is to move."""
        if self.is_over or self.player != self.seat:
            return []
        return moves.legal_moves(self.rules, self.market, self.hand, self.stall(self.seat).herd)

    def check_move(self, move: Move) -> None:
        """Raises the Refusal that this seat would get for the move in its turn."""
        if self.is_over:
            raise GameOver("the game is over")
        moves.check_move(self.rules, self.market, self.hand, self.stall(self.seat).herd, move)
