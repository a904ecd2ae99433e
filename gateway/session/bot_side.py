"""The bot's half of a session: reading its lines, and noticing when it is stuck or gone."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import trio

from turnwire.adapters.game import GameProtocol
from turnwire.adapters.moves import is_move
from turnwire.adapters.seat import Fail, Later, Seat, SeatAction
from turnwire.codecs import Message, ProtocolError, raw

from ..formats import Format
from ..log import Say
from ..net.channel import MESSAGES_A_TURN, Channel
from ..net.link import BACKLOG_LIMIT, Link
from ..net.timers import Timers
from ..net.traffic_log import TrafficLog
from .endpoints import BotEndpoint
from .fallback import Fallback
from .hints import Hints


@dataclass(frozen=True, kw_only=True)
class SessionSetup:
    """The protocol, formats and time limits of one session."""

    protocol: GameProtocol
    bot_format: Format
    server_format: Format
    move_time: float | None
    traffic_log: TrafficLog | None = None
    fallback_after: float | None = None
    bot_writes_lines: bool = True
    reports_progress: bool = True
    reports_result: bool = True
    watch: Callable[[Message], None] | None = None
    """Called with each message for the bot."""


_BEYOND_MOVE_TIME = 1.0


class BotSide:
    """Carries the conversation between a seat and its bot, with the hints and the fallback."""

    def __init__(
        self,
        bot: BotEndpoint,
        link: Link,
        seat: Seat,
        setup: SessionSetup,
        perform: Callable[[Sequence[SeatAction]], None],
        server_is_ready: Callable[[], Awaitable[None]],
        say: Say,
    ) -> None:
        format, move_time = setup.bot_format, setup.move_time
        self._bot = bot
        self._format = format.name
        self._seat = seat
        self._move_time = move_time
        self._perform = perform
        self._server_is_ready = server_is_ready
        self._say = say
        self._channel = Channel(link, format, seat.desk.catalogue, seat.catalogue, "the bot", say)
        self._timers = timers = Timers()
        self._hints = Hints(
            timers, move_time, (lambda _: None) if bot.is_person else say, setup.bot_writes_lines
        )
        self._fallback = Fallback(timers, setup.fallback_after, seat.desk, self._stand_in, say)
        may_be_script = bot.may_be_script and seat.desk.takes_turns
        self._is_script = None if may_be_script else False  # None: not known yet
        self._asked = trio.lowlevel.ParkingLot()
        self._times_asked = 0
        self._owes_move = False
        self._is_over = False
        self._has_stopped_reading = False
        self._input_ended = trio.Event()
        self._is_gone = trio.Event()
        self._departure: str | None = None
        link.on_output_broken = self._is_gone.set

    @property
    def _may_run_out(self) -> bool:
        """Whether the end of its input means no more than that no further moves will come."""
        return bool(self._is_script) or self._bot.is_person

    @property
    def tasks(self) -> list[Callable[[], Awaitable[None]]]:
        """The tasks that must run for as long as the session does."""
        return [self._read, self._await_departure, self._timers.run]

    def tell(self, messages: Sequence[Message]) -> None:
        if self._has_stopped_reading:
            messages = [m for m in messages if m.type in ("Result", "END")]
        # RAW from a seat is a fixed line of one format, and would only be noise in the others.
        self._channel.send(
            [m for m in messages if m.type != raw.RAW or m.data["format"] == self._format]
        )
        if self._times_asked != self._seat.desk.times_asked:
            self._times_asked = self._seat.desk.times_asked
            self._owes_move = True
            self._hints.asked()
            self._hints.input_paused(self._channel.decoder.pending > 0)
            self._asked.unpark_all()
            self._fallback.asked()
            if self._departure:
                self._go_on_after(0)

    def schedule(self, later: Later) -> None:
        self._timers.set("seat", later.seconds, lambda: self._perform(later.then()))

    async def has_room(self) -> None:
        """Wait for a bot that is not reading, or give it up if the fallback can play for it."""
        if not self._fallback.is_possible:
            await self._channel.link.has_room()
        elif self._channel.link.backlog > BACKLOG_LIMIT:
            self._has_stopped_reading = True
            self._lose("the bot has stopped reading")

    def end(self, reason: str, has_result: bool) -> None:
        self._is_over = True
        self._owes_move = has_result and (self._owes_move or self._seat.desk.late_answers > 0)
        self._hints.settled()
        self._channel.finish(reason)
        if has_result and self._departure and not (self._may_run_out or self._fallback.is_possible):
            self._say(f"{self._departure} before the result came")

    async def wait_for_exit(self) -> None:
        """Wait for the bot to read all that it was sent, and to leave."""
        if not await self._channel.link.close_output(self._bot.longest_stall):
            self._say("the bot has stopped reading, and misses the end of the game")
        await self._bot.wait_until_done(self._input_ended, is_behind=self._owes_move)

    async def _read(self) -> None:
        channel = self._channel
        try:
            while not (channel.ended or self._is_over):
                messages = list(await channel.receive())
                self._detect_script(messages)
                if messages and not self._seat.desk.takes_turns:
                    await self._server_is_ready()
                for count, message in enumerate(messages, 1):
                    while self._is_script and is_move(message) and not self._seat.desk.awaits_move:
                        await self._asked.park()
                    if not self._is_over:
                        self._perform(self._seat.desk.from_bot(message))
                        self._note_answer()
                        if is_move(message):
                            self._hints.heard_move()
                    if count % MESSAGES_A_TURN == 0:
                        await trio.lowlevel.checkpoint()
                if self._seat.desk.awaits_move:
                    channel.link.expect_more()
                    self._hints.input_paused(channel.decoder.pending > 0)
        except ProtocolError as error:
            if self._fallback.is_possible:
                self._lose(f"the bot's output is refused ({error})")
            else:
                self._perform([Fail(f"the gateway left because of what the bot sent: {error}")])
        self._is_gone.set()
        while await channel.link.receive():
            pass  # a bot that is still writing must not block before it has read the ending
        self._input_ended.set()

    def _note_answer(self) -> None:
        if self._owes_move and not self._seat.desk.awaits_move:
            self._owes_move = False
            self._hints.settled()

    def _detect_script(self, messages: list[Message]) -> None:
        """Moves that arrive before they are asked for come from a file, not from a bot."""
        if self._is_script is None and (moves := sum(map(is_move, messages))):
            desk = self._seat.desk
            self._is_script = moves > desk.awaits_move + desk.late_answers
            if self._is_script:
                self._say("stdin holds moves in advance; playing one for each request")

    async def _await_departure(self) -> None:
        await self._is_gone.wait()
        if self._is_over:
            return
        if self._is_script and self._channel.ended:
            self._lose("the bot's moves on stdin ran out")
        elif not self._departure:
            self._lose(await self._bot.describe_departure())

    def _lose(self, departure: str) -> None:
        if self._departure or self._is_over:
            return
        self._departure = departure
        if self._fallback.is_possible:
            self._say(f"{departure}; the gateway plays on for it")
            self._go_on_after(0)
        elif self._seat.desk.awaits_move or not self._seat.has_begun:
            self._go_on_without()
        elif not self._may_run_out:
            # Its last move may have been the last it had to make; then the result still counts.
            self._go_on_after((self._move_time or 0) + _BEYOND_MOVE_TIME)

    def _go_on_after(self, seconds: float) -> None:
        self._timers.set("departure", seconds, self._go_on_without)

    def _go_on_without(self) -> None:
        if self._fallback.is_possible:
            self._hints.settled()
            self._perform(self._seat.desk.stand_in(str(self._departure)))
            self._note_answer()
        else:
            self._perform([Fail(f"{self._departure} before the game was over")])

    def _stand_in(self, why: str) -> None:
        if actions := self._seat.desk.stand_in(why, is_late=True):
            self._perform(actions)
            self._owes_move = False
            self._hints.overtaken(self._channel.decoder.pending > 0)
