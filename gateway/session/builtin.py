"""Players inside the gateway's process, and the built-in player in particular."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from random import Random

import trio

from turnwire.adapters import conversation
from turnwire.adapters.game import Game
from turnwire.adapters.rules import RulesFault
from turnwire.codecs import Limits, Message

from ..formats import Format
from ..log import Say
from ..net.transport import Transport


class InProcessBot(Transport):
    """An endpoint that is its own transport. It reads real lines, so it sees what any bot would."""

    may_be_script = False
    longest_stall = math.inf

    def __init__(self, game: Game, format: Format) -> None:
        self.transport = self
        self._decoder = format.codec.decoder(game.lines, Limits(), lambda _: None)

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

    async def describe_departure(self) -> str:
        return "the player's input or output ended"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        return None


class BuiltinBot(InProcessBot):
    """Plays the move that the game's `player` function picks."""

    is_person = False

    def __init__(self, game: Game, format: Format, random: Random, say: Say | None = None) -> None:
        super().__init__(game, format)
        self._say = say
        self._player = game.player
        self._random = random
        self._encoder = format.encoder(conversation.FROM_BOT)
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
            move = self._choose() if self._moves else None
            self._answer.send_nowait(self._encoder.encode(move) if move else b"")

    def _choose(self) -> Message | None:
        try:
            return self._player(self._state, self._moves, self._random)
        except RulesFault as fault:
            if self._say:
                self._say(f"the built-in player leaves after {fault.as_cause()}")
            return None
