"""Jaipur's messages. Each record in a STATE is also a line of the bot's GameState."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from turnwire.codecs import Catalogue, Message
from turnwire.engines.jaipur.rules import HAND_LIMIT, MARKET_SIZE, MOST_ROUNDS

from .. import conversation

T = TypeVar("T")

SeatName = Literal["A", "B"]
Good = Literal["d", "g", "s", "p", "h", "l"]
Card = Literal["d", "g", "s", "p", "h", "l", "c"]
Cause = Literal["REGULAR", "RULE_VIOLATION", "LEFT", "SOFT_TIMEOUT"]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
FewCards = Annotated[int, Meta(ge=0, le=55)]


class Record(Struct, rename="camel"):
    pass


class Join(Record):
    seat: SeatName | UnsetType = UNSET


class Welcome(Record):
    game_id: int
    seat: SeatName
    time_limit: Annotated[int, Meta(ge=0, le=10**12)] | UnsetType = UNSET


class MoveFields(Record):
    """`take` alone, `sell` with `count`, or `give` with `take`."""

    give: list[Card] | UnsetType = UNSET
    take: list[Card] | UnsetType = UNSET
    sell: Good | UnsetType = UNSET
    count: FewCards | UnsetType = UNSET


class Current(Record):
    turn: Count
    player: SeatName


class Round(Record):
    number: Count
    turn: Count
    turn_limit: Count
    rules: Literal["published", "emulator"]


class Table(Record):
    market: Annotated[list[Card], Meta(max_length=MARKET_SIZE)]
    deck: FewCards
    sold: list[Good]


class Hand(Record):
    seat: SeatName
    cards: Annotated[list[Good], Meta(max_length=HAND_LIMIT)]


class Player(Record):
    seat: SeatName
    seals: Count
    cards: FewCards
    seen: list[Good]
    herd: FewCards
    points: Count
    goods_tokens: Count
    goods_points: Count
    bonus_sizes: list[Count]
    bonuses: list[Count] | UnsetType = UNSET


class Tokens(Record):
    good: Good
    values: list[Count]


class Bonus(Record):
    size: Count
    left: Count


class Last(MoveFields, kw_only=True):
    seat: SeatName
    camels: FewCards | UnsetType = UNSET
    drawn: list[Card] | UnsetType = UNSET
    tokens: list[Count] | UnsetType = UNSET
    bonus_size: Count | UnsetType = UNSET


class Ended(Record):
    round: Count
    ending: Literal["tokens", "deck", "turns"]
    winner: SeatName | UnsetType = UNSET


class Earned(Record):
    round: Count
    seat: SeatName
    points: Count
    goods_tokens: Count
    goods_points: Count
    bonuses: list[Count]
    camel_points: Count


class Position(Record, omit_defaults=True):
    current: Current
    round: Round
    table: Table
    hand: Hand
    players: Annotated[list[Player], Meta(min_length=2, max_length=2)]
    tokens: Annotated[list[Tokens], Meta(min_length=6, max_length=6)]
    bonuses: Annotated[list[Bonus], Meta(min_length=3, max_length=3)]
    last: Last | UnsetType = UNSET
    ended: Annotated[list[Ended], Meta(max_length=MOST_ROUNDS)] = []
    earned: list[Earned] = []


class Error(Record):
    message: str
    rule: str | UnsetType = UNSET


class Score(Record):
    seat: SeatName
    cause: Cause
    seals: Count
    points: Count


class Result(Record):
    scores: Annotated[list[Score], Meta(min_length=2, max_length=2)]
    reason: str
    winner: SeatName | UnsetType = UNSET


TYPES: dict[str, type[Struct] | None] = {
    "JOIN": Join,
    "MOVE": MoveFields,
    "WELCOME": Welcome,
    "STATE": Position,
    "MOVE_REQUEST": None,
    "REFUSED": Error,
    "ERROR": Error,
    "RESULT": Result,
}
CATALOGUE = Catalogue(TYPES, native_format="json")

STATE_LINES: dict[str, tuple[str, type[Struct]]] = {
    "current": ("CURRENT", Current),
    "round": ("ROUND", Round),
    "table": ("TABLE", Table),
    "hand": ("HAND", Hand),
    "players": ("PLAYER", Player),
    "tokens": ("TOKENS", Tokens),
    "bonuses": ("BONUS", Bonus),
    "last": ("LAST", Last),
    "ended": ("ENDED", Ended),
    "earned": ("EARNED", Earned),
}
"""For each field of a STATE, the line that its records become."""

LINES = conversation.catalogue({**dict(STATE_LINES.values()), "MOVE": MoveFields})


def read(message: Message, record: type[T]) -> T:
    """Raises ValueError, which names the field."""
    return msgspec.convert(message.data, record)


def write(type: str, record: Record) -> Message:
    return Message(type, msgspec.to_builtins(record))
