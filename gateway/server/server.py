"""Runs a host: its connections and its timers."""

import contextlib
import math
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

import trio

from turnwire.adapters.game import Game, SetupError
from turnwire.adapters.host import (
    AwaitsReturns,
    Close,
    Host,
    HostAction,
    HostOptions,
    KnowsItsPlayers,
    Send,
    SetTimer,
    Stop,
    WaitingHost,
)
from turnwire.adapters.seat import Notice
from turnwire.codecs import Catalogue, ProtocolError

from ..errors import Failure
from ..formats import Format
from ..log import Say, report_fault
from ..net.channel import Channel
from ..net.link import BACKLOG_LIMIT, open_link
from ..net.tcp import LOOPBACK
from ..net.timers import Timers
from ..net.traffic_log import TrafficLog
from ..net.transport import SocketTransport, Transport
from ..recording.tap import Tap, Traffic
from .drain import SHUTTING_DOWN, Drain, GuessFromTraffic
from .flood_guard import HANDSHAKE_TIME, FloodGuard

_CLOSE_TIMEOUT = 2.0
_HOST_FAULT = "the server had an internal error"
# A client slows only its own requests by not reading, so other people's games need a hard stop.
_MOST_UNREAD = 8 * BACKLOG_LIMIT
_UNREAD = f"it does not read, and has left more than the limit of {_MOST_UNREAD >> 20} MiB unread"


@dataclass
class _Connection:
    channel: Channel
    reading: trio.CancelScope
    game: object = field(default_factory=object)
    """Shared by the connections that the host has last addressed together.

    A host need not say who plays with whom, so this is how we know whose game a fault has broken.
    """


class Server:
    """Tells a host what its clients send and when its timers ring, and does what it asks.

    An exception in the host ends only the game that it concerns.
    """

    def __init__(
        self,
        host: Host,
        format: Format,
        catalogue: Catalogue,
        traffic: Traffic,
        say: Say,
        traffic_log: TrafficLog | None,
        nursery: trio.Nursery,
    ) -> None:
        self.drain = Drain(say, self._give_up_on_absentees)
        self.handshake_time = HANDSHAKE_TIME
        self.say_fault = say
        self._host = host
        self._format = format
        self._catalogue = catalogue
        self._traffic = traffic
        self._say = say
        self._traffic_log = traffic_log
        self._nursery = nursery
        self.has_stopped = False
        self._problem: str | None = None
        self._open_links = 0
        self._done = trio.Event()
        self._connections: dict[int, _Connection] = {}
        self._timers = Timers()
        nursery.start_soon(self._timers.run)
        self._awaits_returns = True

    def start_waiting(self) -> None:
        """Clients can reach us from now on."""
        if isinstance(self._host, WaitingHost):
            self._call(self._host.started, None)

    async def wait_until_stopped(self) -> None:
        await self._done.wait()

    def check_outcome(self) -> None:
        if self._problem:
            raise Failure(self._problem)

    async def handle(
        self, transport: Transport, seat: str | None = None, peer: str | None = None
    ) -> None:
        if self.has_stopped:
            transport.close()
            return
        self._open_links += 1
        try:
            tap = self._traffic.new_tap()
            is_in_game = self._game_check(tap.number, transport)
            with self.drain.watching(is_in_game, lambda: self._dismiss(tap.number)):
                await self._handle(transport, tap, seat, peer or _peer_of(transport))
        finally:
            self._open_links -= 1
            self._check_if_done()

    def _check_if_done(self) -> None:
        if self.has_stopped and not self._open_links:
            self._done.set()

    def _game_check(self, number: int, transport: Transport) -> Callable[[], bool]:
        if isinstance(host := self._host, KnowsItsPlayers):
            return partial(self._is_in_game, host, number)
        if isinstance(transport, SocketTransport):
            return GuessFromTraffic(transport)
        return lambda: True

    def _is_in_game(self, host: KnowsItsPlayers, number: int) -> bool:
        try:
            return number in self._connections and host.is_in_game(number)
        except Exception as error:
            self._end_game(self._connections[number], error)
            return False

    def _give_up_on_absentees(self) -> None:
        if self._awaits_returns and isinstance(self._host, AwaitsReturns):
            self._awaits_returns = self._call(self._host.give_up_on_absentees, None)

    def _dismiss(self, number: int) -> None:
        if number in self._connections:
            self._say(f"dropped client {number}: {SHUTTING_DOWN}, and it is in no game")
            self._call(partial(self._host.closed, number, None), self._connections[number])

    async def _handle(self, transport: Transport, tap: Tap, seat: str | None, peer: str) -> None:
        number = tap.number
        tap.opened()
        async with open_link(transport, tap, "client") as link:
            catalogue = self._catalogue
            channel = Channel(
                link, self._format, catalogue, catalogue, f"client {number}", self._say
            )
            channel.observer = self._traffic_log.observer(transport) if self._traffic_log else None
            connection = self._connections[number] = _Connection(channel, trio.CancelScope())
            fault: str | None = _UNREAD
            try:
                with connection.reading:
                    self._answer(connection, self._host.opened(number, seat, peer))
                    await self._read(number, channel, math.inf if seat else self.handshake_time)
                    fault = None
            except ProtocolError as error:
                fault = str(error)
            except Exception as error:  # the opponent must still be told
                fault = _HOST_FAULT
                self.say_fault(report_fault(error))
            if number in self._connections:
                self._call(partial(self._host.closed, number, fault), connection)
            await link.hang_up(_CLOSE_TIMEOUT)

    def handle_soon(self, transport: Transport, seat: str | None, peer: str | None = None) -> None:
        if self.drain.wanted.is_set():
            transport.close()
        else:
            self._nursery.start_soon(self.handle, transport, seat, peer)

    async def _read(self, number: int, channel: Channel, patience: float) -> None:
        guard = FloodGuard(number)
        with trio.move_on_after(patience) as handshake:
            while not channel.ended:
                for index, message in enumerate(await channel.receive()):
                    if index:  # a flood gets one turn a message, like everybody else
                        await channel.link.has_room()
                        await trio.lowlevel.checkpoint()
                    if patience != math.inf:
                        handshake.deadline = patience = math.inf
                    if connection := self._connections.get(number):
                        self._answer(connection, actions := self._host.received(number, message))
                        guard.note(actions)
                if channel.decoder.pending:
                    channel.link.expect_more()
                await channel.link.has_room()
        if handshake.cancelled_caught:
            raise ProtocolError(f"no whole message within the limit of {self.handshake_time:g} s")

    def _answer(self, cause: _Connection, actions: Sequence[HostAction]) -> None:
        """Performs the host's answer to a client, and notes who is in one game with it."""
        numbers = {action.connection for action in actions if type(action) is Send}
        told = [self._connections[number] for number in numbers if number in self._connections]
        if len(told) > 1 or (told and told[0].game is not cause.game):
            game = object()
            for connection in (cause, *told):
                connection.game = game
        self._perform(actions, cause)

    def _call(self, call: Callable[[], Sequence[HostAction]], cause: _Connection | None) -> bool:
        """False if the host has failed, which ends the game of `cause`."""
        try:
            self._perform(call(), cause)
        except Exception as error:
            self._end_game(cause, error)
            return False
        return True

    def _ring(self, key: Hashable, owner: _Connection | None) -> None:
        self._call(partial(self._host.time_is_up, key), owner)

    def _end_game(self, cause: _Connection | None, error: Exception) -> None:
        """Without a `cause`, the fault concerns those who have nobody to play with yet."""
        self.say_fault(report_fault(error))
        sizes = Counter(connection.game for connection in self._connections.values())
        players = [
            number
            for number, connection in self._connections.items()
            if (connection.game is cause.game if cause else sizes[connection.game] == 1)
        ]
        for number in players:
            if number in self._connections:
                # The host may tell each player why, but must not award the others a win.
                others = set(players) - {number}
                with contextlib.suppress(Exception):  # it is broken, as has just been reported
                    self._perform(_without(others, self._host.closed(number, _HOST_FAULT)), None)
                self._perform([Close(number, _HOST_FAULT)], None)
        if self.has_stopped:
            self._problem = self._problem or _HOST_FAULT

    def _perform(self, actions: Iterable[HostAction], cause: _Connection | None) -> None:
        owner = cause  # of a timer: usually whoever has just been asked for a move
        for action in actions:
            match action:
                case Send(number, message) if connection := self._connections.get(number):
                    owner = connection
                    connection.channel.send([message])
                    if connection.channel.link.backlog > _MOST_UNREAD:
                        connection.reading.cancel()
                case Close(number, reason, abrupt) if connection := self._connections.pop(
                    number, None
                ):
                    connection.channel.finish(reason, abrupt)
                    connection.reading.cancel()
                    if reason:
                        self._say(f"dropped client {number}: {reason}")
                case SetTimer(key, seconds):
                    self._timers.set(key, seconds, partial(self._ring, key, owner))
                case Stop(problem):
                    self.has_stopped, self._problem = True, problem
                    self._check_if_done()
                case Notice(text):
                    self._say(text)


def _without(others: set[int], actions: Iterable[HostAction]) -> list[HostAction]:
    return [a for a in actions if not (isinstance(a, Send) and a.connection in others)]


def _peer_of(transport: Transport) -> str:
    ends = transport.ends if isinstance(transport, SocketTransport) else None
    return ends[1][0] if ends and ends[1][0] != "::1" else LOOPBACK


def new_host(game: Game, options: HostOptions) -> Host:
    assert game.host
    try:
        return game.host(options)
    except SetupError as error:
        raise Failure(str(error)) from None


@contextlib.asynccontextmanager
async def open_server(
    host: Host,
    format: Format,
    catalogue: Catalogue,
    traffic: Traffic,
    say: Say,
    traffic_log: TrafficLog | None = None,
) -> AsyncIterator[Server]:
    async with trio.open_nursery() as nursery:
        yield Server(host, format, catalogue, traffic, say, traffic_log, nursery)
        nursery.cancel_scope.cancel()
