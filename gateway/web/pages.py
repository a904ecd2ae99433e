"""What all routes are made of: a page, its WebSocket, and the files that it loads."""

import contextlib
from collections.abc import Awaitable, Callable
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

Talk = Callable[[WebSocket], Awaitable[None]]
Find = Callable[[HTTPConnection], Talk]
"""Says who talks to the page at this address, or raises HTTPException."""

_FRAME_SIZE = 32 * 1024


def page(path: str, name: str, find: Find) -> list[BaseRoute]:
    """`name` is that of the page's script, and of the HTML that goes into the frame."""

    async def show(request: Request) -> Response:
        find(request)
        frame, main = (
            files.own_files()[f"{part}.html"].read_text("utf-8") for part in ("frame", name)
        )
        return HTMLResponse(Template(frame).substitute(name=name, main=main))

    async def connect(socket: WebSocket) -> None:
        try:
            talk = find(socket)
        except HTTPException:
            await socket.close()
            return
        await socket.accept()
        # Starlette raises RuntimeError for a socket that the other side has closed.
        with contextlib.suppress(WebSocketDisconnect, RuntimeError, OSError):
            await talk(socket)
            await socket.close()

    return [Route(path, show), WebSocketRoute(path, connect)]


def file_routes() -> list[BaseRoute]:
    async def own(request: Request) -> Response:
        return _file(files.own_files(), request.path_params["name"])

    async def of_a_game(request: Request) -> Response:
        try:
            game = plugins.game(request.path_params["game"])
        except Failure:
            raise HTTPException(404) from None
        return _file(files.files_of(game), request.path_params["name"])

    return [Route("/static/{name:path}", own), Route("/games/{game}/{name:path}", of_a_game)]


def _file(folder: files.Folder, name: str) -> Response:
    if name not in folder:
        raise HTTPException(404)
    return Response(folder[name].read_bytes(), media_type=files.media_type(name))


def event(kind: str, /, **fields: Any) -> bytes:
    """A frame to a page holds one or more of these, one a line."""
    return msgspec.json.encode({"event": kind, **fields})


async def send_events(socket: WebSocket, events: list[bytes]) -> None:
    """In small frames, because a game may be waiting for its turn in this process."""
    start = size = 0
    for end, line in enumerate(events, 1):
        size += len(line)
        if size >= _FRAME_SIZE or end == len(events):
            await socket.send_text(b"\n".join(events[start:end]).decode())
            start, size = end, 0


async def next_frame(socket: WebSocket) -> bytes:
    """Text or binary. Raises WebSocketDisconnect."""
    message = await socket.receive()
    if message["type"] != "websocket.receive":
        raise WebSocketDisconnect
    return bytes(message.get("bytes") or (message.get("text") or "").encode())


async def until_one_ends(*jobs: Callable[[], Awaitable[object]]) -> None:
    """The two directions of a socket; a page that is gone is no error."""

    async def run(job: Callable[[], Awaitable[object]]) -> None:
        with contextlib.suppress(WebSocketDisconnect, OSError, trio.BrokenResourceError):
            await job()
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for job in jobs:
            nursery.start_soon(run, job)
