"""One client and one server, each in its own format, with every message passed on."""

from dataclasses import dataclass

import trio

from turnwire.codecs import Catalogue, ProtocolError

from .channel import Channel, Wire
from .errors import Failure
from .link import Link, open_link
from .log import Say
from .session import Connect
from .traffic import Tap, Traffic
from .transport import SocketTransport, Transport

_STALL = 30.0
_LAST_READ = 1.0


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
        faults: list[str] = []
        async with open_link(client, client_tap, "client") as near:
            server = await self.connect()
            async with open_link(server, tap.open_server_leg(is_first=True), "server") as far:
                client_side = self._channel(near, self.client_wire, "the client", say)
                server_side = self._channel(far, self.server_wire, "the server", say)

                async def pump(source: Channel, sink: Channel, name: str) -> None:
                    try:
                        with trio.CancelScope() as reading:
                            sink.link.on_output_broken = reading.cancel
                            await (
                                _copy(source.link, sink.link)
                                if self.is_tap
                                else _translate(source, sink)
                            )
                    except ProtocolError as error:
                        faults.append(
                            f"the gateway closed both sides because of what {name} sent: {error}"
                        )
                        source.link.close_reason = sink.link.close_reason = faults[0]
                        both.cancel_scope.deadline = trio.current_time() + _LAST_READ
                        await source.link.close_output(_STALL)
                    await sink.link.close_output(_STALL)
                    if source is server_side:
                        server_done.set()

                async with trio.open_nursery() as both:
                    both.start_soon(pump, client_side, server_side, "the client")
                    both.start_soon(pump, server_side, client_side, "the server")
                # Closing a socket with unread input could destroy what we sent last.
                for link in (far, near) if isinstance(client, SocketTransport) else (far,):
                    await link.hang_up(_LAST_READ)
        if faults:
            raise Failure(faults[0])

    def _channel(self, link: Link, wire: Wire, peer: str, say: Say) -> Channel:
        return Channel(link, wire, self.catalogue, self.catalogue, peer, say)


async def _copy(source: Link, sink: Link) -> None:
    while data := await source.receive():
        sink.send(data)
        await sink.has_room()


async def _translate(source: Channel, sink: Channel) -> None:
    while not source.ended:
        for message in await source.receive():
            sink.send([message])  # one write each: some programs take a read for a message
        source.link.expect_more()
        await sink.link.has_room()
    sink.finish("")
