"""What the 2011 server and today's do differently."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from turnwire.codecs import Message

from ..messages import classed, element, text_element

# The contest allows 2 s for a move, and stops waiting for it after 10 s.
HARD_LIMIT_FACTOR = 5

Cause = Literal["RULE_VIOLATION", "OUT_OF_TURN", "LEFT", "SOFT_TIMEOUT", "HARD_TIMEOUT"]

# As today's server puts it.
_REASONS: dict[Cause, str] = {
    "RULE_VIOLATION": "Regelverletzung von {name}: {detail}",
    "OUT_OF_TURN": "Missachtung des Spielablaufs von {name}: {detail}",
    "LEFT": "{name} hat das Spiel verlassen: {detail}",
    "SOFT_TIMEOUT": (
        "{name} hat fuer die Antwort auf die Zugaufforderung laenger als {limit:g} Sekunden "
        "gebraucht."
    ),
    "HARD_TIMEOUT": (
        "{name} hat innerhalb von {limit:g} Sekunden nach Aufforderung keinen Zug gesendet."
    ),
}


class Forfeit(NamedTuple):
    seat: str
    cause: Cause
    detail: str

    def in_words(self, name: str, move_time: float | None) -> str:
        return _REASONS[self.cause].format(name=name, detail=self.detail, limit=move_time)


class Standing(NamedTuple):
    seat: str
    player: Message
    parts: Sequence[int]
    """With the win points first."""


class Ending(NamedTuple):
    standings: Sequence[Standing]
    winner: str | None
    reason: str
    forfeit: Forfeit | None
    """With a forfeit and no winner, neither player was there."""


def _score(parts: Sequence[int], cause: str | None = None) -> Message:
    return element("score", *(text_element("part", part) for part in parts), cause=cause)


@dataclass(frozen=True)
class Dialect(ABC):
    """How one generation of the contest's server behaves."""

    move_request: str
    admin_password: str | None
    """None where anybody may prepare and observe, and nobody can log in."""

    explains_refusals: bool
    """Whether a failed request earns an `errorpacket`; otherwise the server hangs up."""

    drops_abruptly: bool
    """Whether a client that cannot be understood is dropped without `</protocol>`."""

    checks_every_game_type: bool
    """Otherwise a `join` takes any free seat, and its game type matters only for a new room."""

    reserves_every_slot: bool
    reserves_once: bool
    """Whether a player with a reservation forfeits by leaving even before the game."""

    holds_back_joined: bool
    """Whether a player with a reservation hears nothing until both are there."""

    punishes_out_of_turn: bool
    expels_offender: bool
    """Whether everybody hears of an illegal move, and the offender gets no result."""

    @abstractmethod
    def error(self, text: str, request: Message) -> Message:
        """`request` is the `room` message that held the move."""

    @abstractmethod
    def result(self, ending: Ending) -> list[Message]:
        """What follows the definition in a result."""


class _Dialect2011(Dialect):
    def error(self, text: str, request: Message) -> Message:
        original = Message("originalRequest", {"class": "room", **request.data}, request.lines)
        return classed("data", "error", original, message=text.replace("\n", "\\n"))

    def result(self, ending: Ending) -> list[Message]:
        elements = []
        for seat, _, parts in ending.standings:
            cause = ending.forfeit.cause if ending.forfeit and ending.forfeit.seat == seat else None
            elements.append(
                _score([0] * len(parts) if cause == "RULE_VIOLATION" else parts, cause or "REGULAR")
            )
        for seat, player, _ in ending.standings:
            if seat == ending.winner:
                elements.append(Message("winner", {"class": "sit:player", **player.data}))
        return elements


class _DialectToday(Dialect):
    def error(self, text: str, request: Message) -> Message:
        originals = (Message("originalMessage", move.data, move.lines) for move in request.lines)
        return classed("data", "error", *originals, message=text)

    def result(self, ending: Ending) -> list[Message]:
        is_regular = ending.forfeit is None
        entries = (
            element(
                "entry",
                player,
                _score(parts if is_regular or seat == ending.winner else [0] * len(parts)),
            )
            for seat, player, parts in ending.standings
        )
        winner = element("winner", team=ending.winner, regular=is_regular, reason=ending.reason)
        return [element("scores", *entries), winner]


DIALECT_2011: Dialect = _Dialect2011(
    move_request="sc.framework.plugins.protocol.MoveRequest",
    admin_password=None,
    explains_refusals=False,
    drops_abruptly=False,
    checks_every_game_type=True,
    reserves_every_slot=True,
    reserves_once=False,
    holds_back_joined=True,
    punishes_out_of_turn=False,
    expels_offender=True,
)
DIALECT_TODAY: Dialect = _DialectToday(
    move_request="moveRequest",
    admin_password="examplepassword",  # as the official server ships it
    explains_refusals=True,
    drops_abruptly=True,
    checks_every_game_type=False,
    reserves_every_slot=False,
    reserves_once=True,
    holds_back_joined=False,
    punishes_out_of_turn=True,
    expels_offender=False,
)
