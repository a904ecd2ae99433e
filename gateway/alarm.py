import math
from collections.abc import Callable

import trio


class Alarm:
    """A timer that is cheap to set again and again: its task wakes only when it rings."""

    def __init__(self, ring: Callable[[], None]) -> None:
        self._ring = ring
        self._scope = trio.CancelScope()

    def set(self, seconds: float) -> None:
        self._move_to(trio.current_time() + seconds)

    def clear(self) -> None:
        if self._scope.deadline != math.inf:
            self._move_to(math.inf)

    async def run(self) -> None:
        while True:
            scope = self._scope
            with scope:
                await trio.sleep_forever()
            if scope is self._scope:
                self._scope = trio.CancelScope()
                self._ring()

    def _move_to(self, deadline: float) -> None:
        # A scope whose deadline has passed cannot be revived, and must not ring any more.
        if self._scope.cancel_called:
            self._scope = trio.CancelScope()
        self._scope.deadline = deadline
