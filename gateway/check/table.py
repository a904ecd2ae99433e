"""A game against our engine in which the check holds one seat, and so decides what the bot gets."""

import contextlib
import math
from collections.abc import AsyncIterator
from dataclasses import dataclass
from random import Random

import trio

from turnwire.adapters import conversation
from turnwire.adapters.game import Game
from turnwire.codecs import Limits, Message

from ..errors import Failure
from ..formats import Format
from ..recording.tap import Traffic
from ..session.seating import Seating

_ENGINE_PATIENCE = 60.0


@dataclass(frozen=True, slots=True)
class Told:
    """A message for the bot, and the very bytes that the gateway wrote for it."""

    message: Message
    data: bytes


class Table:
    """To the session it is the bot and its transport."""

    may_be_script = False
    is_person = False
    longest_stall = math.inf

    def __init__(self, game: Game, wire: Format) -> None:
        self.transport = self
        self.is_over = False
        self._game = game
        self._decoder = wire.codec.decoder(game.lines, Limits(), lambda _: None)
        self._encoder = wire.encoder_in_mid_stream(game.lines)
        self._tell, self._told = trio.open_memory_channel[Told](math.inf)
        self._answer, self._answers = trio.open_memory_channel[bytes](math.inf)
        self._unclaimed = b""
        self._latest: dict[str, Message] = {}

    @property
    def stream_end(self) -> bytes:
        return self._encoder.finish()

    def told(self, message: Message) -> Told:
        """A message of the check's own making."""
        return Told(message, self._encoder.encode(message))

    def builtin_move(self) -> Told:
        state, moves = self._latest["GameState"], self._latest["LegalMoves"].lines
        return self.told(self._game.player(state, moves, Random(0)))

    def play(self, answer: bytes) -> None:
        self._answer.send_nowait(answer)

    async def next_round(self) -> list[Told]:
        """All up to the next request, or up to the end of the game."""
        lines = []
        with trio.move_on_after(_ENGINE_PATIENCE) as waiting:
            async for told in self._told:
                lines.append(told)
                self._latest[told.message.type] = told.message
                if told.message.type == conversation.MOVE_REQUEST.type:
                    return lines
        if waiting.cancelled_caught:
            raise Failure(f"the engine for {self._game.name} has stopped; the bot is not at fault")
        self.is_over = True
        return [*lines[:-1], Told(lines[-1].message, lines[-1].data + self._unclaimed)]

    def send_now(self, data: bytes) -> int:
        for line in data.splitlines(keepends=True):
            self._unclaimed += line
            for message in self._decoder.feed(line):
                self._tell.send_nowait(Told(message, self._unclaimed))
                self._unclaimed = b""
        return len(data)

    async def send(self, data: bytes) -> None:
        self.send_now(data)

    async def receive(self) -> bytes:
        return await self._answers.receive()

    def expect_more(self) -> None:
        return None

    async def close_output(self) -> None:
        self.close()

    def close(self) -> None:
        self._tell.close()

    async def describe_departure(self) -> str:
        return "the bot ended its output"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        return None


@contextlib.asynccontextmanager
async def open_table(game: Game, seating: Seating) -> AsyncIterator[Table]:
    table = Table(game, seating.bot_format)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(seating.play, table, Traffic().new_tap(bot_leg=True), lambda _: None)
        yield table
        nursery.cancel_scope.cancel()
