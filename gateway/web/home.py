"""The page that offers a game against built-in players. It can name a game and a seat, no more."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import msgspec
import trio
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.routing import BaseRoute
from starlette.websockets import WebSocket

from turnwire.adapters.game import Game
from turnwire.codecs import Limits

from .. import plugins
from ..errors import Failure
from ..log import Say, report_fault
from ..recording.tap import Traffic
from ..session.seating import Seating
from .live import Live
from .pages import event, next_frame, page, send_events
from .person import PagePerson

MOST_TABLES = 32

NewSeating = Callable[[Game, str], Seating]
"""For a person at that seat. Raises Failure."""


class _Wish(msgspec.Struct):
    game: str
    seat: str
    greedy: bool = False


@dataclass
class _Table:
    person: PagePerson
    live: Live
    is_watched: trio.Event = field(default_factory=trio.Event)
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)

    async def watch(self, socket: WebSocket) -> None:
        self.is_watched.set()
        await self.live.feed.talk(socket)


class Home:
    def __init__(self, new_seating: NewSeating, nursery: trio.Nursery, say: Say) -> None:
        self._new_seating = new_seating
        self._nursery = nursery
        self._say = say
        self._games = {name: plugins.game(name) for name in plugins.games_with_engines()}
        self._tables: dict[str, _Table] = {}

    def routes(self) -> list[BaseRoute]:
        return [
            *page("/", "home", lambda _: self._talk),
            *page("/play/{table}", "play", lambda request: self._table(request).person.talk),
            *page("/play/{table}/watch", "viewer", lambda request: self._table(request).watch),
        ]

    def _table(self, request: HTTPConnection) -> _Table:
        if table := self._tables.get(request.path_params["table"]):
            return table
        raise HTTPException(404, "This game is no longer here. Start another on the first page.")

    async def _talk(self, socket: WebSocket) -> None:
        offers = [
            event(
                "offer",
                game=game.name,
                summary=game.summary,
                seats=game.seats,
                greedy=game.greedy not in (None, game.player),
            )
            for game in self._games.values()
        ]
        await send_events(socket, offers)
        while True:
            try:
                wish = msgspec.json.decode(await next_frame(socket), type=_Wish)
                answer = event("seated", address=self._open(wish))
            except (Failure, ValueError, RecursionError) as error:
                answer = event("problem", text=str(error))
            await send_events(socket, [answer])

    def _open(self, wish: _Wish) -> str:
        game = self._games.get(wish.game)
        if game is None or wish.seat not in game.seats:
            raise Failure("there is no such game or seat")
        if wish.greedy and game.greedy:
            game = replace(game, player=game.greedy)
        seating = self._new_seating(game, wish.seat)
        self._make_room()
        name = secrets.token_urlsafe(12)
        address = f"/play/{name}"
        header = {"protocol": game.protocol.name, "format": "native", "bot_format": "pipe"}
        live = Live(game.name, {**header, "options": {"move_time": None}}, Limits(), address)
        person = PagePerson(game, seating.builtin_format, f"{address}/watch", home="/")
        table = self._tables[name] = _Table(person, live)
        self._nursery.start_soon(self._run, table, seating)
        return address

    def _make_room(self) -> None:
        if len(self._tables) >= MOST_TABLES:
            idle = [name for name, table in self._tables.items() if not table.person.news.pages]
            if not idle:
                raise Failure(f"{MOST_TABLES} games are open already; close one of their pages")
            oldest = min(idle, key=lambda name: not self._tables[name].person.is_over)
            self._tables.pop(oldest).scope.cancel()

    async def _run(self, table: _Table, seating: Seating) -> None:
        async def play() -> None:
            tap, problem = Traffic(viewer=table.live).new_tap(bot_leg=True), None
            try:
                await seating.play(table.person, tap, lambda _: None)
            except Exception as error:  # a fault at one table must not end the others
                problem = f"the game ended with an {report_fault(error)}"
                self._say(problem)
            finally:
                table.person.end(problem)
                table.live.end()

        with table.scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(play)
                await table.is_watched.wait()
                await table.live.run()
