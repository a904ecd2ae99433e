"""Hints for beginners on why no move arrives: a missing newline or flush, or slowness."""

import math

from ..log import Say
from ..net.timers import Timers

_QUIET_AFTER_PART = 0.3
_LONGEST_TIME = 2.0

_NEWLINE = (
    "hint: the bot has sent the start of a line but no newline. "
    "A move counts only when it is complete: end it with \\n, then flush"
)
_FLUSH = (
    "hint: no move from the bot yet. If it has written one, it must end in a newline and be "
    "flushed: fflush(stdout) in C, std::endl in C++, flush() in Java, flush=True in Python"
)
_LATE = "the bot has used up its {:g} s for this move"


class Hints:
    """Logs each hint when it is due, at most once a game."""

    def __init__(
        self, timers: Timers, move_time: float | None, say: Say, writes_lines: bool = True
    ) -> None:
        """Only a bot that `writes_lines` itself can forget a newline or a flush."""
        self._move_time = move_time
        self._half_time = min(move_time or math.inf, _LONGEST_TIME) / 2
        self._say = say
        self._has_moved = False
        self._given: set[str] = set() if writes_lines else {_NEWLINE, _FLUSH}
        self._timers = timers
        self._late = _LATE.format(move_time or 0)

    def asked(self) -> None:
        if not self._has_moved:
            self._give_after(_FLUSH, self._half_time)
        if self._move_time:
            self._give_after(self._late, self._move_time)

    def input_paused(self, in_mid_line: bool) -> None:
        if in_mid_line:
            self._give_after(_NEWLINE, min(_QUIET_AFTER_PART, self._half_time))
            self._timers.stop(_FLUSH)
        else:
            self._timers.stop(_NEWLINE)

    def heard_move(self) -> None:
        """Even one that is late or bad shows that the bot's output arrives."""
        self._has_moved = True
        self._timers.stop(_FLUSH)

    def overtaken(self, in_mid_line: bool) -> None:
        """The gateway has moved for the bot, perhaps before a hint was due."""
        if in_mid_line or not self._has_moved:
            self._give(_NEWLINE if in_mid_line else _FLUSH)
        self._timers.stop(_NEWLINE, _FLUSH, self._late)

    def settled(self) -> None:
        """The bot has moved, or need not any more."""
        self._has_moved = True
        self._timers.stop(_NEWLINE, _FLUSH, self._late)

    def _give_after(self, hint: str, seconds: float) -> None:
        self._timers.set(hint, seconds, lambda: self._give(hint))

    def _give(self, hint: str) -> None:
        if hint not in self._given:
            self._given.add(hint)
            self._say(hint)
