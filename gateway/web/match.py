"""Shows a match's folder as a table of games, each of which opens in the viewer."""

import heapq
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import trio
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.routing import BaseRoute
from starlette.websockets import WebSocket

from ..errors import Failure
from ..match.folder import GameResult, read_match, recording_name
from .feed import Feed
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
        description, results = read_match(self._folder)
        tallies = [Counter[str]() for _ in description.bots]
        about: dict[str, Any] = {"total": 0, "problem": None}

        def counted() -> Iterator[GameResult]:
            try:
                for result in results:
                    about["total"] += 1
                    for seat in result.seats:
                        tallies[seat.bot][seat.outcome] += 1
                    if result.forfeit:
                        tallies[result.forfeit.bot]["forfeit"] += 1
                    yield result
            except Failure as failure:
                about["problem"] = str(failure)

        rows = heapq.nsmallest(MOST_ROWS, counted(), lambda row: (not row.forfeit, row.number))
        return event(
            "match",
            title=self._folder.name,
            game=description.game,
            seats=description.seats,
            bots=[
                {"name": bot.name, **tally}
                for bot, tally in zip(description.bots, tallies, strict=True)
            ],
            rows=[
                row if self._recording(row.number) else msgspec.structs.replace(row, recording=None)
                for row in rows
            ],
            **about,
        )

    def _recording(self, number: int) -> Path | None:
        try:
            path = (self._folder / recording_name(number)).resolve()
            return path if path.is_relative_to(self._folder) and path.is_file() else None
        except (OSError, RuntimeError):
            return None

    def _game(self, request: HTTPConnection) -> PageHandler:
        number = request.path_params["number"]
        if (path := self._recording(number)) is None:
            raise HTTPException(404, "This game was not recorded.")
        feed = Feed(f"Game {number}", msgspec.structs.replace(self._request, path=str(path)), "/")

        async def read() -> None:
            async with self._readers:
                await feed.run()

        async def serve_page(socket: WebSocket) -> None:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(read)
                await feed.serve_page(socket)
                nursery.cancel_scope.cancel()

        return serve_page
