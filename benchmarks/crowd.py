"""The server and the bots of many games on both sides of one relay, in one light loop."""

import contextlib
import heapq
import re
import selectors
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .move_latency import Step
from .rig import read_through

_PATIENCE = 60.0


class Exchange(NamedTuple):
    """One move: what the server asks, the bot hears, the bot answers, and the server gets."""

    question: bytes
    heard: bytes
    answer: bytes
    move: bytes


@dataclass(slots=True)
class _Game:
    server: socket.socket
    bot: socket.socket
    room: bytes
    turn: int
    due: float = 0.0
    asked_at: float = 0.0
    awaited_at: socket.socket | None = None
    awaited: bytes = b""


class Crowd:
    """Every byte must be as in a game that had the relay to itself, or it raises ValueError."""

    def __init__(
        self,
        port: int,
        listener: socket.socket,
        script: tuple[bytes, Sequence[Step]],
        translates: bool,
        stack: contextlib.ExitStack,
    ) -> None:
        self._port = port
        self._listener = listener
        self._opening = script[0]
        self._steps = [step for step in script[1] if step.xml_move]
        self._translates = translates
        self._stack = stack
        self._room = re.findall(rb'roomId="([^"]+)"', self._opening)[0]
        self._selector = stack.enter_context(selectors.DefaultSelector())
        self._games: list[_Game] = []
        alone = self._seat(self._room)
        self._exchanges = [self._exchange(alone, step) for step in self._steps]
        for step, exchange in zip(self._steps, self._exchanges, strict=True):
            self._check_meaning(step, exchange)

    def add_games(self, count: int) -> None:
        """Each has a room of its own, and they stand at different turns."""
        for number in range(count):
            game = self._seat(b"%08d" % number + self._room[8:])
            game.turn = number
            for end in (game.server, game.bot):
                end.settimeout(None)  # a timeout costs a system call more for each read and write
                self._selector.register(end, selectors.EVENT_READ, (game, end))
            self._games.append(game)

    def play(self, seconds: float, interval: float) -> list[float]:
        """How long each move took. A game that is late for its next move asks for it at once."""
        games, start, times = self._games, time.perf_counter(), []
        waiting = [
            (start + interval * index / len(games), index, game) for index, game in enumerate(games)
        ]
        under_way = 0
        while waiting or under_way:
            while waiting and waiting[0][0] <= time.perf_counter():
                due, _, game = heapq.heappop(waiting)
                self._ask(game, due)
                under_way += 1
            pause = waiting[0][0] - time.perf_counter() if waiting else _PATIENCE
            events = self._selector.select(pause)
            if not (events or waiting):
                raise ValueError(f"{under_way} moves are lost")
            for key, _ in events:
                game, end = key.data
                if self._hear(game, end):
                    now = time.perf_counter()
                    times.append(now - game.asked_at)
                    under_way -= 1
                    if (due := game.due + interval if interval else now) < start + seconds:
                        heapq.heappush(waiting, (due, id(game), game))
        return times

    def _ask(self, game: _Game, due: float) -> None:
        game.turn = (game.turn + 1) % len(self._exchanges)
        exchange = self._exchanges[game.turn]
        question = exchange.question.replace(self._room, game.room)
        game.awaited_at, game.awaited = game.bot, exchange.heard.replace(self._room, game.room)
        game.due, game.asked_at = due, time.perf_counter()
        game.server.sendall(question)

    def _hear(self, game: _Game, end: socket.socket) -> bool:
        """True if that completes a move."""
        data = end.recv(65536)
        if not (data and end is game.awaited_at and game.awaited.startswith(data)):
            raise ValueError(f"expected {game.awaited[:200]!r}, but got {data[:200]!r}")
        game.awaited = game.awaited[len(data) :]
        if game.awaited:
            return False
        if end is game.server:
            return True
        exchange = self._exchanges[game.turn]
        game.awaited_at, game.awaited = game.server, exchange.move.replace(self._room, game.room)
        game.bot.sendall(exchange.answer.replace(self._room, game.room))
        return False

    def _seat(self, room: bytes) -> _Game:
        """A game after its first move."""
        bot = self._stack.enter_context(socket.create_connection(("127.0.0.1", self._port)))
        bot.sendall(b"\n")  # shows that it is no health check
        server = self._stack.enter_context(self._listener.accept()[0])
        for end in (bot, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            end.settimeout(_PATIENCE)
        read_through(server, b"/>") if self._translates else server.recv(1)
        server.sendall(self._opening.replace(self._room, room))
        game = _Game(server, bot, room, 0)
        self._exchange(game, self._steps[0])
        return game

    def _exchange(self, game: _Game, step: Step) -> Exchange:
        question = step.question.replace(self._room, game.room)
        game.server.sendall(question)
        heard = read_through(game.bot, b"MOVE_REQUEST|" if self._translates else question[-40:])
        answer = step.pipe_move if self._translates else step.xml_move
        game.bot.sendall(answer)
        return Exchange(question, heard, answer, read_through(game.server, b"</room>"))

    def _check_meaning(self, step: Step, exchange: Exchange) -> None:
        if self._translates:
            turn = re.findall(rb' turn="(\d+)"', step.question)[0]
            values = re.findall(rb":(\w+)[;\n]", step.pipe_move)
            is_right = b"CURRENT|turn:%b;" % turn in exchange.heard and all(
                b'"%b"' % value in exchange.move for value in values
            )
        else:
            is_right = (exchange.heard, exchange.move) == (step.question, step.xml_move)
        if not is_right:
            raise ValueError(f"even a game alone goes wrong: {exchange}")
