"""Bots that live in the gateway: a built-in player, and a person at the terminal.

Both read and write real pipe lines, so they see exactly what any other bot would.
"""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

import trio

from turnwire.adapters import conversation
from turnwire.adapters.plugins import Game
from turnwire.codecs import Limits, Message
from turnwire.codecs.line_buffer import LineBuffer

from .. import output
from ..channel import Wire
from ..log import printable
from .stdio import StdioTransport


class InsideBot(ABC):
    may_be_script = False
    longest_stall = math.inf

    def __init__(self, game: Game, wire: Wire) -> None:
        self.transport = self
        self._decoder = wire.codec.decoder(game.lines, Limits(), lambda _: None)

    @abstractmethod
    def _hear(self, message: Message) -> None: ...

    @abstractmethod
    async def receive(self) -> bytes: ...

    def send_now(self, data: bytes) -> int:
        for message in self._decoder.feed(data):
            self._hear(message)
        return len(data)

    async def send(self, data: bytes) -> None:
        self.send_now(data)

    def expect_more(self) -> None:
        return None

    async def close_output(self) -> None:
        return None

    def close(self) -> None:
        return None

    async def describe_departure(self) -> str:
        return "the player's input or output ended"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        return None


class BuiltinBot(InsideBot):
    is_person = False

    def __init__(self, game: Game, wire: Wire, random: Random) -> None:
        super().__init__(game, wire)
        self._player = game.player
        self._random = random
        self._encoder = wire.codec.encoder(conversation.FROM_BOT, lambda _: None)
        self._state = Message("GameState")
        self._moves: Sequence[Message] = ()
        self._answer, self._answers = trio.open_memory_channel[bytes](math.inf)

    async def receive(self) -> bytes:
        return await self._answers.receive()

    async def describe_departure(self) -> str:
        return "the built-in player had no legal move to choose from"

    def _hear(self, message: Message) -> None:
        if message.type == "GameState":
            self._state, self._moves = message, ()
        elif message.type == "LegalMoves":
            self._moves = message.lines
        elif message.type == "MOVE_REQUEST":
            move = self._player(self._state, self._moves, self._random) if self._moves else None
            self._answer.send_nowait(self._encoder.encode(move) if move else b"")


class Person(InsideBot):
    is_person = True

    def __init__(self, game: Game, wire: Wire) -> None:
        super().__init__(game, wire)
        self.console = game.console()
        self._keyboard = StdioTransport()
        self._is_typing = os.isatty(0)
        self._buffer = LineBuffer(wire.limits, relaxed=True)
        self._lines: list[bytes] = []
        self._is_asked = False
        self._news = trio.lowlevel.ParkingLot()

    async def receive(self) -> bytes:
        while (line := await self._next_line()) is not None:
            text = line.decode("utf-8-sig", "replace").strip()
            fields = text[5:] if text.upper().startswith("MOVE|") else self.console.parse(text)
            # Lines from a pipe were written beforehand, so they wait until they make sense.
            while not self._is_typing and not (
                self._is_asked if fields else self.console.state.lines
            ):
                await self._news.park()
            if fields and self._is_asked:
                self._is_asked = False
                return f"MOVE|{fields}\n".encode()
            if text:
                self._print(
                    ["It is not your turn."] if fields else self.console.answer(text.lower())
                )
        return b""

    async def _next_line(self) -> bytes | None:
        while not self._lines:
            data = await self._keyboard.receive()
            if not data:
                return self._buffer.take() or None
            self._lines += self._buffer.feed(data)
        return self._lines.pop(0)

    def _hear(self, message: Message) -> None:
        if message.type in ("MOVE_REQUEST", "GameState", "Result"):
            self._is_asked = message.type == "MOVE_REQUEST"
        if lines := self.console.show(message):
            self._print(lines)
        self._news.unpark_all()

    def _print(self, lines: Sequence[str]) -> None:
        prompt = ("Your move> " if self._is_typing else "Your move>\n") if self._is_asked else ""
        data = ("".join(printable(line) + "\n" for line in lines) + prompt).encode()
        output.stdout.write(data, wait=True)
