"""Timers that are cheap to set again and again, and share one task."""

import math
from collections.abc import Callable, Hashable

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


class Timers:
    def __init__(self, nursery: trio.Nursery) -> None:
        self._nursery = nursery
        self._running: dict[Hashable, trio.CancelScope] = {}

    def set(self, key: Hashable, seconds: float | None, ring: Callable[[], None]) -> None:
        """Replaces the timer of that key; None just stops it."""
        if earlier := self._running.pop(key, None):
            earlier.cancel()
        if seconds is not None:
            timer = self._running[key] = trio.move_on_at(trio.current_time() + seconds)
            self._nursery.start_soon(self._run, key, timer, ring)

    async def _run(self, key: Hashable, timer: trio.CancelScope, ring: Callable[[], None]) -> None:
        with timer:
            await trio.sleep_forever()
        if self._running.get(key) is timer:
            del self._running[key]
            ring()
