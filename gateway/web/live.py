"""Passes live traffic to the viewer's worker as a recording."""

import contextlib
from typing import Any

import trio

from turnwire.codecs import Limits

from ..recording.writer import EntryWriter, encode_line
from .feed import Feed
from .viewer_worker import Request

# Beyond half of this, new connections are left out, so that the games in progress stay whole.
BACKLOG_LIMIT = 32 * 1024 * 1024
_WRITE_SIZE = 32 * 1024
# Long enough for a move to pass the gateway before the worker is woken.
_PAUSE = 0.02


class Live(EntryWriter):
    """A recording that goes to the worker through a buffer, so that no game waits for it."""

    def __init__(
        self, title: str, header: dict[str, Any], limits: Limits, back: str | None = None
    ) -> None:
        self.feed = Feed(title, Request(size=limits.size, depth=limits.depth), back)
        self._backlog = bytearray()
        self._has_backlog = trio.Event()
        self._is_over = False
        self._newest = -1
        self._left_out: set[int] = set()
        super().__init__(header)

    async def run(self) -> None:
        await self.feed.run(self._supply)

    def end(self) -> None:
        self._is_over = True
        self._has_backlog.set()

    def _write(self, line: dict[str, Any]) -> None:
        if "conn" not in line or self._admits(line["conn"]):
            self._backlog += encode_line(line)
            self._has_backlog.set()

    def _admits(self, connection: int) -> bool:
        """Whether there is room. A connection with a gap is unreadable, so it stays out."""
        is_new, self._newest = connection > self._newest, max(connection, self._newest)
        if connection in self._left_out or self.feed.is_complete:
            return False
        if len(self._backlog) < BACKLOG_LIMIT // (2 if is_new else 1):
            return True
        self._left_out.add(connection)
        text = f"the games are too fast to follow; connections left out: {len(self._left_out)}"
        self.feed.warn("behind", text)
        return False

    async def _supply(self, worker: trio.abc.SendStream) -> None:
        with contextlib.suppress(trio.BrokenResourceError):
            while self._backlog or not self._is_over:
                if not self._backlog:
                    await self._has_backlog.wait()
                    self._has_backlog = trio.Event()
                    await trio.sleep(_PAUSE)
                piece = self._backlog[:_WRITE_SIZE]
                del self._backlog[:_WRITE_SIZE]
                await worker.send_all(piece)
            await worker.aclose()
