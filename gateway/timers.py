"""A host's timers, each known by a key."""

from collections.abc import Callable, Hashable

import trio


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
