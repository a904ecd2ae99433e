"""The messages of the protocol `rules`. Its Board and GameState blocks go to the bot unchanged."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from turnwire.codecs import Catalogue, Message
from turnwire.codecs.shapes import untyped

from .. import conversation

HIGHEST_MOVE_LIMIT = 100_000

Cause = Literal["REGULAR", "RULE_VIOLATION", "LEFT", "SOFT_TIMEOUT"]
Outcome = Literal["win", "draw", "loss"]
Count = Annotated[int, Meta(ge=0, le=10**15)]

_T = TypeVar("_T")


class Record(Struct, rename="camel"):
    pass


class Join(Record):
    seat: str | UnsetType = UNSET


class Welcome(Record):
    game: str
    game_id: Count
    seat: str
    move_limit: Annotated[int, Meta(ge=1, le=HIGHEST_MOVE_LIMIT)]
    time_limit: Count | UnsetType = UNSET
    from_position: bool | UnsetType = UNSET


class About(Record):
    seats: list[str]
    summary: str | UnsetType = UNSET


class Current(Record):
    turn: Count
    player: str | UnsetType = UNSET


class Text(Record):
    text: str


class Last(Record):
    seat: str
    name: str


class MoveRequest(Record):
    moves: Annotated[list[str], Meta(min_length=1)]


class Move(Record):
    name: str


class Score(Record):
    seat: str
    outcome: Outcome
    cause: Cause
    points: int | float


class Result(Record):
    """`seed` and `moves` let anybody who has the rules play the game again."""

    reason: str
    scores: Annotated[list[Score], Meta(min_length=1)]
    seed: Count
    moves: list[str]


class Error(Record):
    message: str


def read(message: Message, kind: type[_T]) -> _T:
    """Raises ValueError."""
    return msgspec.convert(message.data, kind)


_LINES: dict[str, type[Struct]] = {
    "GAME": About,
    "CURRENT": Current,
    "TEXT": Text,
    "LAST": Last,
    "MOVE": Move,
}
# A POSITION has the fields of somebody's class, so only their spelling can give their types.
_ANY_FIELDS = untyped(is_exact=True)

CATALOGUE = Catalogue(
    {
        "JOIN": Join,
        "WELCOME": Welcome,
        **_LINES,
        "POSITION": None,
        "MOVE_REQUEST": MoveRequest,
        "RESULT": Result,
        "ERROR": Error,
        "ABORT": Error,
    },
    blocks=("Board", "GameState"),
    native_format="json",
    untyped=_ANY_FIELDS,
)

_COMMON = conversation.catalogue(_LINES)
# Not relaxed, as it is in other games: a Python bot must get back exactly the position's values.
LINES = Catalogue(
    {**_COMMON.messages, "POSITION": None},
    blocks=_COMMON.blocks,
    markers=("Game",),
    untyped=_ANY_FIELDS,
)
