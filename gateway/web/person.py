"""Seats a person who plays in the browser."""

import contextlib
import math

import msgspec
import trio
from starlette.websockets import WebSocket

from turnwire.adapters import conversation
from turnwire.adapters.ending import Ending
from turnwire.adapters.game import Game
from turnwire.adapters.moves import is_move
from turnwire.codecs import Limits, Message, ProtocolError, raw

from .. import plugins
from ..formats import Format
from ..session.builtin import InProcessBot
from ..session.opponent_log import OpponentLog
from .files import has_drawing
from .pages import Notifier, event, next_frame, send_events, until_one_ends


class _Answer(msgspec.Struct):
    request: int
    """The request's number, from 1, so that a click in a lagging page cannot answer a later one."""

    move: msgspec.Raw


class PagePerson(InProcessBot):
    """A bot whose moves come from a page. The page gets only this seat's conversation."""

    is_person = True

    def __init__(self, game: Game, format: Format, viewer: str, home: str | None = None) -> None:
        """`viewer` is the address of this game's viewer, and `home` where to start another."""
        super().__init__(game, format)
        self.notifier = Notifier()
        self.is_over = False
        self._json = plugins.format("json", game.protocol, Limits())
        self._to_page = self._json.encoder(game.lines)
        self._move_to_page = self._json.encoder(conversation.FROM_BOT)
        self._to_seat = format.encoder(conversation.FROM_BOT)
        self._events = [
            event("setup", game=game.name, drawn=has_drawing(game), viewer=viewer, home=home)
        ]
        self._in_english = game.protocol.in_english
        self._ending = Ending()
        self._opponents: dict[str | None, OpponentLog] = {}
        self._requests = 0
        self._is_asked = False
        self._asked_at = 0.0
        self._was_refused = False
        self._answer, self._answers = trio.open_memory_channel[bytes](math.inf)

    async def wait_for_page(self) -> None:
        while not self.notifier.pages:
            await self.notifier.next.wait()

    async def receive(self) -> bytes:
        return await self._answers.receive()

    def end(self, problem: str | None = None, *, site_stays: bool = True) -> None:
        if not self.is_over:
            self.is_over = True
            if problem and self._ending.outcome == "unfinished":
                self._ending.cause = problem
                self._add_ending()
            elif not self._ending.is_over:
                self._add_ending()
            self._add(event("end", site_stays=site_stays))

    def hear_of_opponent(self, log: OpponentLog, line: str) -> None:
        """Other lines than hints wait for the ending, as they may quote the bot's cards."""
        self._opponents[log.seat] = log
        if line.startswith("hint: ") and not self._ending.is_over:
            self._add(event("hint", text=f"The bot at {log.seat}: {line.removeprefix('hint: ')}"))

    async def serve_page(self, socket: WebSocket) -> None:
        async def receive() -> None:
            while True:
                frame = await next_frame(socket)
                with contextlib.suppress(ValueError, RecursionError, ProtocolError):
                    self._take(msgspec.json.decode(frame, type=_Answer))

        async def send() -> None:
            sent = 0
            while True:
                changed, events = self.notifier.next, self._events[sent:]
                sent += len(events)
                if events:
                    age = trio.current_time() - self._asked_at if self._is_asked else None
                    await send_events(socket, [*events, event("pause", request_age=age)])
                await changed.wait()

        with self.notifier.page():
            await until_one_ends(receive, send)

    def _take(self, answer: _Answer) -> None:
        decoder = self._json.decoder(conversation.FROM_BOT)
        move = next(decoder.feed(bytes(answer.move).replace(b"\n", b" ") + b"\n"), None)
        if move and is_move(move) and self._is_asked and answer.request == self._requests:
            move = Message("MOVE", move.data)
            moved = event("moved", move=msgspec.Raw(self._move_to_page.encode(move).rstrip()))
            self._is_asked = False
            self._add(moved)
            self._answer.send_nowait(self._to_seat.encode(move))

    def _hear(self, message: Message) -> None:
        # A refused move does not restart the server's clock.
        if message.type == "MOVE_REQUEST" and not self._was_refused:
            self._asked_at = trio.current_time()
        if message.type in ("ERROR", "MOVE_REQUEST", "GameState"):
            self._was_refused = message.type == "ERROR"
        if message.type in ("MOVE_REQUEST", "GameState", "Result", "END"):
            self._is_asked = message.type == "MOVE_REQUEST"
            self._requests += self._is_asked
        if message.type != raw.RAW:
            self._add(event("line", line=msgspec.Raw(self._to_page.encode(message).rstrip())))
        if not self._ending.is_over:
            self._ending.hear(message, self._in_english)
            if self._ending.is_over:
                self._add_ending()

    def _add_ending(self) -> None:
        at_fault = {score.seat for score in self._ending.scores if score.fault}
        failed = [log for log in self._opponents.values() if log.has_failed or log.seat in at_fault]
        # All opponents run the same command, so the first report is enough.
        self._ending.reports = [log.report() for log in failed[:1]]
        self._add(event("ending", ending=self._ending))

    def _add(self, line: bytes) -> None:
        self._events.append(line)
        self.notifier.notify()
