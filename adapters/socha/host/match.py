"""`Match`, one season's game behind the server's messages, and the result in which it ends."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, NamedTuple, Self

from turnwire.codecs import Message

from ..messages import classed, element, text_element
from ..seat.season import P
from .dialects import Dialect, Ending, Forfeit, Standing


class Verdict(NamedTuple):
    winner: str | None
    reason: str


class Match(ABC, Generic[P]):
    """One game in progress, in the server's elements. The defaults are those of today's server."""

    def __init__(self, position: P, names: Mapping[str, str | None]) -> None:
        self._position = position
        self._names = names
        self._last_move: Message | None = None

    def has_position_of(self, other: "Match[Any]") -> bool:
        return bool(self._position == other._position)

    @property
    def to_move(self) -> str:
        return self._position.player

    @property
    def verdict(self) -> Verdict | None:
        """None while the game goes on."""
        return self.standing if self._position.is_over else None

    @property
    @abstractmethod
    def standing(self) -> Verdict:
        """The verdict if the game ended now, as it does when it is cancelled."""

    @abstractmethod
    def state(self) -> Message: ...

    @abstractmethod
    def play(self, move: Message) -> None:
        """Raises MalformedMove or IllegalMove, and then changes nothing."""

    def resumed(self, state: Message) -> Self:
        """Takes over the last move from the recorded `state` that the position was read from."""
        self._last_move = state.first("lastMove") if self._position.turn else None
        return self

    def take_chance(self, state: Message) -> None:
        """Makes the last move turn out as the `state` after it shows. Raises ValueError."""

    def welcome(self, seat: str) -> Message:
        return classed("data", "welcomeMessage", color=seat)

    def parts(self, seat: str) -> Sequence[int]:
        """The score's parts after the first, which is the win points."""
        return [self._position.scores[seat]]

    def player(self, seat: str) -> Message:
        return element("player", name=self._names.get(seat) or None, team=seat)

    def _verdict(self, winner: str | None, achievement: str) -> Verdict:
        if winner is None:
            return Verdict(None, "Beide Spieler sind gleichauf")
        return Verdict(winner, f"{self._names.get(winner) or winner} {achievement}")


class Fragment(NamedTuple):
    name: str
    aggregation: str
    relevant_for_ranking: bool


WIN_POINTS = Fragment("Siegpunkte", "SUM", True)


@dataclass(frozen=True)
class Rules:
    """What the host and the referee need to know about one season's game."""

    game_type: str
    dialect: Dialect
    seats: tuple[str, str]
    fragments: Sequence[Fragment]
    new_match: Callable[[Random, Mapping[str, str | None]], Match[Any]]
    """Takes the source of chance, and each seat's display name."""

    match_at: Callable[[str, Random, Mapping[str, str | None]], Match[Any]]
    """The same from a starting position, as `HostOptions` holds it. Raises ValueError."""

    recognises: Callable[[Message], bool]
    """Whether a `state` element is of this game."""

    resume: Callable[[Message], Match[Any]]
    """The game at a recorded `state`, names and last move included. Raises ValueError."""

    check_start: Callable[[Message], None]
    """Raises ValueError, with the rule, unless chance could have given this first `state`."""

    as_sent: Callable[[Message], Message] = lambda state: state
    """A `state` of a replay that the server has saved, as the server had sent it."""


def ending_of(
    rules: Rules, match: Match[Any], winner: str | None, reason: str, forfeit: Forfeit | None
) -> Ending:
    standings = [
        Standing(seat, match.player(seat), [_win_points(seat, winner), *match.parts(seat)])
        for seat in rules.seats
    ]
    return Ending(standings, winner, reason, forfeit)


def write_result(rules: Rules, ending: Ending) -> Message:
    fragments = (
        element(
            "fragment",
            text_element("aggregation", fragment.aggregation),
            text_element("relevantForRanking", fragment.relevant_for_ranking),
            name=fragment.name,
        )
        for fragment in rules.fragments
    )
    definition = element("definition", *fragments)
    return classed("data", "result", definition, *rules.dialect.result(ending))


def summary(ending: Ending) -> str:
    if forfeit := ending.forfeit:
        verdict = f"{ending.winner} wins" if ending.winner else "nobody wins"
        return f"{verdict}; {forfeit.seat} forfeits ({forfeit.cause}): {forfeit.detail}"
    points = ", ".join(f"{seat} {parts[-1]}" for seat, _, parts in ending.standings)
    return f"{ending.winner} wins; {points}" if ending.winner else f"a draw; {points}"


def _win_points(seat: str, winner: str | None) -> int:
    return 1 if winner is None else 2 if seat == winner else 0
