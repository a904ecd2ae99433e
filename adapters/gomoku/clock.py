"""The clock of a Gomoku room, which tells everybody the time once a second."""

import math
from collections.abc import Callable, Hashable, Iterator

from turnwire.codecs import Message

from ..host import HostAction, HostOptions, SetTimer
from .messages import message

Actions = Iterator[HostAction]


class TurnClock:
    def __init__(
        self, key: Hashable, options: HostOptions, tell: Callable[[Message], Actions]
    ) -> None:
        self.turn_start: float | None = None
        self.time_left = 0.0
        self._key = key
        self._options = options
        self._tell = tell

    def start(self) -> Actions:
        self.turn_start = self._options.now()
        if self._options.move_time:
            self.time_left = self._options.move_time
            yield from self._show()

    def tick(self) -> Actions:
        self.time_left = max(0, self.time_left - 1)
        yield from self._show()

    def stop(self) -> Actions:
        self.turn_start = None
        yield SetTimer(self._key, None)

    def _show(self) -> Actions:
        yield from self._tell(message("TIMER_UPDATE", remaining_time=math.ceil(self.time_left)))
        yield SetTimer(self._key, min(1, self.time_left))
