"""The bot that is being checked: a child process whose output is read all the time."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from typing import TypeVar

import trio

from turnwire.adapters import conversation
from turnwire.adapters.moves import is_move
from turnwire.codecs import Message, ProtocolError, raw

from ..formats import Format
from ..process.child import ChildBot, StderrTail, open_child

_B = TypeVar("_B", bound="CheckedBot")

_STDERR_KEPT = 64 * 1024
_STDERR_LINES = 8
_LONGEST_QUOTE = 120
# The gateway spares a Python bot the flush, but a socket or a pipe of the user's own does not.
_ENVIRONMENT = {"PYTHONUNBUFFERED": ""}


def quote(data: bytes) -> str:
    text = data.decode(errors="replace").strip()
    return f"'{text}'" if len(text) <= _LONGEST_QUOTE else f"'{text[:_LONGEST_QUOTE]}...'"


class CheckedBot:
    """Notes the moves of a bot, and all else that it writes, whether it was asked or not."""

    def __init__(self, child: ChildBot, bot_format: Format, stderr: StderrTail) -> None:
        self.child = child
        self.moves = 0
        """How many moves it has written that were not taken yet."""

        self.move = Message("MOVE")
        """The first of those."""

        self.moved_at = 0.0
        self.stray: str | None = None
        """The first line that was not a move, quoted."""

        self.unfinished = b""
        """What it wrote last, if that is not a whole message."""

        self.refusal: ProtocolError | None = None
        self.is_gone = False
        self.format = bot_format
        self._stderr = stderr
        self._output_changed = trio.lowlevel.ParkingLot()

    @property
    def last_stderr(self) -> list[str]:
        lines = [line[: 2 * _LONGEST_QUOTE] for line in self._stderr.lines() if line.strip()]
        return lines[-_STDERR_LINES:]

    def quoted(self, message: Message) -> str:
        encoder = self.format.encoder_in_mid_stream(conversation.FROM_BOT)
        return quote(raw.unwrap(message) or encoder.encode(message))

    async def tell(self, data: bytes) -> None:
        with contextlib.suppress(OSError):  # its silence or its exit will say more
            await self.child.transport.send(data)

    async def end_input(self) -> None:
        await self.child.transport.close_output()

    async def wait_for_move(self) -> None:
        """Also returns when none can come any more."""
        while not (self.moves or self.is_gone):
            await self._output_changed.park()

    async def read(self) -> None:
        decoder = self.format.decoder(conversation.FROM_BOT)
        try:
            with contextlib.suppress(OSError):
                while data := await self.child.transport.receive():
                    for message in (*decoder.feed(data), *decoder.pause()):
                        self._note(message)
                    pending = decoder.pending
                    self.unfinished = (self.unfinished + data)[-pending:] if pending else b""
        except ProtocolError as error:
            self.refusal = error
        self.is_gone = True
        self._output_changed.unpark_all()

    def _note(self, message: Message) -> None:
        if not is_move(message):
            self.stray = self.stray or self.quoted(message)
            return
        self.moves += 1
        if self.moves == 1:
            self.move, self.moved_at = message, trio.current_time()
            self._output_changed.unpark_all()


@contextlib.asynccontextmanager
async def open_bot(
    command: Sequence[str], bot_format: Format, bot_class: type[_B]
) -> AsyncIterator[_B]:
    stderr = StderrTail(_STDERR_KEPT)
    async with (
        open_child(command, stderr, environment=_ENVIRONMENT) as child,
        trio.open_nursery() as nursery,
    ):
        bot = bot_class(child, bot_format, stderr)
        nursery.start_soon(bot.read)
        yield bot
        nursery.cancel_scope.cancel()
