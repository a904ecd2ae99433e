"""The turn clock of a Gomoku room."""

import math
from collections.abc import Callable, Hashable

from turnwire.codecs import Message

from ...host import Actions, HostOptions, SetTimer
from ..messages import message


class TurnClock:
    """Counts a turn down, and tells the room each second. Without a move time it never ticks."""

    def __init__(
        self, timer: Hashable, options: HostOptions, tell: Callable[[Message], Actions]
    ) -> None:
        self.time_left = 0.0
        self.turn_start: float | None = None
        """Unix time, as if the turn had had no pause. None while the clock stands."""

        self._timer = timer
        self._move_time = options.move_time or 0.0
        self._now = options.now
        self._tell = tell

    def start_turn(self) -> Actions:
        self.time_left = self._move_time
        yield from self.resume()

    def resume(self) -> Actions:
        self.turn_start = self._now() - (self._move_time - self.time_left)
        if self._move_time:
            yield from self._announce()

    def tick(self) -> Actions:
        self.time_left = max(0, self.time_left - 1)
        yield from self._announce()

    def stop(self) -> Actions:
        self.turn_start = None
        yield SetTimer(self._timer, None)

    def _announce(self) -> Actions:
        yield from self._tell(message("TIMER_UPDATE", remaining_time=math.ceil(self.time_left)))
        yield SetTimer(self._timer, min(1, self.time_left))
