"""The players and spectators of a Gomoku room, and the limits on what they may ask for."""

from collections.abc import Callable
from dataclasses import dataclass

from turnwire.engines.gomoku import Color

from .history import Identity

MOST_RETURNS = 2
_MOST_IN_A_PERIOD = 200
_PERIOD = 10


class RequestError(Exception):
    """Becomes an ERROR with this text. Nothing has changed when it is raised."""


@dataclass(eq=False)
class Member:
    name: str
    connection: int | None
    """None while a player who dropped may still come back."""

    peer: str
    color: Color | None = None
    """None for a spectator."""

    is_ready: bool = False
    wants_rematch: bool = False
    returns_left: int = MOST_RETURNS
    """In this game."""

    dropped_at: float = 0.0

    @property
    def role(self) -> str:
        return "player" if self.color else "spectator"

    @property
    def identity(self) -> Identity:
        return self.name, self.peer

    def playing_color(self) -> Color:
        if not self.color:
            raise RequestError("You are not a player in this game")
        return self.color


class RateLimit:
    """Keeps chat and arriving spectators from slowing the game in a room."""

    def __init__(self, what: str, now: Callable[[], float]) -> None:
        self._what = what
        self._now = now
        self._period = self._used = 0

    def take(self, count: int = 1) -> None:
        if self._period != (period := int(self._now() // _PERIOD)):
            self._period, self._used = period, 0
        if self._used + count > _MOST_IN_A_PERIOD:
            limit = f"{_MOST_IN_A_PERIOD} {self._what} in {_PERIOD} s"
            raise RequestError(f"This room is at its limit of {limit}")
        self._used += count
