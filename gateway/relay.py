"""One client and one server, each in its own format, with every message passed on."""

from dataclasses import dataclass

import trio

from turnwire.codecs import Catalogue, ProtocolError

from .channel import MESSAGES_A_TURN, Channel, Wire
from .errors import Failure
from .link import Link, open_link
from .log import Say
from .session import Connect
from .traffic import Tap, Traffic
from .transport import SocketTransport, Transport

_STALL = 30.0
_LAST_READ = 0.5


@dataclass(frozen=True)
class Relay:
    catalogue: Catalogue
    client_wire: Wire
    server_wire: Wire
    connect: Connect

    @property
    def is_tap(self) -> bool:
        return self.client_wire.format == self.server_wire.format

    async def run(self, client: Transport, tap: Tap, say: Say, server_done: trio.Event) -> None:
        """Until both directions have ended. `server_done` is set when the server's has.

        `tap` is for the client's leg, which is left out where it would only repeat the server's.
        """
        client_tap = Tap(Traffic(), tap.number) if self.is_tap else tap
        client_tap.opened()
        async with open_link(client, client_tap, "client") as near:
            server = await self.connect()
            async with open_link(server, tap.open_server_leg(is_first=True), "server") as far:
                catalogue = self.catalogue
                client_side = Channel(
                    near, self.client_wire, catalogue, catalogue, "the client", say
                )
                server_side = Channel(
                    far, self.server_wire, catalogue, catalogue, "the server", say
                )
                try:
                    async with trio.open_nursery() as nursery:
                        nursery.start_soon(self._pump, client_side, server_side, "the client")
                        await self._pump(server_side, client_side, "the server")
                        server_done.set()
                finally:
                    # Closing a socket with unread input could destroy what we sent last.
                    for link in (far, near) if isinstance(client, SocketTransport) else (far,):
                        await link.hang_up(_LAST_READ)

    async def _pump(self, source: Channel, sink: Channel, name: str) -> None:
        try:
            with trio.CancelScope() as reading:
                sink.link.on_output_broken = reading.cancel
                await (_copy(source.link, sink.link) if self.is_tap else _translate(source, sink))
        except ProtocolError as error:
            reason = f"the gateway closed both sides because of what {name} sent: {error}"
            source.link.close_reason = sink.link.close_reason = reason
            await sink.link.close_output(_STALL)
            raise Failure(reason) from None
        if not await sink.link.close_output(_STALL):
            raise Failure(f"what {name} sent last was not read within {_STALL:g} s, and is lost")


async def _copy(source: Link, sink: Link) -> None:
    while data := await source.receive():
        sink.send(data)
        await sink.has_room()


async def _translate(source: Channel, sink: Channel) -> None:
    while not source.ended:
        for count, message in enumerate(await source.receive(), 1):
            sink.send([message])  # one write each: some programs take a read for a message
            if count % MESSAGES_A_TURN == 0:
                await trio.lowlevel.checkpoint()
        source.link.expect_more()
        await sink.link.has_room()
    sink.finish("")
