"""Who sits at a seat: what all have in common, and the built-in bots."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from time import perf_counter

from turnwire.adapters import game as plugins
from turnwire.adapters.seat import Seat, SeatAction
from turnwire.codecs import Message, raw

from .results import Cause
from .transcript import FROM_BOT, FROM_SERVER, TO_BOT, TO_SERVER, Closed, Opened, Transcript


class Forfeited(Exception):
    """`reason` is a sentence about "the bot"."""

    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


class Player(ABC):
    """The table tells it what its seat says and what passes between its seat and the host."""

    seed: int | None = None

    def __init__(self, seat: Seat, bot_format: str) -> None:
        self.seat = seat
        self.transcript = Transcript()
        self.state = Message("GameState")
        self.result: Message | None = None
        self.complaint: str | None = None
        """The last ERROR since its last answer."""

        self.bad_move: str | None = None
        """Why its last answer was wrong, if that went to the host all the same."""

        self.slowest_move = 0.0
        self.startup = 0.0
        self.exit_status: int | None = None
        self._format = bot_format

    def join(self) -> Sequence[SeatAction]:
        self.transcript.note(FROM_BOT, Opened(self.seed))
        self.transcript.note(TO_SERVER, Opened())
        return [*self.seat.bot_attached(), *self.seat.server_connected()]

    def tell(self, message: Message) -> None:
        match message.type:
            case "GameState":
                self.state = message
            case "Result":
                self.result = message
            case "ERROR":
                self.complaint = message.data["message"]
            case raw.RAW if message.data["format"] != self._format:
                return
        self._pass_on(message)

    def sent(self, message: Message) -> None:
        self.transcript.note(TO_SERVER, message)

    def received(self, message: Message) -> None:
        self.transcript.note(FROM_SERVER, message)

    def left(self, reason: str) -> None:
        self.transcript.note(TO_SERVER, Closed(reason))

    def dropped(self, reason: str, abrupt: bool) -> None:
        self.transcript.note(FROM_SERVER, Closed(reason, ends_stream=not abrupt))

    @abstractmethod
    def answer(self, is_retry: bool) -> Sequence[SeatAction]:
        """Wait for its move. In a retry, the clock runs on. Raises Forfeited, as `join` may."""

    @abstractmethod
    def say_goodbye(self, reason: str) -> None: ...

    def see_off(self, deadline: float) -> bool:
        """Give it until then to end by itself. False if it lingers."""
        return True

    @abstractmethod
    def _pass_on(self, message: Message) -> None:
        """A line or block of the bot's conversation."""


def any_move(state: Message, moves: Sequence[Message], random: Random) -> Message:
    return random.choice(moves)


class Builtin(Player):
    def __init__(self, seat: Seat, bot_format: str, choose: plugins.Player, random: Random) -> None:
        super().__init__(seat, bot_format)
        self._choose = choose
        self._random = random
        self._moves: Sequence[Message] = ()

    def answer(self, is_retry: bool) -> Sequence[SeatAction]:
        start = perf_counter()
        move = self._choose(self.state, self._moves, self._random)
        self.slowest_move = max(self.slowest_move, perf_counter() - start)
        self.transcript.note(FROM_BOT, move)
        return self.seat.desk.from_bot(move)

    def say_goodbye(self, reason: str) -> None:
        self.transcript.note(TO_BOT, Closed(reason))

    def _pass_on(self, message: Message) -> None:
        self.transcript.note(TO_BOT, message)
        if message.type == "LegalMoves":
            self._moves = message.lines
