"""The lines of the bot's conversation that are the same in every game."""

from collections.abc import Mapping

from msgspec import Struct

from turnwire.codecs import Catalogue, Message

BEGIN_GAME = Message("BEGIN", {"name": "Game"})
END_GAME = Message("END", {"name": "Game"})
MOVE_REQUEST = Message("MOVE_REQUEST")

FROM_BOT = Catalogue({"MOVE": None}, relaxed=True)
"""A move's fields stay as the bot wrote them, because only the seat knows the game."""


class Welcome(Struct, rename="camel"):
    game: str
    seat: str | None = None
    time_limit: int | None = None


class Current(Struct):
    turn: int | None = None
    player: str | None = None


class Fragment(Struct, rename="camel"):
    name: str
    aggregation: str
    relevant_for_ranking: bool


class Score(Struct):
    cause: str
    parts: list[float]
    seat: str


class Winner(Struct):
    seat: str


class Outcome(Struct):
    result: str
    reason: str


class Error(Struct):
    message: str


def catalogue(game_lines: Mapping[str, type[Struct]]) -> Catalogue:
    common: dict[str, type[Struct] | None] = {
        "WELCOME": Welcome,
        "CURRENT": Current,
        "MOVE_REQUEST": None,
        "FRAGMENT": Fragment,
        "SCORE": Score,
        "WINNER": Winner,
        "OUTCOME": Outcome,
        "ERROR": Error,
    }
    blocks = ("Board", "GameState", "LegalMoves", "Result")
    return Catalogue({**common, **game_lines}, blocks=blocks, relaxed=True)


def welcome(game: str, seat: str | None, move_time: float | None) -> Message:
    limit = None if move_time is None else round(move_time * 1000)
    return line("WELCOME", game=game, seat=seat, timeLimit=limit)


def error(text: str) -> Message:
    return Message("ERROR", {"message": text})


def line(type: str, /, **fields: object) -> Message:
    """Leaves out what is not known: some clients cannot read an empty value."""
    return Message(type, {key: value for key, value in fields.items() if value not in (None, "")})
