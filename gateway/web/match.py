"""Shows a match's folder as a table of games, each of which opens in the viewer."""

from pathlib import Path

import msgspec
import trio
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.routing import BaseRoute
from starlette.websockets import WebSocket

from ..errors import Failure
from ..match.folder import game_recorded_in, read_match
from .feed import Feed
from .match_table import MatchTable, recording_of, title_of
from .pages import PageHandler, event, page, send_events
from .viewer_worker import Request

MOST_ROWS = 5000
_MOST_READERS = 4


class MatchPages:
    """The routes for one match folder. Raises Failure if the folder holds no match."""

    def __init__(self, folder: str, request: Request) -> None:
        read_match(folder)
        self._folder = Path(folder).resolve()
        self._request = request
        self._readers = trio.Semaphore(_MOST_READERS)

    def routes(self) -> list[BaseRoute]:
        return [
            *page("/", "match", lambda _: self._send_table),
            *page("/game/{number:int}", "viewer", self._game),
        ]

    async def _send_table(self, socket: WebSocket) -> None:
        try:
            table = await trio.to_thread.run_sync(self._read, abandon_on_cancel=True)
        except Failure as failure:
            table = event("problem", text=str(failure))
        await send_events(socket, [table])

    def _read(self) -> bytes:
        """Reads the folder again for each page, because the match may still be running."""
        return msgspec.json.encode(MatchTable(self._folder, MOST_ROWS).as_event("/game/{}"))

    def _game(self, request: HTTPConnection) -> PageHandler:
        number = request.path_params["number"]
        if (path := recording_of(self._folder, number)) is None:
            raise HTTPException(404, "This game was not recorded.")

        async def read(feed: Feed) -> None:
            async with self._readers:
                await feed.run()

        async def serve_page(socket: WebSocket) -> None:
            game = await trio.to_thread.run_sync(game_recorded_in, path, abandon_on_cancel=True)
            wanted = msgspec.structs.replace(self._request, path=str(path), match=game)
            feed = Feed(title_of(number, game), wanted, "/")
            async with trio.open_nursery() as nursery:
                nursery.start_soon(read, feed)
                await feed.serve_page(socket)
                nursery.cancel_scope.cancel()

        return serve_page
