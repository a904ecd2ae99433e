"""Retells a player's connection, or an observer's as one of the players would have had it."""

from functools import partial

from turnwire.codecs import Message

from ..playback import Passed, SeatWitness
from ..seat import SeatOptions
from . import SEASONS
from .generic import GenericSeason, player_to_move
from .messages import classed, field, in_room, kind_of
from .recorded import last_move, quoted_move, room_data, rules_of, state_in
from .result import read_result
from .season import Season
from .seat import SochaSeat

_REQUEST = classed("data", "moveRequest")


class SochaWitness:
    """An observer hears no requests and no moves, so they are made up from the states."""

    def __init__(self, options: SeatOptions) -> None:
        self._player = SeatWitness(partial(SochaSeat, SEASONS), options, self._read_move)
        self._wanted_seat = options.seat and options.seat.upper()
        self._season: type[Season] = GenericSeason
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._room = ""
        self._state: Message | None = None
        self._is_welcomed = self._hears_requests = self._is_asked = False
        self._makes_up_requests = self._has_ignored_request = False

    def hear(self, passed: Passed, /) -> list[Message]:
        message = passed.message
        data = room_data(message) if message else None
        if message is None or data is None:
            return self._pass(passed, passed.from_server, message)
        if not passed.from_server:
            self._is_asked = False
            return self._pass(passed, False, message)
        self._room = field(message, "roomId") or self._room
        lines = self._before(passed, data)
        kind = kind_of(data)
        if kind != "moverequest" or self._hears_requests:
            lines += self._pass(passed, True, in_room(self._room, data))
        if kind == "result":
            self._start_afresh()
        return lines

    def _before(self, passed: Passed, data: Message) -> list[Message]:
        """What a player would have heard and said before this."""
        match kind_of(data):
            case "welcome":
                self._is_welcomed = self._hears_requests = True
            case "moverequest" if self._is_welcomed:  # a file may start after its state
                mover = player_to_move(self._state) if self._state else None
                if self._wanted_seat in (None, mover) and not self._has_ignored_request:
                    self._hears_requests, self._makes_up_requests = True, False
                self._has_ignored_request = not self._hears_requests
                self._is_asked = self._hears_requests
            case "memento":
                state, before = state_in(data), self._state
                is_news = before is not None and field(before, "turn") != field(state, "turn")
                lines = self._answer(passed, last_move(state)) if is_news else []
                self._state = state
                return [*lines, *self._welcome(passed, state)]
            case "error":
                return self._answer(passed, quoted_move(data))
            case "result" if self._makes_up_requests:
                scores = read_result(data, self._wanted_seat, None).each("SCORE")
                causes = {score.data["seat"]: score.data["cause"] for score in scores}
                if causes.get(self._wanted_seat, "REGULAR") != "REGULAR":
                    return self._answer(passed, None)
        return []

    def _welcome(self, passed: Passed, state: Message) -> list[Message]:
        if self._is_welcomed:
            return []
        self._is_welcomed, self._makes_up_requests = True, self._wanted_seat is not None
        seat, rules = self._wanted_seat or "", rules_of(state)
        try:
            welcome = rules.resume(state).welcome(seat) if rules else None
        except ValueError:
            welcome = None
        welcome = welcome or classed("data", "welcomeMessage", color=seat)
        return self._pass(passed, True, in_room(self._room, welcome))

    def _answer(self, passed: Passed, move: Message | None) -> list[Message]:
        lines = []
        if self._makes_up_requests and self._state and not self._is_asked:
            self._is_asked = player_to_move(self._state) == self._wanted_seat
            if self._is_asked:
                lines = self._pass(passed, True, in_room(self._room, _REQUEST))
            self._state = None
        # Where clients were recorded, a request that is still open was not answered.
        if self._is_asked and move and (lines or passed.time is None):
            lines += self._pass(passed, False, in_room(self._room, move))
        self._is_asked = False
        return lines

    def _pass(self, passed: Passed, from_server: bool, message: Message | None) -> list[Message]:
        lines = self._player.hear(Passed(passed.time, passed.connection, from_server, message))
        for line in lines:
            if line.type == "WELCOME":
                self._season = next(s for s in SEASONS if s.name == line.data["game"])
        return lines

    def _read_move(self, request: Message) -> Message | None:
        data = request.first("data") if request.type == "room" else None
        return data and self._season.move_line(data)
