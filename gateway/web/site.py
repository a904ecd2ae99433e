"""Serves routes with Hypercorn, beside whatever else the process does."""

import contextlib
import socket
from collections.abc import AsyncIterator, Sequence
from typing import Any, cast

import trio
from hypercorn.config import Config, Sockets
from hypercorn.trio import serve
from starlette.applications import Starlette
from starlette.routing import BaseRoute

from turnwire.codecs import Limits

from .. import tcp
from ..log import Say
from .guard import Guard
from .pages import file_routes

_EVERYWHERE = ("0.0.0.0", "::")
_PAUSE_AFTER_A_FAULT = 0.5


class _Config(Config):
    errorlog = None
    include_server_header = False
    websocket_max_message_size = Limits.size
    websocket_ping_interval = 20.0

    def __init__(self, listeners: Sequence[trio.SocketListener]) -> None:
        super().__init__()
        self._listeners = listeners

    def create_sockets(self) -> Sockets:
        """Copies, because Hypercorn closes what it is given."""
        sockets = (listener.socket.dup() for listener in self._listeners)
        return Sockets([], [socket.socket(fileno=copy.detach()) for copy in sockets], [])


@contextlib.asynccontextmanager
async def open_site(
    address: tcp.Address, routes: Sequence[BaseRoute], say: Say
) -> AsyncIterator[str]:
    """Gives the address for a browser, which ends in a slash."""
    app = Guard(Starlette(routes=[*routes, *file_routes()]), address.host)

    async def keep_serving() -> None:
        while True:
            try:
                await serve(cast(Any, app), _Config(listeners), mode="asgi")
            except Exception as error:  # it drops all its connections, but must not end a game
                say(f"warning: the web server starts again after an internal error: {error!r}")
                await trio.sleep(_PAUSE_AFTER_A_FAULT)

    async with (
        tcp.listening(address, "", lambda _: None) as listeners,
        trio.open_nursery() as nursery,
    ):
        nursery.start_soon(keep_serving)
        host = None if address.host in _EVERYWHERE else address.host
        yield f"http://{tcp.Address(host, listeners[0].socket.getsockname()[1])}/"
        nursery.cancel_scope.cancel()
