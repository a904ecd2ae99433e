"""A person who plays at the terminal."""

import os
from collections.abc import Sequence

import trio

from turnwire.adapters.game import Game
from turnwire.codecs import Message
from turnwire.codecs.lines import LineBuffer
from turnwire.codecs.text import to_text

from .. import output
from ..formats import Format
from ..log import printable
from ..net.transport import StdioTransport
from .builtin import InProcessBot


class Person(InProcessBot):
    """Draws the game with its `Console`, and reads typed moves."""

    is_person = True

    def __init__(self, game: Game, format: Format) -> None:
        super().__init__(game, format)
        self.console = game.console()
        self._keyboard = StdioTransport()
        self._is_typing = os.isatty(0)
        self._buffer = LineBuffer(format.limits, relaxed=True)
        self._lines: list[bytes] = []
        self._is_asked = False
        self._changed = trio.lowlevel.ParkingLot()

    async def receive(self) -> bytes:
        while (line := await self._next_line()) is not None:
            text = to_text(line).strip()
            fields = text[5:] if text.upper().startswith("MOVE|") else self.console.parse(text)
            # Lines from a pipe were written beforehand, so they wait until they make sense.
            while not self._is_typing and not (
                self._is_asked if fields else self.console.state.lines
            ):
                await self._changed.park()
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
        self._changed.unpark_all()

    def _print(self, lines: Sequence[str]) -> None:
        prompt = ("Your move> " if self._is_typing else "Your move>\n") if self._is_asked else ""
        data = ("".join(printable(line) + "\n" for line in lines) + prompt).encode()
        output.stdout.write(data, wait=True)
