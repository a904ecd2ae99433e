"""Timers that are cheap to set again and again, and share one task."""

import math
from collections.abc import Callable

import trio


class Alarm:
    def __init__(self, ring: Callable[[], None], moved: Callable[[], None]) -> None:
        self.ring = ring
        self.deadline = math.inf
        self._moved = moved

    def set(self, seconds: float) -> None:
        self.deadline = trio.current_time() + seconds
        self._moved()

    def clear(self) -> None:
        if self.deadline != math.inf:
            self.deadline = math.inf
            self._moved()


class AlarmClock:
    """Its task wakes only when an alarm rings."""

    def __init__(self) -> None:
        self._alarms: list[Alarm] = []
        self._sleep = trio.CancelScope()

    def new_alarm(self, ring: Callable[[], None]) -> Alarm:
        self._alarms.append(Alarm(ring, self._wake_for_the_next))
        return self._alarms[-1]

    async def run(self) -> None:
        while True:
            self._sleep = trio.CancelScope()
            self._wake_for_the_next()
            with self._sleep:
                await trio.sleep_forever()
            # It may have been moved since it woke us.
            first = min(self._alarms, key=lambda alarm: alarm.deadline)
            if first.deadline <= trio.current_time():
                first.deadline = math.inf
                first.ring()

    def _wake_for_the_next(self) -> None:
        self._sleep.deadline = min([alarm.deadline for alarm in self._alarms])
