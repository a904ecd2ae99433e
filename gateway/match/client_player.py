"""The player in a match that is a client of the game's own protocol, such as a contest ZIP."""

import math
import socket
from collections import deque
from collections.abc import Sequence
from time import perf_counter

import trio

from turnwire.adapters.moves import is_move
from turnwire.adapters.playback import Passed, Witness
from turnwire.adapters.seat import Seat, SeatAction, TellServer
from turnwire.codecs import Catalogue, Codec, Message, raw

from ..net.transport import SocketTransport
from ..recording.tap import WITHHELD_NOTE
from .players import Forfeited, ProgramPlayer
from .schedule import Conditions
from .transcript import FROM_SERVER, TO_SERVER, Closed

_MOST_FROM_A_CLIENT = 4 * 1024 * 1024


class ClientPlayer(ProgramPlayer):
    """An ordinary client, which connects over TCP and speaks the server's own protocol.

    Its seat only listens in, to learn when the client is asked and how the game ends. A
    `witness` is needed to learn its moves as a bot would write them.
    """

    _is_client = True

    def __init__(
        self,
        name: str,
        seat: Seat,
        conditions: Conditions,
        codec: Codec,
        catalogue: Catalogue,
        listener: socket.socket,
        witness: Witness | None,
    ) -> None:
        super().__init__(name, seat, conditions, codec, catalogue)
        self._listener = listener
        self._encoder = codec.encoder(catalogue, lambda _: None)
        self._unread: deque[Message] = deque()
        self._turns_answered = 0
        self._is_catching_up = bool(conditions.opening_moves)
        self._witness = witness
        self._last_move: Message | None = None

    @property
    def last_move(self) -> Message | None:
        return self._last_move

    async def connect(self) -> Sequence[SeatAction]:
        """The port is for this client alone, so any first message gets it its seat."""
        self.transcript.note(TO_SERVER, {})
        await self._child.transport.close_output()
        self._start_clock(self._startup_time if self._limit < math.inf else math.inf)
        late = f"the bot did not join within {self._startup_time:g} s"
        await self._accept()
        first = await self._next_message(late)
        self.end_turn()
        if first.type == raw.RAW:
            problem = first.data["problem"]
            raise Forfeited(self, "illegal", f"what the bot sent does not parse: {problem}")
        self.startup = perf_counter() - self._started
        return self.seat.server_connected()

    async def answer(self, is_retry: bool) -> Sequence[SeatAction]:
        if not is_retry:
            # It gets all the opening's positions at once, and reading them is part of start-up.
            self._start_move(is_starting_up=self._is_catching_up)
        move = "move that the server took" if is_retry else "move"
        message = await self._next_message(f"the bot sent no {move} within {self._allowance()}")
        self._turns_answered = self.seat.desk.turns_asked
        spent = perf_counter() - self._asked_at
        if self._is_catching_up:
            self.startup, self._is_catching_up = self.startup + spent, False
        else:
            self.slowest_move = max(self.slowest_move, spent)
        if self._witness:
            heard = self._witness.hear(Passed(0.0, 0, False, message))
            self._last_move = next(filter(is_move, heard), None)
        return [TellServer(message)]

    def make_opening_move(self) -> Sequence[SeatAction]:
        actions = super().make_opening_move()
        for action in actions:
            if isinstance(action, TellServer):
                self.transcript.note(TO_SERVER, self._encoder.encode(action.message))
        return actions

    def on_told(self, message: Message) -> None:
        if message.type == "GameState" and self.seat.desk.turns_asked == self._turns_answered:
            self.seat.desk.withdraw()  # the host has taken its answer

    def on_sent(self, message: Message) -> None:
        """Its own bytes are in the transcript already."""

    def on_received(self, message: Message) -> None:
        if self.opening and self.seat.desk.awaits_move:
            # The opening answers this request. A referee needs both in the recording.
            self.transcript.note(FROM_SERVER, WITHHELD_NOTE)
            self.transcript.note(FROM_SERVER, self._encoder.encode(message))
            return
        if self._witness:
            self._witness.hear(Passed(0.0, 0, True, message))
        self._send(self._encoder.encode(message))

    def on_dropped(self, reason: str, abrupt: bool) -> None:
        self._send(b"" if abrupt else self._encoder.finish())
        self.transcript.note(FROM_SERVER, Closed(reason))
        self.bad_move = reason or None

    def on_left(self, reason: str) -> None:
        self.transcript.note(TO_SERVER, Closed(reason))
        self._close_link()

    def _send(self, data: bytes) -> None:
        if self._link:
            self.transcript.note(FROM_SERVER, data)
            self._link.send(data)

    async def _accept(self) -> None:
        """Wait until it connects or exits, as it does when it is killed for being late."""

        async def give_up_at_exit() -> None:
            await self._child.wait()
            waiting.cancel_scope.cancel()

        async with trio.open_nursery() as waiting:
            waiting.start_soon(give_up_at_exit)
            await trio.lowlevel.wait_readable(self._listener)
            self._attach(SocketTransport.accept(self._listener))
            waiting.cancel_scope.cancel()

    async def _next_message(self, late: str) -> Message:
        data: bytes | None = None
        while not self._unread:
            if self._decoder.ended or data == b"":
                raise await self._crash()
            data = await self._link.receive() if self._link else b""
            if self._is_stuck:
                raise Forfeited(self, "timeout", late)
            if self._received + len(data) > _MOST_FROM_A_CLIENT:
                too_much = f"the bot sent over {_MOST_FROM_A_CLIENT} bytes in one game"
                raise Forfeited(self, "illegal", too_much)
            self.transcript.note(TO_SERVER, data)
            self._unread += self._decode(data) if data else ()
        return self._unread.popleft()
