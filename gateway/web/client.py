"""A game's own client in a page, as one more connection to the host."""

import contextlib
from dataclasses import dataclass

from starlette.websockets import WebSocket

from turnwire.adapters.game import Game
from turnwire.codecs import ProtocolError

from .. import plugins
from ..formats import Format
from ..net.transport import SocketTransport, socket_pair
from ..server.server import Server
from .pages import next_frame, until_one_ends


@dataclass(frozen=True)
class Doorway:
    """A frame is one message in JSON, whatever format the host's other clients speak."""

    game: Game
    server: Server
    wire: Format

    async def talk(self, socket: WebSocket) -> None:
        catalogue, limits = self.game.protocol.catalogue, self.wire.limits
        page, host = plugins.codec("json"), self.wire.codec

        async def from_page() -> None:
            decoder = page.decoder(catalogue, limits, _ignore)
            encoder = host.encoder(catalogue, _ignore)
            with contextlib.suppress(ProtocolError):
                while True:
                    line = (await next_frame(socket)).replace(b"\n", b" ") + b"\n"
                    await ours.send(b"".join(map(encoder.encode, decoder.feed(line))))

        async def to_page() -> None:
            decoder = host.decoder(catalogue, limits, _ignore)
            encoder = page.encoder(catalogue, _ignore)
            with contextlib.suppress(ProtocolError):
                while data := await ours.receive():
                    for message in decoder.feed(data):
                        line = encoder.encode(message)
                        await socket.send_text(line.decode(errors="replace").rstrip())

        ours, theirs = map(SocketTransport, socket_pair())
        with contextlib.closing(ours):
            self.server.handle_soon(theirs, None, socket.client.host if socket.client else None)
            await until_one_ends(from_page, to_page)


def _ignore(warning: str) -> None:
    pass
