"""The bot under test: a child process whose output is watched."""

import contextlib
from collections.abc import AsyncIterator, Sequence

import trio

from turnwire.adapters import conversation
from turnwire.adapters.moves import is_move
from turnwire.codecs import Message, ProtocolError, raw

from ..formats import Format
from ..process.child import ChildBot, open_child
from ..recording.tap import Side, Tap, Traffic

_KEPT_OF_STDERR = 4096
_LAST_WORDS = 8
_LONGEST_QUOTE = 120
# The gateway spares a Python bot the flush, but a socket or a pipe of the user's own does not.
_ENVIRONMENT = {"PYTHONUNBUFFERED": ""}


def quote(data: bytes) -> str:
    text = data.decode(errors="replace").strip()
    return f"'{text}'" if len(text) <= _LONGEST_QUOTE else f"'{text[:_LONGEST_QUOTE]}...'"


class _StderrTail(Tap):
    def __init__(self) -> None:
        super().__init__(Traffic(), 0)
        self.kept = b""

    def passed(self, sender: Side, data: bytes) -> None:
        self.kept = (self.kept + data)[-_KEPT_OF_STDERR:]


class Candidate:
    def __init__(self, child: ChildBot, wire: Format, stderr: _StderrTail) -> None:
        self.child = child
        self.moves = 0
        """How many it has written that were not taken yet."""

        self.move = ""
        """The first of those, quoted."""

        self.moved_at = 0.0
        self.stray: str | None = None
        """The first line that was no move, quoted."""

        self.refusal: ProtocolError | None = None
        self.is_gone = False
        self._wire = wire
        self._stderr = stderr
        self._decoder = wire.codec.decoder(conversation.FROM_BOT, wire.limits, lambda _: None)
        self._output = b""
        self._news = trio.lowlevel.ParkingLot()

    @property
    def unfinished(self) -> bytes:
        """What it wrote last, if that is not a whole message."""
        return self._output[-self._decoder.pending :] if self._decoder.pending else b""

    @property
    def last_words(self) -> list[str]:
        lines = self._stderr.kept.decode(errors="replace").splitlines()
        return [line[: 2 * _LONGEST_QUOTE] for line in lines if line.strip()][-_LAST_WORDS:]

    async def tell(self, data: bytes) -> None:
        with contextlib.suppress(OSError):  # its silence or its exit will say more
            await self.child.transport.send(data)

    async def end_input(self) -> None:
        await self.child.transport.close_output()

    async def wait_for_move(self) -> None:
        """Returns also when none can come any more."""
        while not (self.moves or self.is_gone):
            await self._news.park()

    def take_move(self) -> bytes:
        """Its output as it came, so that the gateway judges just what it would in a game."""
        output, self._output = self._output, b""
        self.moves -= 1
        return output

    async def read(self) -> None:
        try:
            with contextlib.suppress(OSError):
                while data := await self.child.transport.receive():
                    self._hear(data)
        except ProtocolError as error:
            self.refusal = error
        self.is_gone = True
        self._news.unpark_all()

    def _hear(self, data: bytes) -> None:
        if not self.moves:
            self._output += data
        for message in (*self._decoder.feed(data), *self._decoder.pause()):
            if not is_move(message):
                self.stray = self.stray or self._quote(message)
                continue
            self.moves += 1
            if self.moves == 1:
                self.move, self.moved_at = self._quote(message), trio.current_time()
                self._news.unpark_all()
        if not self.moves and len(self._output) > self._wire.limits.size:
            self._output = self.unfinished  # the rest is debug output

    def _quote(self, message: Message) -> str:
        encoder = self._wire.encoder_in_mid_stream(conversation.FROM_BOT)
        return quote(raw.unwrap(message) or encoder.encode(message))


@contextlib.asynccontextmanager
async def open_candidate(command: Sequence[str], wire: Format) -> AsyncIterator[Candidate]:
    stderr = _StderrTail()
    async with (
        open_child(
            command, stderr, lambda _: None, shows_stderr=False, environment=_ENVIRONMENT
        ) as child,
        trio.open_nursery() as nursery,
    ):
        candidate = Candidate(child, wire, stderr)
        nursery.start_soon(candidate.read)
        yield candidate
        nursery.cancel_scope.cancel()
