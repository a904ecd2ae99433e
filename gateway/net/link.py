"""A link: a transport with a send queue, whose traffic is copied to a tap."""

import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import Literal

import trio

from turnwire.codecs import ProtocolError

from ..errors import describe
from ..recording.tap import Side, Tap
from .transport import Transport

BACKLOG_LIMIT = 1024 * 1024
_WRITE_SIZE = 4096
_CUT_OFF = "cut off by turnwire before it hung up"


class Link:
    """One connection, as bytes. `send` never waits: what the peer cannot take yet is queued.

    A task that causes output awaits `has_room`, so a slow reader slows only that task.
    """

    def __init__(self, transport: Transport, tap: Tap, peer: Side, nursery: trio.Nursery) -> None:
        self.on_output_broken: Callable[[], None] = lambda: None
        self.close_reason: str | None = None
        self.expect_more = transport.expect_more
        self.is_message_based = transport.is_message_based
        self.can_half_close = transport.can_half_close
        self.leads_to_server = peer == "server"
        self._transport = transport
        self._tap = tap
        self._peer = peer
        self._we: Side = "server" if peer == "client" else "client"
        self._nursery = nursery
        self._backlog = bytearray()
        self._message_sizes: deque[int] = deque()
        self._progress = trio.lowlevel.ParkingLot()
        self._writer: trio.CancelScope | None = None
        self._can_send = True
        self._silence: trio.CancelScope | None = None

    @property
    def backlog(self) -> int:
        return len(self._backlog)

    def send(self, data: bytes) -> None:
        if not (data and self._can_send):
            return
        try:
            sent = 0 if self._backlog else self._transport.send_now(data)
        except OSError:
            self._break_output()
            return
        self._tap.passed(self._we, data)
        if sent < len(data):
            self._backlog += data[sent:]
            if self.is_message_based:
                self._message_sizes.append(len(data))
            if self._writer is None:
                # Shielded, so that last words still get out after Ctrl-C.
                self._writer = trio.CancelScope(shield=True)
                self._nursery.start_soon(self._write_backlog, self._writer)

    async def receive(self) -> bytes:
        """The next bytes; empty at the end of the input, whether the peer closed or was lost."""
        try:
            data = await self._transport.receive()
        except OSError as error:
            self._tap.closed(self._peer, describe(error))
            return b""
        finally:
            if self._silence:
                self._silence.cancel()
                self._silence = None
        if data:
            self._tap.passed(self._peer, data)
        else:
            self._tap.closed(self._peer)
        return data

    def if_next_read_takes(self, seconds: float, act: Callable[[], None]) -> None:
        """Call it right before `receive`, which goes on waiting."""

        async def wait(scope: trio.CancelScope) -> None:
            with scope:
                await trio.sleep(seconds)
                act()

        self._silence = trio.CancelScope()
        self._nursery.start_soon(wait, self._silence)

    async def has_room(self, limit: int = BACKLOG_LIMIT) -> None:
        while len(self._backlog) > limit:
            await self._progress.park()

    async def close_output(self, stall: float) -> bool:
        """Send the backlog, then close our side. False if the peer stalls for `stall` seconds."""
        self._can_send = False
        while self._backlog:
            with trio.move_on_after(stall) as waiting:
                await self._progress.park()
            if waiting.cancelled_caught:
                return False
        self._tap.closed(self._we, self.close_reason)
        await self._transport.close_output()
        return True

    async def hang_up(self, seconds: float) -> None:
        """Close our side and read on: closing with unread input can destroy what we sent last."""
        with trio.move_on_after(seconds, shield=True), contextlib.suppress(ProtocolError):
            await self.close_output(seconds)
            while await self.receive():
                pass

    def stop(self) -> None:
        self._can_send = False
        if self._writer:
            self._writer.cancel()
        self._tap.flush(self._peer)
        self._tap.closed(self._we, self.close_reason)
        # Whoever reads the recording can then forget a peer that never hung up.
        self._tap.closed(self._peer, _CUT_OFF)

    async def _write_backlog(self, scope: trio.CancelScope) -> None:
        with scope:
            try:
                while self._backlog:
                    size = self._message_sizes.popleft() if self.is_message_based else _WRITE_SIZE
                    piece = bytes(self._backlog[:size])
                    await self._transport.send(piece)
                    del self._backlog[: len(piece)]
                    self._progress.unpark_all()
            except OSError:
                self._break_output()
        self._writer = None

    def _break_output(self) -> None:
        self._can_send = False
        self._backlog.clear()
        self._progress.unpark_all()
        self.on_output_broken()


@contextlib.asynccontextmanager
async def open_link(
    transport: Transport, tap: Tap, peer: Literal["client", "server"]
) -> AsyncIterator[Link]:
    try:
        async with trio.open_nursery() as nursery:
            link = Link(transport, tap, peer, nursery)
            try:
                yield link
            finally:
                link.stop()
    finally:
        transport.close()
