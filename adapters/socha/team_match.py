"""What the matches of Blokus and Piranhas share: two teams, and the words of today's server."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Generic, Protocol, TypeVar

from turnwire.codecs import Message

from ..game import Position
from .match import Fragment, Verdict
from .messages import classed, element

WIN_POINTS = Fragment("Siegpunkte", "SUM", True)


class ScoredPosition(Position, Protocol):
    @property
    def scores(self) -> Mapping[str, int]: ...


_P = TypeVar("_P", bound=ScoredPosition)


class TeamMatch(ABC, Generic[_P]):
    def __init__(self, position: _P, names: Mapping[str, str | None]) -> None:
        self._position = position
        self._names = names

    @property
    @abstractmethod
    def standing(self) -> Verdict: ...

    @property
    def to_move(self) -> str:
        return self._position.player

    @property
    def verdict(self) -> Verdict | None:
        return self.standing if self._position.is_over else None

    def welcome(self, seat: str) -> Message:
        return classed("data", "welcomeMessage", color=seat)

    def parts(self, seat: str) -> list[int]:
        return [self._position.scores[seat]]

    def player(self, seat: str) -> Message:
        return element("player", name=self._names.get(seat) or None, team=seat)

    def _verdict(self, winner: str | None, feat: str) -> Verdict:
        if winner is None:
            return Verdict(None, "Beide Spieler sind gleichauf")
        return Verdict(winner, f"{self._names.get(winner) or winner} {feat}")
