"""A server behind an account: each account that writes to it is one of its connections."""

import contextlib
import math
from collections.abc import Callable, Iterable

import trio

from turnwire.adapters.host import AUDIENCE
from turnwire.codecs import Message

from ..errors import Failure
from ..net.transport import Transport
from ..net.xmpp.account import Account
from ..net.xmpp.correspondent import Correspondent, bounce_of, sender_of
from ..net.xmpp.stream import Lost, Stream
from .server import Server

_CLOSE_TIMEOUT = 2.0


class _Connection(Transport):
    """The transport for one account."""

    def __init__(
        self, account: str, post: Callable[[Iterable[Message]], None], forget: Callable[[], object]
    ) -> None:
        self.correspondent = Correspondent(account)
        self._post = post
        self._forget: Callable[[], object] | None = forget
        # Unbuffered, so that the server hears all accounts in the order in which they wrote.
        self.inbox, self._lines = trio.open_memory_channel[bytes](0)

    def send_now(self, data: bytes) -> int:
        self._post(self.correspondent.stanzas_for(data))
        return len(data)

    async def send(self, data: bytes) -> None:
        self.send_now(data)

    async def receive(self) -> bytes:
        try:
            return await self._lines.receive()
        except (trio.EndOfChannel, trio.ClosedResourceError):
            return b""

    async def close_output(self) -> None:
        self.close()

    def close(self) -> None:
        forget, self._forget = self._forget, None
        if forget:
            forget()
            self._lines.close()
            self._post(self.correspondent.unavailable())


class Hosting:
    """Routes stanzas between one XMPP stream and the connections of a `Server`."""

    def __init__(self, stream: Stream, account: Account, audience: str, server: Server) -> None:
        self._stream = stream
        self._account = account
        self._audience = audience
        self._server = server
        self._connections: dict[str, _Connection] = {}
        # It cannot grow for long: a server that does not read is soon given up as lost.
        self._outbox, self._posted = trio.open_memory_channel[Message](math.inf)
        self._is_leaving = False

    async def run(self) -> None:
        """Until the server has stopped. Raises Failure if the XMPP server is lost before."""
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write, nursery.cancel_scope)
                nursery.start_soon(self._read)
                self._open(self._audience, AUDIENCE)
                await self._server.wait_until_stopped()
                self._outbox.close()
        except* Lost as losses:
            raise Failure(self._account.describe_loss(losses.exceptions[0])) from None

    def _open(self, account: str, seat: str | None = None) -> _Connection:
        connection = _Connection(account, self._post, lambda: self._connections.pop(account))
        self._connections[account] = connection
        self._server.handle_soon(connection, seat, account)
        return connection

    def _post(self, stanzas: Iterable[Message]) -> None:
        with contextlib.suppress(trio.ClosedResourceError):
            for stanza in stanzas:
                self._outbox.send_nowait(stanza)

    async def _write(self, whole: trio.CancelScope) -> None:
        async for first in self._posted:
            waiting = range(self._posted.statistics().current_buffer_used)
            await self._stream.send(first, *(self._posted.receive_nowait() for _ in waiting))
        self._is_leaving = True
        await self._stream.end()
        whole.deadline = trio.current_time() + _CLOSE_TIMEOUT  # for the server to end its side

    async def _read(self) -> None:
        try:
            while True:
                await self._hear(await self._stream.receive_stanza())
        except Lost:
            if not self._is_leaving:
                raise

    async def _hear(self, stanza: Message) -> None:
        sender = sender_of(stanza)
        if connection := self._connections.get(sender):
            self._post(connection.correspondent.answer_presence(stanza))
        if "@" not in sender or sender in (self._account.name, self._audience):
            return
        if connection is None:
            if not Correspondent(sender).line_from(stanza):
                return
            connection = self._open(sender)
        if line := connection.correspondent.line_from(stanza):
            try:
                await connection.inbox.send(line)
            except (trio.BrokenResourceError, trio.ClosedResourceError):
                # It was just being closed, so this line belongs to a new connection.
                connection.close()
                if not self._server.has_stopped:
                    await self._hear(stanza)
        elif connection.correspondent.has_left(stanza) or bounce_of(stanza):
            await self._stream.check_alive()
            connection.inbox.close()
