"""Keeps what visitors say from drowning the game in their room."""

from collections.abc import Callable

from .members import Refusal

_MOST = 200
_SECONDS = 10


class Ration:
    def __init__(self, what: str, now: Callable[[], float]) -> None:
        self._what = what
        self._now = now
        self._period = self._used = 0

    def take(self, count: int = 1) -> None:
        if self._period != (period := int(self._now() // _SECONDS)):
            self._period, self._used = period, 0
        if self._used + count > _MOST:
            raise Refusal(f"This room is at its limit of {_MOST} {self._what} in {_SECONDS} s")
        self._used += count
