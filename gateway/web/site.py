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
_PING_INTERVAL = 5.0
_MOST_UNANSWERED_PINGS = 4


class _WatchedStream:
    """A stream that can tell when its peer has gone silent. Hypercorn pings, but never checks."""

    def __init__(self, stream: trio.SocketStream) -> None:
        self._stream = stream
        self._silent_intervals = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    async def receive_some(self, max_bytes: int) -> bytes:
        data = await self._stream.receive_some(max_bytes)
        self._silent_intervals = 0
        return data

    async def wait_for_silence(self) -> None:
        # Counted, not timed: while this process is suspended, no pings go out.
        while self._silent_intervals <= _MOST_UNANSWERED_PINGS:
            await trio.sleep(_PING_INTERVAL)
            self._silent_intervals += 1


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
        websocket_ping_interval=_PING_INTERVAL,
    )

    # Not Hypercorn's own `serve`: there a fault on one connection ends all, and a browser that
    # reads nothing keeps it from stopping, because its writes cannot be cancelled.
    async def serve_one(stream: trio.SocketStream) -> None:
        async def run_http() -> None:
            try:
                await TCPServer(app, config, context, ConnectionState({}), watched).run()
            except Exception as error:
                say(f"a browser's connection ended with an {report_fault(error)}")
            connection.cancel_scope.cancel()

        watched: Any = _WatchedStream(stream)
        async with trio.open_nursery() as connection:
            connection.start_soon(run_http)
            with contextlib.closing(stream.socket):
                await watched.wait_for_silence()
            connection.cancel_scope.cancel()

    async with (
        tcp.listening(address, "", lambda _: None) as listeners,
        trio.open_nursery() as nursery,
    ):
        nursery.start_soon(trio.serve_listeners, serve_one, listeners)
        host = None if address.host in _EVERYWHERE else address.host
        yield f"http://{tcp.Address(host, listeners[0].socket.getsockname()[1])}/"
        nursery.cancel_scope.cancel()
