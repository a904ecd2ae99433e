"""What a host needs to know about one season's game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, Protocol

from turnwire.codecs import Message

from .dialects import Dialect
from .xstream import MalformedMove as MalformedMove


class Verdict(NamedTuple):
    winner: str | None
    reason: str


class Match(Protocol):
    """One game in progress, in the server's own elements."""

    @property
    def to_move(self) -> str: ...

    @property
    def verdict(self) -> Verdict | None:
        """None while the game goes on."""

    @property
    def standing(self) -> Verdict:
        """The verdict if the game ended now, as it does when it is cancelled."""

    def welcome(self, seat: str) -> Message: ...

    def state(self) -> Message: ...

    def play(self, move: Message) -> None:
        """Raises MalformedMove or IllegalMove, and then changes nothing."""

    def parts(self, seat: str) -> Sequence[int]:
        """The score's parts after the first, which is the win points."""

    def player(self, seat: str) -> Message: ...


class Fragment(NamedTuple):
    name: str
    aggregation: str
    relevant_for_ranking: bool


def _no_chance(match: Match, state: Message) -> None:
    pass


@dataclass(frozen=True)
class Rules:
    game_type: str
    dialect: Dialect
    seats: tuple[str, str]
    fragments: Sequence[Fragment]
    new_match: Callable[[Random, Mapping[str, str | None]], Match]
    """Takes the source of chance, and each seat's display name."""

    recognises: Callable[[Message], bool]
    """Whether a `state` element is of this game."""

    resume: Callable[[Message], Match]
    """The game at a recorded `state`, names and last move included. Raises ValueError."""

    check_start: Callable[[Message], None]
    """Raises ValueError, with the rule, unless chance could have given this first `state`."""

    take_chance: Callable[[Any, Message], None] = _no_chance
    """Makes the last move of a Match turn out as the `state` after it shows. Raises ValueError."""
