"""Brings together a bot and a server, or a bot and our own engine, for one game."""

import contextlib
import functools
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import trio

from turnwire.adapters.game import Game
from turnwire.adapters.host import HostOptions
from turnwire.adapters.moves import MoveDesk
from turnwire.adapters.seat import NewSeat, SeatOptions

from ..formats import Format
from ..log import Say
from ..net.transport import Connect, SocketTransport, Transport, socket_pair
from ..process.child import open_child
from ..recording.tap import OPPONENT_NOTE, Tap, Traffic
from ..server.server import Server, new_host, open_server
from .bot_side import SessionSetup
from .builtin import BuiltinBot
from .endpoints import BotEndpoint
from .opponent_log import OpponentLog
from .session import AbortRequest, run_session
from .terminal import Person

_WAIT_FOR_RESULT = 1.0
# As long as the contest's server waits, so that a host with a rule of its own applies that.
_MOVE_TIMES_OF_SILENCE = 5
_SHORTEST_MOVE_TIME = 0.5  # a bot also needs time to start


@dataclass(frozen=True)
class Remote:
    """Somebody else's server."""

    connect: Callable[[Say], Awaitable[Transport]]


@dataclass(frozen=True)
class Local:
    """Our own engine, in this process."""

    game: Game
    host_options: HostOptions
    opponent: Sequence[str] | None
    """The command for each other seat, or None for built-in players."""


@dataclass(frozen=True, kw_only=True)
class Seating(SessionSetup):
    """All that is needed to seat a bot: a session's setup, the seat and the server."""

    new_seat: NewSeat
    seat: str | None
    seat_options: Mapping[str, Any]
    legal_moves: bool
    server: Remote | Local
    builtin_format: Format
    """For built-in players."""

    watch_opponent: Callable[[OpponentLog, str], None] | None = None
    """Called with each line that is logged about a `Local.opponent`."""

    async def play(self, bot: BotEndpoint, tap: Tap, say: Say) -> bool:
        """True if the game came to a result."""
        if isinstance(self.server, Local):
            return await self._play_here(self.server, bot, tap, say)
        connect = functools.partial(self.server.connect, say)
        return await self._run(bot, connect, tap, say, AbortRequest())

    async def _run(
        self, bot: BotEndpoint, connect: Connect, tap: Tap, say: Say, abort: AbortRequest
    ) -> bool:
        spell = bot.console.spell if isinstance(bot, Person) else self.bot_format.spell_move
        options = SeatOptions(
            spell,
            self.move_time,
            self.legal_moves,
            self.seat_options,
            self.seat,
            bot.is_person,
        )
        setup = replace(self, reports_progress=isinstance(self.server, Remote))
        seat = self.new_seat(options)
        may_hang = not (bot.is_person or isinstance(bot, BuiltinBot) or setup.fallback_after)
        if not (may_hang and self.move_time and isinstance(self.server, Local)):
            return await run_session(seat, bot, connect, tap, setup, say, abort)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._abort_if_silent, seat.desk, self.move_time, abort)
            has_result = await run_session(seat, bot, connect, tap, setup, say, abort)
            nursery.cancel_scope.cancel()
        return has_result

    async def _abort_if_silent(self, desk: MoveDesk, limit: float, abort: AbortRequest) -> None:
        """Some hosts only repeat the request or pass the turn, and would do so for ever."""
        checks, heard = 0, desk.moves_heard
        while checks <= _MOVE_TIMES_OF_SILENCE:
            await trio.sleep(max(limit, _SHORTEST_MOVE_TIME))
            owes_move = desk.awaits_move or desk.late_answers
            checks = checks + 1 if owes_move and heard == desk.moves_heard else 0
            heard = desk.moves_heard
        reason = f"the bot at seat {self.seat} is silent long after its {limit:g} s for a move"
        abort.after(_WAIT_FOR_RESULT, reason)

    async def _play_here(self, local: Local, bot: BotEndpoint, tap: Tap, say: Say) -> bool:
        host = new_host(local.game, local.host_options)
        catalogue, abort = self.protocol.catalogue, AbortRequest()

        def say_for_opponent(log: OpponentLog, text: str) -> None:
            if not local.opponent or opponents.cancel_scope.cancel_called:
                return
            say(f"opponent: {text}")
            had_failed = log.has_failed
            log.add(text)
            if log.has_failed and not had_failed:
                tap.note(OPPONENT_NOTE + text)
            if self.watch_opponent:
                self.watch_opponent(log, text)

        async def seat_everybody() -> Transport:
            for seat in local.game.seats:
                if seat != self.seat:
                    run, log = self._for_opponent(local, seat)._run_opponent, OpponentLog(seat)
                    say_for_it = functools.partial(say_for_opponent, log)
                    await opponents.start(run, local, server, log, say_for_it, abort)
            return await _connect_in_process(server, self.seat)

        async with (
            open_server(host, self.server_format, catalogue, Traffic(), lambda _: None) as server,
            trio.open_nursery() as opponents,
        ):
            server.say_fault = say
            has_result = await self._run(bot, seat_everybody, tap, say, abort)
            if not has_result:
                opponents.cancel_scope.cancel()
        return has_result

    def _for_opponent(self, local: Local, seat: str) -> "Seating":
        seating = replace(
            self,
            seat=seat,
            reports_result=False,
            fallback_after=None,
            bot_writes_lines=True,
            watch=None,
        )
        if local.opponent:
            return seating
        return replace(
            seating, new_seat=local.game.seat, legal_moves=True, bot_format=self.builtin_format
        )

    async def _run_opponent(
        self,
        local: Local,
        server: Server,
        tap: Tap,
        say: Say,
        abort: AbortRequest,
        task_status: trio.TaskStatus[None],
    ) -> None:
        async with contextlib.AsyncExitStack() as stack:
            bot: BotEndpoint
            if local.opponent:
                bot = await stack.enter_async_context(open_child(local.opponent, tap, say))
            else:
                random = Random(f"{local.host_options.seed} {self.seat}")
                bot = BuiltinBot(local.game, self.builtin_format, random, server.say_fault)
            task_status.started()
            connect = functools.partial(_connect_in_process, server, self.seat)
            if not await self._run(bot, connect, tap, say, AbortRequest()):
                # Some servers give us the win; others would wait for ever for a newcomer.
                abort.after(_WAIT_FOR_RESULT, f"the opponent at {self.seat} left the game")


async def _connect_in_process(server: Server, seat: str | None) -> Transport:
    """A real socket pair, so that our engine's games take the same path as everybody's."""
    ours, theirs = socket_pair()
    server.handle_soon(SocketTransport(theirs), seat)
    return SocketTransport(ours)
