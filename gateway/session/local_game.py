"""A game that is played by function calls alone, for `match` and `check`."""

import functools
import math
from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from turnwire.adapters.host import Close, Host, HostAction, Send, SetTimer
from turnwire.adapters.seat import Fail, Finish, Seat, SeatAction, TellBot, TellServer
from turnwire.codecs import Message, raw

from ..errors import Failure
from ..net.tcp import LOOPBACK
from ..net.timers import Timers

_MOST_TIMERS_IN_A_ROW = 100_000


class Player:
    """A seat of a local game, and the latest that it has told its bot.

    A subclass overrides the `on_` methods to pass messages on to a bot, or to record them.
    """

    def __init__(self, name: str, seat: Seat, bot_format: str) -> None:
        self.name = name
        self.seat = seat
        self.state = Message("GameState")
        self.legal_moves: Sequence[Message] = ()
        self.result: Message | None = None
        self.error: str | None = None
        self.is_playing = True
        self.failure: str | None = None
        """Why the seat ended without a result."""

        self._format = bot_format

    def tell(self, message: Message) -> None:
        match message.type:
            case "GameState":
                self.state, self.legal_moves = message, ()
            case "LegalMoves":
                self.legal_moves = message.lines
            case "Result":
                self.result = message
            case "ERROR":
                self.error = message.data["message"]
            case raw.RAW if message.data["format"] != self._format:
                return
        self.on_told(message)

    def on_told(self, message: Message) -> None:
        """The seat has a line or a block for the bot."""

    def on_sent(self, message: Message) -> None:
        """The host gets this from the seat."""

    def on_received(self, message: Message) -> None:
        """The seat has got this from the host. What it makes of it is told next."""

    def on_dropped(self, reason: str, abrupt: bool) -> None:
        """The host has closed the connection."""

    def on_left(self, reason: str) -> None:
        """The seat has closed the connection, and has nothing more for the bot."""


_P = TypeVar("_P", bound=Player)


class LocalGame(Generic[_P]):
    """A host joined to its seats, with no codec, socket or real clock between them.

    The caller seats the players, asks who is to move, and submits what that seat's desk makes of
    the move. Timing a bot is up to the caller: the host's clock stands still until nobody is to
    move, and then skips to its next timer.
    """

    def __init__(self, host: Host, players: Sequence[_P]) -> None:
        self.players = players
        self._host = host
        self._connected: dict[int, _P] = {}
        self._for_host: deque[tuple[_P, Message | str]] = deque()  # a str is why it leaves
        self._now = 0.0
        self._timers = Timers(lambda: self._now)

    def join(self, player: _P, actions: Sequence[SeatAction]) -> None:
        """`actions` are what its seat does on being connected."""
        number = self.players.index(player)
        self._connected[number] = player
        self._follow_host(self._host.opened(number, player.name, LOOPBACK))
        self.submit(player, actions)

    def player_to_move(self) -> _P | None:
        """None if the game is over."""
        for _ in range(_MOST_TIMERS_IN_A_ROW):
            for player in self.players:
                if player.is_playing and player.seat.desk.awaits_move:
                    return player
            if not any(player.is_playing for player in self.players):
                return None
            self._now = self._timers.next_deadline()
            if self._now == math.inf:
                break
            self._timers.ring_next()
        raise Failure("the game is not over, but its host asks nobody for a move")

    def submit(self, player: _P, actions: Sequence[SeatAction]) -> None:
        self._follow_seat(player, actions)
        self._deliver()

    def remove(self, players: Iterable[_P], reason: str) -> None:
        """End their games without a result."""
        for player in players:
            self._end(player, reason)
        self._deliver()

    def _ring(self, key: Hashable) -> None:
        self._follow_host(self._host.time_is_up(key))
        self._deliver()

    def _deliver(self) -> None:
        while self._for_host:
            player, message = self._for_host.popleft()
            number = self.players.index(player)
            if isinstance(message, str):
                player.on_left(message)
                if number in self._connected:
                    self._follow_host(self._host.closed(number, None))
            elif number in self._connected:
                player.on_sent(message)
                self._follow_host(self._host.received(number, message))

    def _follow_seat(self, player: _P, actions: Iterable[SeatAction]) -> None:
        for action in actions:
            if type(action) is TellBot:
                player.tell(action.message)
            elif type(action) is TellServer:
                self._for_host.append((player, action.message))
            elif type(action) is Finish:
                self._end(player, None)
            elif type(action) is Fail:
                player.failure = action.reason
                self._end(player, action.reason)

    def _follow_host(self, actions: Iterable[HostAction]) -> None:
        for action in actions:
            if type(action) is Send and (player := self._connected.get(action.connection)):
                reactions = player.seat.from_server(action.message) if player.is_playing else ()
                player.on_received(action.message)
                self._follow_seat(player, reactions)
            elif type(action) is SetTimer:
                ring = functools.partial(self._ring, action.key)
                self._timers.set(action.key, action.seconds, ring)
            elif type(action) is Close and (player := self._connected.pop(action.connection, None)):
                player.on_dropped(action.reason, action.abrupt)
                if player.is_playing:
                    self._follow_seat(player, player.seat.server_closed())

    def _end(self, player: _P, error: str | None) -> None:
        if player.is_playing:
            player.is_playing = False
            player.seat.desk.withdraw()
            self._follow_seat(player, player.seat.close(error))
            self._for_host.append((player, error or "the game is over"))
