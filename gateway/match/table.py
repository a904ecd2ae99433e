"""One game: a host and a seat for each player, passing messages with no codec between them."""

from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from turnwire.adapters.host import Close, Host, HostAction, Send, SetTimer
from turnwire.adapters.seat import Fail, Finish, SeatAction, TellBot, TellServer
from turnwire.codecs import Message

from ..errors import Failure
from .players import Forfeited, Player
from .results import Cause

LOOPBACK = "127.0.0.1"
_MOST_TIMERS_IN_A_ROW = 100_000


class Offence(NamedTuple):
    player: int
    cause: Cause
    reason: str


class Table:
    """The players keep their own clocks. The host's timers ring only when nobody is to move."""

    def __init__(self, host: Host, seats: Sequence[str], players: Sequence[Player]) -> None:
        self.moves = 0
        self._host = host
        self._seats = seats
        self._players = players
        self._playing = set(range(len(players)))
        self._connected: set[int] = set()
        self._requests: deque[tuple[int, Message | str]] = deque()  # a text is a reason to leave
        self._timers: dict[Hashable, float] = {}  # deadlines
        self._now = 0.0  # advances only from one timer to the next
        self._failures: dict[int, str] = {}
        self._active = 0

    def play(self, until_move_of: int | None = None) -> Offence | None:
        """The first forfeit ends the game. With `until_move_of`, so does that player's move."""
        try:
            for number in range(len(self._players)):
                self._seat(number)
            while self._find_player_to_move():
                self._take_turn(self._active)
                if self._active == until_move_of:
                    self._call_off("the trial is over")
                    return None
        except Forfeited as forfeit:
            self._end(self._active, str(forfeit))
            self._deliver()
            self._call_off(f"the opponent at {self._seats[self._active]} left the game")
            return Offence(self._active, forfeit.cause, str(forfeit))
        for number, reason in self._failures.items():
            raise Failure(f"seat {self._seats[number]} got no result: {reason}")
        return None

    def _seat(self, number: int) -> None:
        self._active = number
        actions = self._players[number].join()
        self._connected.add(number)
        self._obey(self._host.opened(number, self._seats[number], LOOPBACK))
        self._follow(number, actions)
        self._deliver()

    def _find_player_to_move(self) -> bool:
        for _ in range(_MOST_TIMERS_IN_A_ROW):
            for number in self._playing:
                if self._players[number].seat.desk.awaits_move:
                    self._active = number
                    return True
            if not self._playing:
                return False
            if not self._timers:
                break
            key = min(self._timers, key=self._timers.__getitem__)
            self._now = self._timers.pop(key)
            self._obey(self._host.time_is_up(key))
            self._deliver()
        raise Failure("the game is not over, but its host asks nobody for a move")

    def _take_turn(self, number: int) -> None:
        player = self._players[number]
        desk, is_retry = player.seat.desk, False
        while True:
            times_asked, player.bad_move, player.complaint = desk.times_asked, None, None
            actions = player.answer(is_retry)
            player.complaint = None
            self._follow(number, actions)
            self._deliver()
            is_retry = desk.awaits_move and bool(
                desk.times_asked == times_asked or player.complaint
            )
            if not is_retry:
                break
        if why := player.bad_move or (number not in self._playing and self._ruling_on(number)):
            raise Forfeited("illegal", why)
        if number in self._failures:
            raise Forfeited("crash", "the bot left before the game was over")
        self.moves += 1

    def _ruling_on(self, number: int) -> str | None:
        """Why the host has ruled against the move that this player has just made, if it has."""
        result = self._players[number].result
        for score in result.each("SCORE") if result else ():
            if result and score.data["seat"] == self._seats[number]:
                return None if score.data["cause"] == "REGULAR" else result.lines[-1].data["reason"]
        return None

    def _follow(self, number: int, actions: Iterable[SeatAction]) -> None:
        for action in actions:
            if type(action) is TellBot:
                self._players[number].tell(action.message)
            elif type(action) is TellServer:
                self._requests.append((number, action.message))
            elif type(action) is Finish:
                self._end(number, None)
            elif type(action) is Fail:
                self._failures[number] = action.reason
                self._end(number, action.reason)

    def _deliver(self) -> None:
        while self._requests:
            number, request = self._requests.popleft()
            if isinstance(request, str):
                self._players[number].left(request)
                if number in self._connected:
                    self._obey(self._host.closed(number, None))
                self._players[number].say_goodbye(request)
            elif number in self._connected:
                self._players[number].sent(request)
                self._obey(self._host.received(number, request))

    def _obey(self, actions: Iterable[HostAction]) -> None:
        for action in actions:
            if type(action) is Send and (number := action.connection) in self._connected:
                player = self._players[number]
                player.received(action.message)
                if number in self._playing:
                    self._follow(number, player.seat.from_server(action.message))
            elif type(action) is SetTimer:
                self._timers.pop(action.key, None)
                if action.seconds is not None:
                    self._timers[action.key] = self._now + action.seconds
            elif type(action) is Close and (number := action.connection) in self._connected:
                self._connected.remove(number)
                self._players[number].dropped(action.reason, action.abrupt)
                if number in self._playing:
                    self._follow(number, self._players[number].seat.server_closed())

    def _end(self, number: int, error: str | None) -> None:
        if number in self._playing:
            self._playing.remove(number)
            seat = self._players[number].seat
            seat.desk.withdraw()
            self._follow(number, seat.close(error))
            self._requests.append((number, error or "the game is over"))

    def _call_off(self, reason: str) -> None:
        for number in sorted(self._playing):
            self._end(number, reason)
        self._deliver()
