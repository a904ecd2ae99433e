"""The three kinds of player in a match: built-in bots, bots that read lines, and TCP clients."""

import contextlib
import math
import socket
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from random import Random
from time import perf_counter

import trio

from turnwire.adapters import conversation, game
from turnwire.adapters.moves import is_move
from turnwire.adapters.playback import Passed, Witness
from turnwire.adapters.seat import Fail, Notice, Seat, SeatAction, TellBot, TellServer
from turnwire.codecs import Catalogue, Codec, Limits, Message, ProtocolError, raw

from ..net.link import Link
from ..net.timers import Timers
from ..net.transport import SocketTransport, Transport
from ..process.child import ChildBot, open_child
from ..process.launch import describe_status
from ..recording.tap import OPENING_NOTE, WITHHELD_NOTE, Traffic
from ..session.local_game import Player
from .folder import Cause
from .schedule import Conditions
from .transcript import FROM_BOT, FROM_SERVER, TO_BOT, TO_SERVER, Closed, Transcript

_TIME_TO_EXIT = 1.0
_LAST_READ_TIME = 0.001
_RECORDED_STDOUT = 1024 * 1024
_MOST_FROM_A_CLIENT = 4 * 1024 * 1024


class Forfeited(Exception):
    """A bot has lost by its own fault. The reason is a sentence about "the bot"."""

    def __init__(self, player: "MatchPlayer", cause: Cause, reason: str) -> None:
        super().__init__(reason)
        self.player, self.cause = player, cause


class MatchPlayer(Player, ABC):
    """A player whose moves are timed, and whose traffic goes into a transcript."""

    def __init__(self, name: str, seat: Seat, conditions: Conditions) -> None:
        super().__init__(name, seat, conditions.bot_format)
        self.transcript = Transcript()
        self.slowest_move = 0.0
        self.startup = 0.0
        self.seed: int | None = None
        self.exit_status: int | None = None
        self.bad_move: str | None = None
        """Why its last answer was wrong, if that went to the host all the same."""

        self.opening: deque[Message] = deque()
        """The opening's moves that are still to be made; all players of a game share it."""

        self.move_time = conditions.move_time
        self._held_request: list[Message] = []

    @property
    def last_move(self) -> Message | None:
        return self.seat.desk.last_move

    def tell(self, message: Message) -> None:
        if message.type == "WELCOME" and self.move_time and "timeLimit" in message.data:
            # Some seats pass on the host's limit, and the bot may have its own.
            limit = conversation.welcome("", None, self.move_time).data["timeLimit"]
            message = Message("WELCOME", {**message.data, "timeLimit": limit}, message.lines)
        if self.opening and message.type in ("LegalMoves", "MOVE_REQUEST"):
            self._held_request.append(message)
        else:
            super().tell(message)

    def make_opening_move(self) -> Sequence[SeatAction]:
        """Answer for the bot, which sees the positions of the opening but no request."""
        move = self.opening.popleft()
        self._held_request.clear()
        self.transcript.note(FROM_SERVER, OPENING_NOTE + self.seat.desk.spell(move))
        return self.seat.desk.from_bot(move)

    def end_opening(self) -> None:
        """Pass on a request that is still open, as one may be where seats move at the same time."""
        for message in self._held_request:
            self.tell(message)

    async def connect(self) -> Sequence[SeatAction]:
        """Raises Forfeited, as `answer` does."""
        self.transcript.note(FROM_BOT, {} if self.seed is None else {"seed": self.seed})
        self.transcript.note(TO_SERVER, {})
        return [*self.seat.bot_attached(), *self.seat.server_connected()]

    @abstractmethod
    async def answer(self, is_retry: bool) -> Sequence[SeatAction]:
        """Wait for its move. In a retry, the clock runs on."""

    def end_turn(self) -> None:
        """Its answer has been taken, and its clock stops."""

    async def finish(self, deadline: float) -> bool:
        """Give it until then to exit. False if it had to be killed."""
        return True

    def on_sent(self, message: Message) -> None:
        self.transcript.note(TO_SERVER, message)

    def on_received(self, message: Message) -> None:
        self.transcript.note(FROM_SERVER, message)

    def on_dropped(self, reason: str, abrupt: bool) -> None:
        self.transcript.note(FROM_SERVER, Closed(reason, ends_stream=not abrupt))


class BuiltinPlayer(MatchPlayer):
    """One of the game's own strategies, called directly."""

    def __init__(
        self, name: str, seat: Seat, conditions: Conditions, choose: game.Player, random: Random
    ) -> None:
        super().__init__(name, seat, conditions)
        self._choose = choose
        self._random = random

    async def answer(self, is_retry: bool) -> Sequence[SeatAction]:
        start = perf_counter()
        move = self._choose(self.state, self.legal_moves, self._random)
        self.slowest_move = max(self.slowest_move, perf_counter() - start)
        self.transcript.note(FROM_BOT, move)
        return self.seat.desk.from_bot(move)

    def on_told(self, message: Message) -> None:
        self.transcript.note(TO_BOT, message)

    def on_left(self, reason: str) -> None:
        self.transcript.note(TO_SERVER, Closed(reason, ends_stream=True))
        self.transcript.note(TO_BOT, Closed(reason, ends_stream=True))


class ProgramPlayer(MatchPlayer):
    """A player that is a child program. This class keeps its clock and finds out how it ended."""

    _is_client = False
    _child: ChildBot
    _nursery: trio.Nursery
    _stack: contextlib.AsyncExitStack

    def __init__(
        self, name: str, seat: Seat, conditions: Conditions, codec: Codec, incoming: Catalogue
    ) -> None:
        super().__init__(name, seat, conditions)
        self._limit = conditions.time_limit or math.inf
        self._margin = conditions.time_margin
        self._startup_time = conditions.startup_time
        self._decoder = codec.decoder(incoming, Limits(), lambda _: None)
        self._link: Link | None = None
        self._received = 0
        self._started = self._asked_at = 0.0
        self._timers = Timers()
        self._is_stuck = False

    async def start(
        self, command: Sequence[str], folder: str, seed: int, stack: contextlib.AsyncExitStack
    ) -> None:
        """The program runs until the stack is closed."""
        self.seed = seed
        child = open_child(
            command,
            self.transcript.stderr,
            environment={"TURNWIRE_SEED": str(seed)},
            folder=folder,
            logs_to_stdout=self._is_client,
        )
        self._child = await stack.enter_async_context(child)
        self._nursery = await stack.enter_async_context(trio.open_nursery())
        self._stack, self._started = stack, perf_counter()
        self._nursery.start_soon(self._timers.run)
        stack.callback(self._nursery.cancel_scope.cancel)
        stack.callback(self._child.kill)
        if not self._is_client:
            self._attach(self._child.transport)

    async def finish(self, deadline: float) -> bool:
        if not self._is_stuck:
            with trio.move_on_at(deadline):
                while self._link and await self._link.receive():
                    pass
                await self._child.wait()
            self.exit_status = self._child.exit_status
        return self.exit_status is not None

    def _attach(self, transport: Transport) -> None:
        self._link = Link(transport, Traffic().new_tap(), "client", self._nursery)
        self._stack.callback(transport.close)
        self._stack.callback(self._link.stop)

    def end_turn(self) -> None:
        self._timers.stop("move")

    def _close_link(self) -> None:
        self.end_turn()
        if self._link:
            self._nursery.start_soon(self._link.close_output, math.inf)
        else:
            self._is_stuck = self._child.exit_status is None

    def _start_move(self, is_starting_up: bool) -> None:
        extra = self._started + self._startup_time - perf_counter() if is_starting_up else 0
        self._start_clock(max(0, extra) + self._limit + self._margin)

    def _allowance(self) -> str:
        margin = f" and a margin of {self._margin:g} s" if self._margin else ""
        return f"{self._limit:g} s{margin}"

    def _start_clock(self, seconds: float) -> None:
        """A timer is cheaper than a cancel scope for each move. Killing the bot ends the read."""
        self._asked_at = perf_counter()
        self._timers.set("move", seconds, self._allow_last_read)

    def _allow_last_read(self) -> None:
        """If it was we who were slow, the answer is waiting, and the bot must not pay."""
        self._timers.set("move", _LAST_READ_TIME, self._kill_as_late)

    def _kill_as_late(self) -> None:
        self._is_stuck = self._child.exit_status is None
        self._child.kill()

    def _decode(self, data: bytes) -> list[Message]:
        self._received += len(data)
        try:
            messages = list(self._decoder.feed(data) if data else self._decoder.finish())
            return [*messages, *self._decoder.pause()] if self._decoder.pending else messages
        except ProtocolError as error:
            raise Forfeited(self, "illegal", f"what the bot sent is refused: {error}") from None

    async def _crash(self) -> Forfeited:
        self.end_turn()
        with trio.move_on_after(_TIME_TO_EXIT):
            await self._child.wait()
        self._is_stuck = (status := self._child.exit_status) is None
        has_hung_up = self._is_client and status is None
        what = "closed its connection" if has_hung_up else describe_status(status)
        return Forfeited(self, "crash", f"the bot {what} before the game was over")


class LinePlayer(ProgramPlayer):
    """A bot that reads and writes lines on its stdin and stdout, as under `turnwire play`.

    Its lines are held back until it must move, so it wakes once a move, and in nobody else's time.
    """

    def __init__(
        self, name: str, seat: Seat, conditions: Conditions, codec: Codec, client_prefix: str | None
    ) -> None:
        """`client_prefix` is to be suggested if it never moves, as it looks like a client."""
        super().__init__(name, seat, conditions, codec, conversation.FROM_BOT)
        self._client_prefix = client_prefix
        self._encoder = codec.encoder(seat.catalogue, lambda _: None)
        self._unsent: list[bytes] = []
        self._has_moved = False

    async def answer(self, is_retry: bool) -> Sequence[SeatAction]:
        if self._has_moved and (unasked := await self._child.transport.receive_waiting()):
            self._moves_in(unasked)
        self._flush()
        if not is_retry:
            # No line says that a bot is ready, so start-up lasts until its first move.
            self._start_move(is_starting_up=not self._has_moved)
        while True:
            assert self._link
            data = await self._link.receive()
            if self._is_stuck:
                break
            spent = perf_counter() - self._asked_at
            for move in self._moves_in(data):
                if actions := self._submit(move):
                    self._charge(spent)
                    self._has_moved = True
                    return actions
            if not data:
                raise self._with_hint(await self._crash())
        self._charge(perf_counter() - self._asked_at)
        raise self._with_hint(Forfeited(self, "timeout", self._explain_silence()))

    def on_told(self, message: Message) -> None:
        self._unsent.append(self._encoder.encode(message))

    def on_left(self, reason: str) -> None:
        self.transcript.note(TO_SERVER, Closed(reason, ends_stream=True))
        self._unsent.append(self._encoder.finish())
        self._flush()
        self._close_link()
        self.transcript.note(TO_BOT, Closed(reason))

    def _flush(self) -> None:
        assert self._link
        data = b"".join(self._unsent)
        self._unsent.clear()
        self.transcript.note(TO_BOT, data)
        self._link.send(data)

    def _moves_in(self, data: bytes) -> list[Message]:
        """Of a flood of output, only the moves are recorded."""
        is_flood = self._received + len(data) > _RECORDED_STDOUT
        if not is_flood:
            self.transcript.note(FROM_BOT, data or Closed())
        moves = list(filter(is_move, self._decode(data)))
        if is_flood and moves:
            self.transcript.note(FROM_BOT, b"\n")
            self.transcript.note(FROM_BOT, moves[0])
        return moves

    def _submit(self, move: Message) -> Sequence[SeatAction]:
        """Bring a move to the seat's desk. Empty if the desk asks for another."""
        actions = self.seat.desk.from_bot(move)
        if self.seat.desk.awaits_move:
            for action in actions:
                if isinstance(action, TellBot):
                    self.tell(action.message)
            self._flush()
            return ()
        for action in actions:
            if isinstance(action, Fail):
                raise Forfeited(self, "illegal", action.reason)
            if isinstance(action, Notice):  # the desk remarks only on a bad move
                self.bad_move = action.text
        return actions

    def _charge(self, seconds: float) -> None:
        if self._has_moved:
            self.slowest_move = max(self.slowest_move, seconds)
        else:
            self.startup = seconds

    def _explain_silence(self) -> str:
        silence = f"the bot sent no {'legal ' if self.error else ''}move within {self._allowance()}"
        if not self._has_moved:
            silence += f", on top of {self._startup_time:g} s for start-up"
        if self._decoder.pending:
            return f"{silence}; it began a line, but sent no newline"
        if self.error:
            return f"{silence}; it had been told: {self.error}"
        if self._has_moved or self._client_prefix:
            return silence
        return f"{silence}; does it flush its output?"

    def _with_hint(self, forfeit: Forfeited) -> Forfeited:
        if self._has_moved or self.error or not self._client_prefix:
            return forfeit
        hint = f"if it is a contest client, write {self._client_prefix}: before its command"
        return Forfeited(self, forfeit.cause, f"{forfeit}; {hint}")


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
