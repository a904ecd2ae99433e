"""A server's result, in any season's form, as the bot's Result block."""

from collections.abc import Iterator
from typing import NamedTuple

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT

from ..conversation import line
from .messages import field, seat_in, text_of


class _Entry(NamedTuple):
    seat: str
    name: str | None
    score: Message

    @property
    def parts(self) -> list[str]:
        return [text_of(part) for part in self.score.each("part")]

    @property
    def win_points(self) -> float:
        try:
            return float(self.parts[0])
        except (IndexError, ValueError):
            return 0


def read_result(
    result: Message, seat: str | None, known_reason: str | None, any_seat: str | None = None
) -> Message:
    """`known_reason` is what the server said before; old servers put none in the result.

    `any_seat` tells an observer, who has no `seat`, what this season calls its seats.
    """
    entries = list(_entries(result, seat or any_seat))
    verdicts = list(result.each("winner"))
    winner = _winner(verdicts, entries)
    irregular = any(field(verdict, "regular") == "false" for verdict in verdicts)
    lines = [
        line("FRAGMENT", **{key: field(fragment, key) for key in _FRAGMENT_FIELDS})
        for definition in result.each("definition")
        for fragment in definition.each("fragment")
    ]
    causes = []
    for entry in entries:
        implied = "IRREGULAR" if irregular and entry.seat != winner else "REGULAR"
        causes.append(field(entry.score, "cause") or implied)
        lines.append(
            line("SCORE", cause=causes[-1], parts=entry.parts, seat=entry.seat, name=entry.name)
        )
    if winner:
        details = {k: v for verdict in verdicts[:1] for k, v in verdict.data.items() if k != TEXT}
        lines.append(Message("WINNER", {**details, "seat": winner}))
    reasons = [
        *(field(part, "reason") for part in (*verdicts, *(entry.score for entry in entries))),
        known_reason,
        *(cause for cause in causes if cause != "REGULAR"),
    ]
    outcome = "draw" if not winner else "win" if winner == seat else "loss" if seat else "unknown"
    lines.append(line("OUTCOME", result=outcome, reason=next(filter(None, reasons), "REGULAR")))
    return Message("Result", {}, tuple(lines))


_FRAGMENT_FIELDS = ("name", "aggregation", "relevantForRanking")


def _entries(result: Message, known_seat: str | None) -> Iterator[_Entry]:
    # Scores that name no seat come in the order of the seats.
    named = {known_seat, *map(seat_in, result.each("winner"))}
    seats = iter(("RED", "BLUE") if named & {"RED", "BLUE"} else ("ONE", "TWO"))
    for score in result.each("score"):
        yield _Entry(next(seats, "?"), None, score)
    for entry in (result.first("scores") or Message("scores")).each("entry"):
        player = entry.first("player") or Message("player")
        by_order = next(seats, "?")
        name = field(player, "name", "displayName")
        yield _Entry(seat_in(player) or by_order, name, entry.first("score") or Message("score"))


def _winner(verdicts: list[Message], entries: list[_Entry]) -> str | None:
    if len(verdicts) == 1 and (named := seat_in(verdicts[0])):
        return named
    # No winner, two of them, or one known only by name: the first part is always the win points.
    best = max((entry.win_points for entry in entries), default=0)
    leaders = [entry.seat for entry in entries if entry.win_points == best]
    return leaders[0] if len(leaders) == 1 else None
