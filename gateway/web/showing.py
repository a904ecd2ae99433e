"""Serves the pages of `--web` alongside a command that runs games."""

import contextlib
import secrets
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass

import trio
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.websockets import WebSocket

from turnwire.adapters.game import Game
from turnwire.codecs import Limits, ProtocolError

from .. import plugins
from ..formats import Format
from ..log import Say
from ..net.tcp import Address
from ..net.transport import SocketTransport, socket_pair
from ..recording.tap import Traffic
from ..server.server import Server
from . import files
from .guard import is_loopback
from .live import Live
from .pages import PageHandler, next_frame, page, until_one_ends
from .person import PagePerson
from .site import open_site

VIEWER = "/watch"


@dataclass(frozen=True)
class ClientBridge:
    """Connects a game's own client page to the host. Each frame is one message in JSON."""

    game: Game
    server: Server
    format: Format

    async def serve_page(self, socket: WebSocket) -> None:
        protocol, host = self.game.protocol, self.format
        catalogue, browser = protocol.catalogue, plugins.format("json", protocol, host.limits)

        async def from_page() -> None:
            decoder, encoder = browser.decoder(catalogue), host.encoder(catalogue)
            with contextlib.suppress(ProtocolError):
                while True:
                    line = (await next_frame(socket)).replace(b"\n", b" ") + b"\n"
                    await ours.send(b"".join(map(encoder.encode, decoder.feed(line))))

        async def to_page() -> None:
            decoder, encoder = host.decoder(catalogue), browser.encoder(catalogue)
            with contextlib.suppress(ProtocolError):
                while data := await ours.receive():
                    for message in decoder.feed(data):
                        line = encoder.encode(message)
                        await socket.send_text(line.decode(errors="replace").rstrip())

        ours, theirs = map(SocketTransport, socket_pair())
        with contextlib.closing(ours):
            self.server.handle_soon(theirs, None, socket.client.host if socket.client else None)
            await until_one_ends(from_page, to_page)


@contextlib.asynccontextmanager
async def open_pages(
    address: Address,
    traffic: Traffic,
    limits: Limits,
    say: Say,
    person: PagePerson | None,
    bridge: ClientBridge | None,
    may_stay: bool,
) -> AsyncIterator[None]:
    """Serves the person's page, the game's own client or the viewer as the first page.

    With `may_stay`, it keeps serving after a game that nobody watched, until Ctrl-C.
    """
    title = traffic.header.get("game") or traffic.header["protocol"]
    live = Live(title, traffic.header, limits)
    traffic.viewer = live
    has_client = bridge is not None and "client.js" in files.files_of(bridge.game)
    # A host's traffic holds every seat's secrets, so those who may be players need a key.
    is_locked = has_client or (bridge is not None and not is_loopback(address.host))
    key = secrets.token_urlsafe(12) if is_locked else None

    def viewer(request: HTTPConnection) -> PageHandler:
        given = request.query_params.get("key", "")
        if key and not secrets.compare_digest(given.encode(), key.encode()):
            raise HTTPException(403, "To watch, use the link that turnwire serve printed.")
        return live.feed.serve_page

    routes = page(VIEWER, "viewer", viewer)
    if person:
        routes += page("/", "play", lambda _: person.serve_page)
    elif bridge and has_client:
        routes += _client_routes(bridge)
    else:
        routes += page("/", "viewer", viewer)
    async with open_site(address, routes, say) as url, trio.open_nursery() as nursery:
        nursery.start_soon(live.run)
        is_for_players = person or has_client
        watch_url = url + VIEWER[1:] if is_for_players else url
        watch_url += f"?key={key}" if key else ""
        if is_for_players:
            say(f"play at {url}")
        if not person:
            say(f"watch at {watch_url}")
        may_stay = may_stay and _is_at_a_terminal()
        problem, will_stay = None, False
        try:
            yield
            # The person's page must know now whether its link to the viewer will last.
            will_stay = may_stay and person is not None and not live.feed.notifier.pages
        except Exception:
            problem = "turnwire had to stop; see its terminal for the reason"
            raise
        finally:
            live.end()
            if person:
                person.end(problem, site_stays=will_stay)
                await person.notifier.wait_for_pages()
            await live.feed.wait_for_pages()
        if will_stay or (may_stay and not live.feed.was_seen):
            say(f"the game can be watched at {watch_url} until you press Ctrl-C")
            await trio.sleep_forever()
        nursery.cancel_scope.cancel()


def _client_routes(bridge: ClientBridge) -> list[BaseRoute]:
    async def which_game(request: Request) -> Response:
        return JSONResponse({"game": bridge.game.name})

    return [*page("/", "client", lambda _: bridge.serve_page), Route("/client.json", which_game)]


def _is_at_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
