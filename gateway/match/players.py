"""What all players in a match share, the built-in player, and the clock of a child program."""

import contextlib
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from random import Random
from time import perf_counter

import trio

from turnwire.adapters import conversation, game
from turnwire.adapters.seat import Seat, SeatAction
from turnwire.codecs import Catalogue, Codec, Limits, Message, ProtocolError

from ..net.link import Link
from ..net.timers import Timers
from ..net.transport import Transport
from ..process.child import ChildBot, open_child
from ..process.launch import describe_status
from ..recording.tap import OPENING_NOTE, Traffic
from ..session.local_game import Player
from .folder import Cause
from .schedule import Conditions
from .transcript import FROM_BOT, FROM_SERVER, TO_BOT, TO_SERVER, Closed, Transcript

_TIME_TO_EXIT = 1.0
_LAST_READ_TIME = 0.001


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
