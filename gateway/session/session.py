"""A session: one game, with a seat between one bot and one server."""

from collections.abc import Awaitable, Callable, Sequence

import trio

from turnwire.adapters.moves import StoodIn
from turnwire.adapters.seat import (
    Fail,
    Finish,
    Later,
    Notice,
    Reconnect,
    Seat,
    SeatAction,
    TellBot,
    TellServer,
)
from turnwire.codecs import ProtocolError, raw

from ..errors import Failure
from ..log import Say, report_fault
from ..net.channel import WAIT_FOR_ROOT, Channel
from ..net.link import Link, open_link
from ..net.transport import Connect
from ..recording.tap import Tap
from .bot_side import BotSide, SessionSetup
from .endpoints import BotEndpoint

_INTERRUPTED = Fail("the gateway was stopped")
_CUT_OFF = Fail("the server closed the connection without a result, in the middle of a message")
_CLOSE_TIMEOUT = 0.5


class AbortRequest:
    """Lets somebody outside a session end it, unless it ends by itself in time."""

    def __init__(self) -> None:
        self._wanted = trio.Event()
        self._notice = (0.0, "")

    def after(self, seconds: float, reason: str) -> None:
        if not self._wanted.is_set():
            self._notice = (seconds, reason)
            self._wanted.set()

    async def wait(self) -> str:
        await self._wanted.wait()
        await trio.sleep(self._notice[0])
        return self._notice[1]


async def run_session(
    seat: Seat,
    bot: BotEndpoint,
    connect: Connect,
    tap: Tap,
    setup: SessionSetup,
    say: Say,
    abort: AbortRequest,
) -> bool:
    """Play one game, and log how it ended. True if it came to a result.

    `tap` is for the bot's leg; the first connection to the server gets the same number.
    """
    tap.opened()
    async with open_link(bot.transport, tap, "client") as link:
        return await _Session(seat, bot, link, tap, setup, say).run(connect, abort)


class _Session:
    """Tells the seat what the server sends, and performs the actions that the seat returns."""

    def __init__(
        self, seat: Seat, bot: BotEndpoint, link: Link, tap: Tap, setup: SessionSetup, say: Say
    ) -> None:
        self._seat = seat
        self._bot_link = link
        self._bot_tap = tap
        self._setup = setup
        self._say = say
        self._bot = BotSide(bot, link, seat, setup, self._perform, self._server_is_ready, say)
        self._server: Channel | None = None
        self._has_connected = trio.Event()
        self._playing = trio.CancelScope()
        self._ending: Finish | Fail | None = None
        self._close_reason = ""
        self._is_reconnecting = False

    async def run(self, connect: Connect, abort: AbortRequest) -> bool:
        async def end_when_aborted() -> None:
            self._end(Fail(await abort.wait()))

        async with trio.open_nursery() as nursery:
            for task in self._bot.tasks:
                nursery.start_soon(self._guarded, task)
            nursery.start_soon(end_when_aborted)
            try:
                self._perform(self._seat.bot_attached())
                with self._playing:
                    while self._ending is None:
                        await self._guarded(lambda: self._run_connection(connect))
                await self._bot.wait_for_exit()
            finally:
                self._end(_INTERRUPTED)
                with trio.move_on_after(_CLOSE_TIMEOUT, shield=True):
                    await self._bot_link.close_output(_CLOSE_TIMEOUT)
            nursery.cancel_scope.cancel()
        return isinstance(self._ending, Finish)

    async def _guarded(self, task: Callable[[], Awaitable[object]]) -> None:
        """After a fault of ours or a plugin's, the game still ends in the ordinary way."""
        try:
            await task()
        except Exception as error:
            self._end_on_fault(error)

    def _end_on_fault(self, error: Exception) -> None:
        report = report_fault(error)
        if self._ending:
            self._say(f"error: {report}")
        self._end(Fail(report))

    async def _run_connection(self, connect: Connect) -> None:
        try:
            transport = await connect()
        except Failure as failure:
            self._end(Fail(str(failure)))
            return
        tap = self._bot_tap.open_server_leg(is_first=not self._is_reconnecting)
        self._is_reconnecting = False
        format, catalogue = self._setup.server_format, self._setup.protocol.catalogue
        async with open_link(transport, tap, "server") as link:
            self._server = Channel(link, format, catalogue, catalogue, "the server", self._say)
            if self._setup.traffic_log:
                self._server.observer = self._setup.traffic_log.observer(transport)
            try:
                self._perform(await self._open(self._server))
                self._has_connected.set()
                while not (self._ending or self._is_reconnecting):
                    self._perform(await self._read_server(self._server))
                    if not self._seat.desk.awaits_move:
                        link.expect_more()
                    await self._bot.has_room()
                    await link.has_room()
            except Exception as error:
                self._end_on_fault(error)
            finally:
                if not self._is_reconnecting:
                    self._end(_INTERRUPTED)
                self._server.finish(self._close_reason or "connecting again")
                self._server = None
                await link.hang_up(_CLOSE_TIMEOUT)

    async def _open(self, channel: Channel) -> list[SeatAction]:
        """The first actions. They wait a moment for an XML root that we are to answer in."""
        actions = list(self._seat.server_connected())
        with trio.move_on_after(WAIT_FOR_ROOT):
            while channel.awaits_opening and not any(isinstance(a, Finish | Fail) for a in actions):
                actions += await self._read_server(channel)
        return actions

    async def _server_is_ready(self) -> None:
        """Holds back a bot that writes without being asked."""
        await self._has_connected.wait()
        if self._server:
            await self._server.link.has_room()

    async def _read_server(self, channel: Channel) -> list[SeatAction]:
        """The actions for all messages of one read, so that the bot gets them in one write."""
        actions: list[SeatAction] = []
        try:
            for message in await channel.receive():
                if message.type == raw.RAW and channel.ended and not channel.decoder.ended:
                    return [*actions, _CUT_OFF]
                actions += self._seat.from_server(message)
                if actions and isinstance(actions[-1], Finish | Fail | Reconnect):
                    return actions
        except ProtocolError as error:
            return [*actions, Fail(f"the gateway left because of what the server sent: {error}")]
        return [*actions, *self._seat.server_closed()] if channel.ended else actions

    def _perform(self, actions: Sequence[SeatAction]) -> None:
        if self._ending is None:
            self._dispatch(actions)

    def _dispatch(self, actions: Sequence[SeatAction]) -> None:
        """Send the messages first, so that logging cannot delay a move."""
        if self._server and (to_server := [a.message for a in actions if type(a) is TellServer]):
            self._server.send(to_server)
        if to_bot := [a.message for a in actions if type(a) is TellBot]:
            self._bot.tell(to_bot)
        for action in actions:
            if isinstance(action, StoodIn):
                self._bot_tap.note(action.text)
            if isinstance(action, Notice):
                if self._setup.reports_progress or not action.is_progress:
                    self._say(action.text)
            elif isinstance(action, TellBot) and self._setup.watch:
                self._setup.watch(action.message)
            elif isinstance(action, Later):
                self._bot.schedule(action)
            elif isinstance(action, Reconnect):
                self._is_reconnecting = True
            elif isinstance(action, Finish | Fail):
                self._end(action)

    def _end(self, ending: Finish | Fail) -> None:
        """Only the first ending counts."""
        if self._ending:
            return
        self._ending = ending
        self._has_connected.set()
        if isinstance(ending, Finish):
            error, report = None, f"game over: {ending.summary}"
        else:
            move = self._seat.desk.last_move
            last = f"Last move sent: {self._seat.desk.spell(move)}" if move else "No move was sent"
            error = f"{ending.reason.rstrip('. ')}. {last}"
            report = f"error: {error}"
        self._close_reason = error or "the game is over"
        self._seat.desk.withdraw()
        self._dispatch(self._seat.close(error))
        self._bot.end(self._close_reason, has_result=error is None)
        self._playing.cancel()
        if error or self._setup.reports_result:
            self._say(report)
