"""Lets pages wait for news, and a command wait for its pages."""

import contextlib
from collections.abc import Iterator

import trio

_PATIENCE = 5.0


class Notifier:
    def __init__(self) -> None:
        self.pages = 0
        self._next = trio.Event()

    @property
    def next(self) -> trio.Event:
        """Take it before looking at what there is, so that nothing slips in between."""
        return self._next

    def announce(self) -> None:
        self._next.set()
        self._next = trio.Event()

    @contextlib.contextmanager
    def page(self) -> Iterator[None]:
        self.pages += 1
        self.announce()
        try:
            yield
        finally:
            self.pages -= 1
            self.announce()

    async def see_pages_off(self) -> None:
        """A page closes its socket once it has all. A stuck one is left behind."""
        with trio.move_on_after(_PATIENCE):
            while self.pages:
                await self.next.wait()
