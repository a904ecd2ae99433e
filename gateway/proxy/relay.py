"""One client and one server, each in its own format, with every message passed on."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import trio

from turnwire.codecs import Catalogue, Message, ProtocolError

from ..errors import Failure
from ..formats import Format
from ..log import Say
from ..net.channel import MESSAGES_A_TURN, Channel
from ..net.link import BACKLOG_LIMIT, open_link
from ..net.transport import Connect, SocketTransport, Transport
from ..recording.tap import Tap, Traffic

_STALL = 30.0
_LAST_READ = 0.5
# A dead server looks like one that has half-closed, until something is written to it.
_LAST_SILENCE = 10.0
# Over TLS or a WebSocket, a server's answers to the last messages are lost once we close.
_LAST_ANSWERS = 1.0


@dataclass(frozen=True)
class Relay:
    """Connects each client to the server, and translates in both directions."""

    catalogue: Catalogue
    client_format: Format
    server_format: Format
    connect: Connect
    refusal: Callable[[str], Message] | None = None
    """Makes the message for a client that broke a limit, if its format has one."""

    @property
    def is_tap(self) -> bool:
        return self.client_format.name == self.server_format.name

    async def run(self, client: Transport, tap: Tap, say: Say, server_done: trio.Event) -> None:
        """Relay until both directions have ended. `server_done` is set when the server's has.

        `tap` is for the client's leg, which is left out where it would only repeat the server's.
        """
        client_tap = Tap(Traffic(), tap.number) if self.is_tap else tap
        client_tap.opened()
        async with open_link(client, client_tap, "client") as near:
            server = await self.connect()
            async with open_link(server, tap.open_server_leg(is_first=True), "server") as far:
                catalogue = self.catalogue
                client_side = Channel(
                    near, self.client_format, catalogue, catalogue, "the client", say
                )
                server_side = Channel(
                    far, self.server_format, catalogue, catalogue, "the server", say
                )
                try:
                    await self._both_ways(client_side, server_side, say, server_done)
                finally:
                    # Closing a socket with unread input could destroy what we sent last.
                    for link in (far, near) if isinstance(client, SocketTransport) else (far,):
                        await link.hang_up(_LAST_READ)

    async def _both_ways(
        self, client: Channel, server: Channel, say: Say, server_done: trio.Event
    ) -> None:
        copies = self.client_format.codec is self.server_format.codec
        async with trio.open_nursery() as nursery:
            up = _Pump(client, server, "the client", copies)
            down = _Pump(server, client, "the server", copies)
            nursery.start_soon(up.run, nursery.cancel_scope)
            await down.run(nursery.cancel_scope)
            if not (up.fault or down.fault):
                server_done.set()
                up.limit_silence(_LAST_SILENCE)
        if pump := next((pump for pump in (up, down) if pump.fault), None):
            reason = f"the gateway closed both sides because of what {pump.name} sent: {pump.fault}"
            client.link.close_reason = server.link.close_reason = reason
            # Only a client is told: no protocol has an error that a server would understand.
            if pump is up and self.refusal and not server_done.is_set():
                client.send([self.refusal(reason)])
                client.finish(reason)
                await client.link.close_output(_LAST_READ)
            await pump.sink.link.close_output(_STALL)
            raise Failure(reason)
        if up.fell_silent:
            say(f"closed the client: it was silent for {_LAST_SILENCE:g} s after the server closed")


class _Pump:
    """Passes on one direction of a relay."""

    def __init__(self, source: Channel, sink: Channel, name: str, copies: bool) -> None:
        self.sink = sink
        self.name = name
        self.fault: ProtocolError | None = None
        self.fell_silent = False
        self._source = source
        self._pass_on = self._copy if copies else self._translate
        self._reading = trio.CancelScope()
        self._patience: float | None = None

    async def run(self, both_ways: trio.CancelScope) -> None:
        """After a fault it cancels `both_ways`, and leaves the sink open."""
        try:
            with trio.CancelScope() as writing, self._reading:
                self.sink.link.on_output_broken = writing.cancel
                await self._pass_on()
                if self.sink.link.leads_to_server and not self.sink.link.can_half_close:
                    await trio.sleep(_LAST_ANSWERS)
        except ProtocolError as error:
            self.fault = error
            both_ways.cancel()
            return
        self.fell_silent = self._reading.cancelled_caught
        if not await self.sink.link.close_output(_STALL):
            raise Failure(
                f"what {self.name} sent last was not read within {_STALL:g} s, and is lost"
            )

    def limit_silence(self, seconds: float) -> None:
        self._patience = seconds
        self._restart_silence()

    async def _copy(self) -> None:
        while data := await self._source.link.receive():
            self.sink.link.send(data)
            await self._wait_for_room()

    async def _translate(self) -> None:
        source, sink = self._source, self.sink
        if sink.link.leads_to_server:
            await sink.wait_for_opening()
        while not source.ended:
            for count, message in enumerate(await source.receive(), 1):
                sink.send([message])  # one write each: some programs take a read for a message
                if count % MESSAGES_A_TURN == 0:
                    await trio.lowlevel.checkpoint()
            source.link.expect_more()
            await self._wait_for_room()
        sink.finish("")

    async def _wait_for_room(self) -> None:
        self._restart_silence()
        await self.sink.link.has_room()
        self._restart_silence()

    def _restart_silence(self) -> None:
        if self._patience is not None:
            is_held_up = self.sink.link.backlog > BACKLOG_LIMIT  # by us, so it is not silent
            seconds = math.inf if is_held_up else self._patience
            self._reading.deadline = trio.current_time() + seconds
