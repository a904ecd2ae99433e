"""An ordinary client, which connects over TCP and speaks the server's own protocol."""

import math
import socket
from collections import deque
from collections.abc import Sequence
from time import perf_counter
from typing import cast

from turnwire.adapters.seat import Seat, SeatAction, TellServer
from turnwire.codecs import Catalogue, Codec, Limits, Message, raw

from .pipes import File, Line
from .players import Forfeited
from .processes import Process
from .program import Program, Surroundings, decode
from .transcript import FROM_SERVER, TO_SERVER, Closed, Opened

_ACCEPT_INTERVAL = 0.005
_OUTPUT_KEPT = 4 * 1024 * 1024


class Client(Program):
    """Its seat only listens in, to tell the table when it is asked and how the game ends."""

    def __init__(
        self,
        seat: Seat,
        process: Process,
        surroundings: Surroundings,
        listener: socket.socket,
        codec: Codec,
        catalogue: Catalogue,
    ) -> None:
        super().__init__(seat, process, surroundings)
        self._listener = listener
        self._encoder = codec.encoder(catalogue, lambda _: None)
        self._decoder = codec.decoder(catalogue, Limits(), lambda _: None)
        self._unread: deque[Message] = deque()
        self._output_size = 0
        self._asked_at = 0.0
        self._turns_answered = 0

    def join(self) -> Sequence[SeatAction]:
        """The port is for this client alone, so its first message gets it its seat."""
        self.transcript.note(TO_SERVER, Opened())
        deadline = perf_counter() + self._startup_time if self._limit < math.inf else math.inf
        late = f"the bot did not join within {self._startup_time:g} s"
        self._line = self._accept(deadline, late)
        claim = self._next_message(deadline, late)
        if claim.type == raw.RAW:
            raise Forfeited("illegal", f"what the bot sent does not parse: {claim.data['problem']}")
        self.startup = perf_counter() - self._started
        return self.seat.server_connected()

    def answer(self, is_retry: bool) -> Sequence[SeatAction]:
        if not is_retry:
            self._asked_at = perf_counter()
        late = f"the bot sent no move within {self._limit:g} s"
        if is_retry:
            late = f"the bot sent no move that the server took within {self._limit:g} s"
        message = self._next_message(self._asked_at + self._limit, late)
        self._turns_answered = self.seat.desk.turns_asked
        self.slowest_move = max(self.slowest_move, perf_counter() - self._asked_at)
        return [TellServer(message)]

    def sent(self, message: Message) -> None:
        """Its own bytes are in the transcript already."""

    def received(self, message: Message) -> None:
        self._send(self._encoder.encode(message))

    def left(self, reason: str) -> None:
        self.transcript.note(TO_SERVER, Closed(reason, ends_stream=False))

    def dropped(self, reason: str, abrupt: bool) -> None:
        self._send(b"" if abrupt else self._encoder.finish())
        self.transcript.note(FROM_SERVER, Closed(reason, ends_stream=False))
        self.bad_move = reason or None

    def say_goodbye(self, reason: str) -> None:
        if self._line:
            self._line.finish()
        else:
            self._is_stuck = self._process.poll() is None

    def _pass_on(self, message: Message) -> None:
        if message.type == "GameState" and self.seat.desk.turns_asked == self._turns_answered:
            self.seat.desk.withdraw()  # the host has taken its answer

    def _hung_up(self) -> str:
        return "closed its connection"

    def _send(self, data: bytes) -> None:
        if self._line:
            self.transcript.note(FROM_SERVER, data)
            self._line.send(data)

    def _accept(self, deadline: float, late: str) -> Line:
        self._listener.settimeout(_ACCEPT_INTERVAL)
        while True:
            try:
                connection = self._listener.accept()[0]
                break
            except TimeoutError:
                self._pipes.pause(0)
                self._check_if_wanted()
                if self._process.poll() is not None or perf_counter() > deadline:
                    raise self._timeout(late) from None
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        # Each file keeps its socket open. Two sockets, as the directions are waited for apart.
        with connection, connection.dup() as outgoing:
            source, sink = connection.makefile("rb", 0), outgoing.makefile("wb", 0)
        return self._pipes.connect(
            cast(File, source), cast(File, sink), lambda: outgoing.shutdown(socket.SHUT_WR)
        )

    def _next_message(self, deadline: float, late: str) -> Message:
        assert self._line
        reads = self._read_until(deadline, self._line)
        while not self._unread:
            if self._decoder.ended:
                raise self._crash()
            if (data := next(reads, None)) is None:
                raise self._timeout(late)
            if data:
                self._hear(data)
        return self._unread.popleft()

    def _hear(self, data: bytes) -> None:
        self._output_size += len(data)
        if self._output_size > _OUTPUT_KEPT:
            raise Forfeited("illegal", f"the bot sent over {_OUTPUT_KEPT} bytes in one game")
        self.transcript.note(TO_SERVER, data)
        self._unread += decode(self._decoder, data)
