"""The building blocks of all routes: a page, its WebSocket, and the files that it loads."""

import contextlib
import html
from collections.abc import Awaitable, Callable, Iterator
from string import Template
from typing import Any

import msgspec
import trio
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from .. import plugins
from ..errors import Failure
from . import files

PageHandler = Callable[[WebSocket], Awaitable[None]]
FindHandler = Callable[[HTTPConnection], PageHandler]
"""Returns the handler for the page at this address, or raises HTTPException."""

_FRAME_SIZE = 32 * 1024
_CLOSING_TIME = 5.0


def page(path: str, name: str, find: FindHandler) -> list[BaseRoute]:
    """The routes of one page. `name` is the base name of its script and its HTML file."""

    async def show(request: Request) -> Response:
        try:
            find(request)
        except HTTPException as refusal:
            template = Template(files.page_html("refusal", "/", ""))
            text = template.substitute(reason=html.escape(refusal.detail))
            return HTMLResponse(text, refusal.status_code)
        script = f'<script type="module" src="/static/{name}.js"></script>'
        return HTMLResponse(files.page_html(name, "/", script))

    async def connect(socket: WebSocket) -> None:
        try:
            handler = find(socket)
        except HTTPException:
            await socket.close()
            return
        await socket.accept()
        # Starlette raises RuntimeError for a socket that the other side has closed.
        with contextlib.suppress(WebSocketDisconnect, RuntimeError, OSError):
            await handler(socket)
            await socket.close()

    return [Route(path, show), WebSocketRoute(path, connect)]


def file_routes() -> list[BaseRoute]:
    async def own_file(request: Request) -> Response:
        return _file(files.own_files(), request.path_params["name"])

    async def game_file(request: Request) -> Response:
        try:
            game = plugins.installed_game(request.path_params["game"])
        except Failure:
            raise HTTPException(404) from None
        return _file(files.files_of(game), request.path_params["name"])

    return [Route("/static/{name:path}", own_file), Route("/games/{game}/{name:path}", game_file)]


def _file(folder: files.Folder, name: str) -> Response:
    if name not in folder:
        raise HTTPException(404)
    return Response(folder[name].read_bytes(), media_type=files.media_type(name))


def event(kind: str, /, **fields: Any) -> bytes:
    """Encodes an event for a page. A frame holds one or more, one per line."""
    return msgspec.json.encode({"event": kind, **fields})


async def send_events(socket: WebSocket, events: list[bytes]) -> None:
    """Sends in small frames, so that a game in this process is not held up."""
    start = size = 0
    for end, line in enumerate(events, 1):
        size += len(line)
        if size >= _FRAME_SIZE or end == len(events):
            await socket.send_text(b"\n".join(events[start:end]).decode())
            start, size = end, 0


async def next_frame(socket: WebSocket) -> bytes:
    """Receives a text or binary frame. Raises WebSocketDisconnect."""
    message = await socket.receive()
    if message["type"] != "websocket.receive":
        raise WebSocketDisconnect
    return bytes(message.get("bytes") or (message.get("text") or "").encode())


async def until_one_ends(*jobs: Callable[[], Awaitable[object]]) -> None:
    """Runs the jobs until one of them ends or the page disconnects."""

    async def run(job: Callable[[], Awaitable[object]]) -> None:
        with contextlib.suppress(WebSocketDisconnect, OSError, trio.BrokenResourceError):
            await job()
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for job in jobs:
            nursery.start_soon(run, job)


class Notifier:
    """Wakes open pages when something changes, and lets a command wait for its pages."""

    def __init__(self) -> None:
        self.pages = 0
        self.next = trio.Event()
        """Set at the next change. Read it before the state, so that no change is missed."""

    def notify(self) -> None:
        self.next.set()
        self.next = trio.Event()

    @contextlib.contextmanager
    def page(self) -> Iterator[None]:
        self.pages += 1
        self.notify()
        try:
            yield
        finally:
            self.pages -= 1
            self.notify()

    async def wait_for_pages(self) -> None:
        """Waits a while for the pages to close, which each does once it has everything."""
        with trio.move_on_after(_CLOSING_TIME):
            while self.pages:
                await self.next.wait()
