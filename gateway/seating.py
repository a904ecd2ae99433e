"""Brings together a bot and a server, or a bot and our own engine, for one game."""

import contextlib
import functools
import socket
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import trio

from turnwire.adapters import conversation
from turnwire.adapters.host import Host, HostOptions
from turnwire.adapters.plugins import GameProtocol
from turnwire.adapters.seat import Seat, SeatOptions
from turnwire.codecs import Message, raw

from . import tcp
from .bots import Bot
from .bots.child import open_child
from .channel import Wire
from .log import Say
from .server import Server, open_server
from .session import Connect, SessionSetup, run_session
from .traffic import Tap, Traffic
from .transport import SocketTransport, Transport

_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Remote:
    address: tcp.Address
    patience: float
    advice: str


@dataclass(frozen=True)
class Local:
    host: Callable[[HostOptions], Host]
    seed: int
    seat: str
    other_seats: Sequence[str]
    opponent: Sequence[str] | None
    """The command for each other seat, or None for built-in players."""


@dataclass(frozen=True)
class Seating:
    protocol: GameProtocol
    new_seat: Callable[[SeatOptions], Seat]
    seat_options: Mapping[str, Any]
    legal_moves: bool
    move_time: float | None
    bot_wire: Wire
    server_wire: Wire
    server: Remote | Local

    async def play(self, bot: Bot, tap: Tap, say: Say) -> bool:
        """True if the game came to a result."""
        if isinstance(self.server, Local):
            async with self._table(self.server, say) as connect:
                return await self._run(bot, connect, tap, say)
        remote = self.server
        connect = functools.partial(
            tcp.connect, remote.address, remote.patience, say, remote.advice
        )
        return await self._run(bot, connect, tap, say)

    async def _run(self, bot: Bot, connect: Connect, tap: Tap, say: Say) -> bool:
        options = SeatOptions(self._spell, self.move_time, self.legal_moves, self.seat_options)
        setup = SessionSetup(
            self.bot_wire, self.server_wire, self.protocol.catalogue, self.move_time, self._spell
        )
        return await run_session(self.new_seat(options), bot, connect, tap, setup, say)

    @contextlib.asynccontextmanager
    async def _table(self, local: Local, say: Say) -> AsyncIterator[Connect]:
        builtin = frozenset(() if local.opponent else local.other_seats)
        host = local.host(HostOptions(local.seed, self.move_time, builtin))
        catalogue = self.protocol.catalogue
        async with (
            open_server(host, self.server_wire, catalogue, Traffic(), lambda _: None) as server,
            trio.open_nursery() as opponents,
        ):

            async def seat_everybody() -> Transport:
                for seat in local.other_seats if local.opponent else ():
                    connect = functools.partial(_connect_in_process, server, seat)
                    await opponents.start(self._run_opponent, local.opponent, connect, say)
                return await _connect_in_process(server, local.seat)

            yield seat_everybody

    async def _run_opponent(
        self, command: Sequence[str], connect: Connect, say: Say, task_status: trio.TaskStatus[None]
    ) -> None:
        def say_if_amiss(text: str) -> None:
            if not text.startswith(("game over", "joined")):
                say(f"opponent: {text}")

        tap = Tap(Traffic(), 0, bot_leg=True)
        async with open_child(command, tap, say_if_amiss) as bot:
            task_status.started()
            await self._run(bot, connect, tap, say_if_amiss)

    def _spell(self, message: Message) -> str:
        content = raw.unwrap(message)
        if content is None:
            encoder = self.bot_wire.codec.encoder(conversation.FROM_BOT)
            encoder.encode(conversation.MOVE_REQUEST)  # gets the stream's opening out of the way
            content = encoder.encode(message)
        text = content.decode(errors="replace").strip().replace("\n", " ")
        return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


async def _connect_in_process(server: Server, seat: str) -> Transport:
    """A real socket pair, so that our engine's games take the same path as everybody's."""
    ours, theirs = socket.socketpair()
    if ours.family in (socket.AF_INET, socket.AF_INET6):  # Windows builds it from TCP
        for end in (ours, theirs):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    server.handle_soon(SocketTransport(theirs), seat)
    return SocketTransport(ours)
