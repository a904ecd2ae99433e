"""The first page of `turnwire view`, which starts games against built-in players."""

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

MOST_GAMES = 32

NewSeating = Callable[[Game, str], Seating]
"""Builds the seating for a person in that game and seat. Raises Failure."""


class _Choice(msgspec.Struct):
    game: str
    seat: str
    greedy: bool = False


@dataclass
class _OpenGame:
    person: PagePerson
    live: Live
    is_watched: trio.Event = field(default_factory=trio.Event)
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)

    async def watch(self, socket: WebSocket) -> None:
        self.is_watched.set()
        await self.live.feed.serve_page(socket)


class Home:
    """The routes and open games of that page. A page can choose only a game and a seat."""

    def __init__(self, new_seating: NewSeating, nursery: trio.Nursery, say: Say) -> None:
        self._new_seating = new_seating
        self._nursery = nursery
        self._say = say
        self._games = {name: plugins.game(name) for name in plugins.games_with_engines()}
        self._open_games: dict[str, _OpenGame] = {}

    def routes(self) -> list[BaseRoute]:
        return [
            *page("/", "home", lambda _: self._serve_page),
            *page("/play/{key}", "play", lambda request: self._find(request).person.serve_page),
            *page("/play/{key}/watch", "viewer", lambda request: self._find(request).watch),
        ]

    def _find(self, request: HTTPConnection) -> _OpenGame:
        if opened := self._open_games.get(request.path_params["key"]):
            return opened
        raise HTTPException(404, "This game is no longer here. Start another on the first page.")

    async def _serve_page(self, socket: WebSocket) -> None:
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
                choice = msgspec.json.decode(await next_frame(socket), type=_Choice)
                answer = event("seated", address=self._open(choice))
            except (Failure, ValueError, RecursionError) as error:
                answer = event("problem", text=str(error))
            await send_events(socket, [answer])

    def _open(self, choice: _Choice) -> str:
        game = self._games.get(choice.game)
        if game is None or choice.seat not in game.seats:
            raise Failure("there is no such game or seat")
        if choice.greedy and game.greedy:
            game = replace(game, player=game.greedy)
        seating = self._new_seating(game, choice.seat)
        self._make_room()
        name = secrets.token_urlsafe(12)
        address = f"/play/{name}"
        header = {"protocol": game.protocol.name, "format": "native", "bot_format": "pipe"}
        live = Live(game.name, {**header, "options": {"move_time": None}}, Limits(), address)
        person = PagePerson(game, seating.builtin_format, f"{address}/watch", home="/")
        opened = self._open_games[name] = _OpenGame(person, live)
        self._nursery.start_soon(self._run, opened, seating)
        return address

    def _make_room(self) -> None:
        if len(self._open_games) >= MOST_GAMES:
            games = self._open_games
            idle = [name for name in games if not games[name].person.notifier.pages]
            if not idle:
                raise Failure(f"{MOST_GAMES} games are already open; close one of their pages")
            games.pop(min(idle, key=lambda name: not games[name].person.is_over)).scope.cancel()

    async def _run(self, opened: _OpenGame, seating: Seating) -> None:
        async def play() -> None:
            tap, problem = Traffic(viewer=opened.live).new_tap(bot_leg=True), None
            try:
                await seating.play(opened.person, tap, lambda _: None)
            except Exception as error:  # a fault in one game must not end the others
                problem = f"the game ended with an {report_fault(error)}"
                self._say(problem)
            finally:
                opened.person.end(problem)
                opened.live.end()

        with opened.scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(play)
                await opened.is_watched.wait()
                await opened.live.run()
