"""The cards and tokens, the two sets of rules, and the scoring of a round."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

SEATS = ("A", "B")
GOODS = "dgsphl"
PRECIOUS = "dgs"
CAMEL = "c"
NAMES = {
    "d": "diamond",
    "g": "gold",
    "s": "silver",
    "p": "spice",
    "h": "cloth",
    "l": "leather",
    "c": "camel",
}
ALL_CARDS = "d" * 6 + "g" * 6 + "s" * 6 + "p" * 8 + "h" * 8 + "l" * 10 + "c" * 11
GOODS_TOKENS = {
    "d": (7, 7, 5, 5, 5),
    "g": (6, 6, 5, 5, 5),
    "s": (5, 5, 5, 5, 5),
    "p": (5, 3, 3, 2, 2, 1, 1),
    "h": (5, 3, 3, 2, 2, 1, 1),
    "l": (4, 3, 2, 1, 1, 1, 1, 1, 1),
}
BONUS_SIZES = (3, 4, 5)
"""A bonus pile goes by the size of the sale that earns from it."""

CAMEL_TOKEN = 5
MARKET_SIZE = 5
FIRST_MARKET_CAMELS = 3
FIRST_CARDS = 5
HAND_LIMIT = 7
EMPTY_PILES_TO_END = 3
SEALS_TO_WIN = 2
HIGHEST_TURN_LIMIT = 10_000
MOST_ROUNDS = 10
"""A round that is tied in every way gives no seal, so a game needs an end of its own."""


@dataclass(frozen=True, slots=True)
class Rules:
    name: str = "published"
    turn_limit: int = 500
    """The moves, of both players together, after which a round is scored as it stands."""

    bonus_piles: tuple[tuple[int, ...], ...] = (
        (1, 1, 2, 2, 2, 3, 3),
        (4, 4, 5, 5, 6, 6),
        (8, 8, 9, 10, 10),
    )
    least_precious_sale: int = 2
    free_exchange: bool = False
    """An exchange may be of one card or none, and may give and take the same good."""

    open_bonuses: bool = False
    ender_starts: bool = False
    """Whoever ended a round starts the next, not its loser."""

    emulator_shuffle: bool = False
    """A seed gives the emulator's deal and its choice of who starts."""

    def least_sale(self, good: str) -> int:
        return self.least_precious_sale if good in PRECIOUS else 1

    def bonus_size(self, value: int) -> int:
        """Which pile a bonus token of this value is from; 0 if from none."""
        piles = zip(BONUS_SIZES, self.bonus_piles, strict=True)
        return next((size for size, pile in piles if value in pile), 0)


PUBLISHED = Rules()
EMULATOR = Rules(
    name="emulator",
    bonus_piles=((1, 1, 2, 2, 3, 3), (4, 4, 5, 5, 6, 6), (7, 7, 8, 8, 9, 9)),
    least_precious_sale=1,
    free_exchange=True,
    open_bonuses=True,
    ender_starts=True,
    emulator_shuffle=True,
)
RULES = {rules.name: rules for rules in (PUBLISHED, EMULATOR)}


def opponent(seat: str) -> str:
    return SEATS[1 - SEATS.index(seat)]


def in_order(cards: Iterable[str]) -> str:
    """From diamonds down to camels."""
    return "".join(sorted(cards, key=(GOODS + CAMEL).find))


def without(cards: str, removed: str) -> str:
    """Cards that are not there to remove are passed over."""
    for card in removed:
        cards = cards.replace(card, "", 1)
    return cards


def tokens_left(good: str, sold: str) -> tuple[int, ...]:
    return GOODS_TOKENS[good][sold.count(good) :]


def rules_of(name: str | None, turn_limit: int | None) -> Rules:
    rules = RULES[name or PUBLISHED.name]
    return replace(rules, turn_limit=turn_limit or rules.turn_limit)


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
