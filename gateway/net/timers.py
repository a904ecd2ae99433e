"""The deadlines of a session, a server or a local game."""

import heapq
import itertools
import math
from collections.abc import Callable, Hashable

import trio

_Timer = tuple[float, int, Hashable, Callable[[], None]]


class Timers:
    """Timers by key. They ring in the order of their deadlines, and share one task.

    Setting one is cheap, because a replaced timer is left in the heap, and the task may wake for
    it in vain. With a `clock` of one's own, call `ring_next` instead of `run`.
    """

    def __init__(self, clock: Callable[[], float] = trio.current_time) -> None:
        self._clock = clock
        self._running: dict[Hashable, _Timer] = {}
        self._heap: list[_Timer] = []
        self._order = itertools.count()
        self._sleep = trio.CancelScope()

    def set(self, key: Hashable, seconds: float | None, ring: Callable[[], None]) -> None:
        """Replaces the timer of that key; None only stops it."""
        self.stop(key)
        if seconds is None:
            return
        if len(self._heap) > 2 * len(self._running) + 8:
            self._heap = sorted(self._running.values())
        deadline = self._clock() + seconds
        self._running[key] = timer = (deadline, next(self._order), key, ring)
        heapq.heappush(self._heap, timer)
        if deadline < self._sleep.deadline:
            self._sleep.deadline = deadline

    def stop(self, *keys: Hashable) -> None:
        for key in keys:
            self._running.pop(key, None)

    def next_deadline(self) -> float:
        """Infinite if no timer is running."""
        while self._heap and self._running.get(self._heap[0][2]) is not self._heap[0]:
            heapq.heappop(self._heap)
        return self._heap[0][0] if self._heap else math.inf

    def ring_next(self) -> None:
        """Ring the first timer, if it is due."""
        if self.next_deadline() <= self._clock():
            _, _, key, ring = heapq.heappop(self._heap)
            self.stop(key)
            ring()

    async def run(self) -> None:
        while True:
            with trio.CancelScope(deadline=self.next_deadline()) as self._sleep:
                await trio.sleep_forever()
            self.ring_next()
