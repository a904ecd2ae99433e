"""The lines of the bot's conversation that are the same in every game."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, defstruct

from turnwire.codecs import Catalogue, Message

from .ending import Ending, InEnglish
from .seat import Finish, SeatAction, TellBot

__all__ = ["BEGIN_GAME", "catalogue", "finish", "goodbye", "line", "welcome"]

BEGIN_GAME = Message("BEGIN", {"name": "Game"})
END_GAME = Message("END", {"name": "Game"})
MOVE_REQUEST = Message("MOVE_REQUEST")

FROM_BOT = Catalogue({"MOVE": None}, relaxed=True)
"""A move's fields stay as the bot wrote them, because only the seat knows the game."""


class Error(Struct):
    message: str


def catalogue(game_lines: Mapping[str, type[Struct]]) -> Catalogue:
    common: dict[str, type[Struct] | None] = {
        "WELCOME": line_fields(game=str, seat=str | None, timeLimit=int | None),
        "CURRENT": line_fields(turn=int | None, player=str | None),
        "MOVE_REQUEST": None,
        "FRAGMENT": line_fields(name=str, aggregation=str, relevantForRanking=bool),
        "SCORE": line_fields(cause=str, parts=list[float], seat=str),
        "WINNER": line_fields(seat=str),
        "OUTCOME": line_fields(result=str, reason=str),
        "ERROR": Error,
    }
    blocks = ("Board", "GameState", "LegalMoves", "Result")
    return Catalogue({**common, **game_lines}, blocks=blocks, relaxed=True)


def line_fields(**types: Any) -> type[Struct]:
    """The type of each field of a line, for `catalogue`."""
    return defstruct("Line", list(types.items()))


def welcome(game: str, seat: str | None, move_time: float | None) -> Message:
    limit = None if move_time is None else round(move_time * 1000)
    return line("WELCOME", game=game, seat=seat, timeLimit=limit)


def error(text: str) -> Message:
    return Message("ERROR", {"message": text})


def goodbye(problem: str | None) -> list[SeatAction]:
    return [*([TellBot(error(problem))] if problem else []), TellBot(END_GAME)]


def finish(
    seat: str,
    best: Sequence[str],
    reason: str,
    fragments: Sequence[str],
    parts: Mapping[str, Sequence[float]],
    causes: Mapping[str, str] | None = None,
    *,
    is_shared_win: bool = False,
) -> list[SeatAction]:
    """The result where the server has no form of its own.

    Several `best` seats share a draw, unless `is_shared_win`.
    """
    is_win = is_shared_win or len(best) == 1
    lines = [
        line("FRAGMENT", name=name, aggregation="SUM", relevantForRanking=True)
        for name in ("Win points", *fragments)
    ]
    for other, rest in parts.items():
        win_points = 0 if other not in best else 2 if is_win else 1
        cause = (causes or {}).get(other, "REGULAR")
        lines.append(line("SCORE", cause=cause, parts=[win_points, *rest], seat=other))
    if len(best) == 1:
        lines.append(line("WINNER", seat=best[0]))
    outcome = "loss" if seat not in best else "win" if is_win else "draw"
    lines.append(line("OUTCOME", result=outcome, reason=reason))
    return report(Message("Result", {}, tuple(lines)), seat)


def report(
    result: Message, seat: str | None, in_english: InEnglish = lambda result: result
) -> list[SeatAction]:
    """Ends the game with this Result block."""
    ending = Ending(seat)
    ending.hear(result, in_english)
    return [TellBot(result), Finish(ending.log_line())]


def line(type: str, /, **fields: object) -> Message:
    """Leaves out what is not known: some clients cannot read an empty value."""
    return Message(type, {key: value for key, value in fields.items() if value not in (None, "")})
