"""Serves routes with Hypercorn's trio worker, inside the command's own event loop."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from typing import Any, cast

import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.typing import ConnectionState
from starlette.applications import Starlette
from starlette.routing import BaseRoute

from turnwire.codecs import Limits

from ..log import Say, report_fault
from ..net import tcp
from .guard import Guard
from .pages import file_routes

_EVERYWHERE = ("0.0.0.0", "::")


@contextlib.asynccontextmanager
async def open_site(
    address: tcp.Address, routes: Sequence[BaseRoute], say: Say
) -> AsyncIterator[str]:
    """Serves the routes, and yields the site's URL, which ends in a slash."""
    guard = Guard(Starlette(routes=[*routes, *file_routes()]), address.host)
    app, context = ASGIWrapper(cast(Any, guard)), WorkerContext(None)
    config = Config.from_mapping(
        errorlog=None,
        include_server_header=False,
        websocket_max_message_size=Limits.size,
        websocket_ping_interval=20.0,
    )

    # Not Hypercorn's own `serve`: there a fault on one connection ends all, and a browser that
    # reads nothing keeps it from stopping, because its writes cannot be cancelled.
    async def serve_one(stream: trio.SocketStream) -> None:
        async def run_http() -> None:
            try:
                await TCPServer(app, config, context, ConnectionState({}), cast(Any, stream)).run()
            except Exception as error:
                say(f"a browser's connection ended with an {report_fault(error)}")
            connection.cancel_scope.cancel()

        async with trio.open_nursery() as connection:
            connection.start_soon(run_http)
            with contextlib.closing(stream.socket):
                await trio.sleep_forever()

    async with (
        tcp.listening(address, "", lambda _: None) as listeners,
        trio.open_nursery() as nursery,
    ):
        nursery.start_soon(trio.serve_listeners, serve_one, listeners)
        host = None if address.host in _EVERYWHERE else address.host
        yield f"http://{tcp.Address(host, listeners[0].socket.getsockname()[1])}/"
        nursery.cancel_scope.cancel()
