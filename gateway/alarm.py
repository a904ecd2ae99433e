"""Timers that are cheap to set again and again, and share one task."""

import math
from collections.abc import Callable

import trio


class Alarm:
    def __init__(self, ring: Callable[[], None], wake_by: Callable[[float], None]) -> None:
        self.ring = ring
        self.deadline = math.inf
        self._wake_by = wake_by

    def set(self, seconds: float) -> None:
        self.deadline = trio.current_time() + seconds
        self._wake_by(self.deadline)

    def clear(self) -> None:
        self.deadline = math.inf


class AlarmClock:
    """Its task may wake for an alarm that was put off, which is cheaper than telling it."""

    def __init__(self) -> None:
        self._alarms: list[Alarm] = []
        self._sleep = trio.CancelScope()

    def new_alarm(self, ring: Callable[[], None]) -> Alarm:
        self._alarms.append(Alarm(ring, self._wake_by))
        return self._alarms[-1]

    async def run(self) -> None:
        while True:
            soonest = min([alarm.deadline for alarm in self._alarms])
            self._sleep = trio.CancelScope(deadline=soonest)
            with self._sleep:
                await trio.sleep_forever()
            first = min(self._alarms, key=lambda alarm: alarm.deadline)
            if first.deadline <= trio.current_time():
                first.deadline = math.inf
                first.ring()

    def _wake_by(self, deadline: float) -> None:
        if deadline < self._sleep.deadline:
            self._sleep.deadline = deadline
