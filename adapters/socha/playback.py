"""Recorded Software-Challenge traffic: retelling it as a conversation, and comparing messages."""

import re
from dataclasses import replace
from functools import partial

from turnwire.codecs import Message
from turnwire.codecs.masking import MASK
from turnwire.codecs.message import TEXT
from turnwire.engines import IllegalMove

from ..playback import Passed, Playback, SeatWitness
from ..seat import SeatOptions
from . import SEASONS
from .blokus.messages import SET_MOVE, read_move, write_move
from .lines import read_result
from .messages import (
    FROM_CLIENT,
    classed,
    field,
    in_room,
    kind_of,
    quoted_move,
    room_data,
    state_in,
    text_of,
)
from .seat import SochaSeat
from .seat.generic import GenericSeason, player_to_move
from .seat.season import Season
from .sheep.ruby_lines import RubyLines
from .verify import SochaReferee
from .verify.game import last_move, rules_of
from .xstream import MalformedMove

_REQUEST = classed("data", "moveRequest")


class SochaWitness:
    """Retells a connection as a bot's conversation.

    An observer hears no requests and no moves, so they are made up from the states.
    """

    def __init__(self, options: SeatOptions) -> None:
        self._player = SeatWitness(partial(SochaSeat, SEASONS), options, self._read_move)
        self._wanted_seat = options.seat and options.seat.upper()
        self._season: type[Season] = GenericSeason
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._room = self._complaint = ""
        self._state: Message | None = None
        self._is_welcomed = self._hears_requests = self._is_asked = False
        self._makes_up_requests = self._has_ignored_request = False

    def hear(self, passed: Passed, /) -> list[Message]:
        message = passed.message
        data = room_data(message) if message else None
        if passed.end_of_file and self._complaint:
            said = f"{passed.end_of_file}; the server's last error was: {self._complaint}"
            passed = replace(passed, end_of_file=said)
        elif message and passed.from_server:
            self._note_complaint(data or message)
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

    def _note_complaint(self, said: Message) -> None:
        if said.type in ("error", "errorpacket") or kind_of(said) == "error":
            self._complaint = field(said, "message") or ""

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
        lines = self._player.hear(replace(passed, from_server=from_server, message=message))
        for line in lines:
            if line.type == "WELCOME":
                self._season = next(s for s in SEASONS if s.name == line.data["game"])
        return lines

    def _read_move(self, request: Message) -> Message | None:
        data = request.first("data") if request.type == "room" else None
        return data and self._season.move_line(data)


# The Java clients number their objects, and a hint is a remark for whoever watches.
_NO_PART_OF_A_MOVE = ("id", "hint")
_KINDS_FROM_SERVER = ("welcome", "memento", "moverequest", "result", "error", "paused", "")
_TORN_ROOM = re.compile(rb"(?s)(?:(?!<room[\s>]).)*?</room>\s*(?=<room[\s>])")


def _torn_start(head: bytes) -> int:
    torn = _TORN_ROOM.match(head) if b"</room>" in head else None
    return torn.end() if torn else 0


def _is_only_from_client(message: Message) -> bool:
    if message.type == "room":
        return kind_of(message.first("data") or message) not in _KINDS_FROM_SERVER
    return message.type in FROM_CLIENT and message.type != "close"


def _kind(message: Message, from_server: bool) -> str:
    data = room_data(message)
    return message.type if data is None else kind_of(data) if from_server else "move"


def _meaning(message: Message, from_server: bool) -> Message | None:
    if from_server:
        return _scores_by_team(message) if _kind(message, True) == "result" else message
    if message.type == "close":
        return None  # it only announces the hang-up
    if message.type == "join":
        return Message("join", {"gameType": field(message, "gameType") or MASK.decode()})
    if (move := message.first("data")) and field(move, "class") == SET_MOVE:
        message = Message(message.type, message.data, (_as_listed(move),))
    return _as_read(message, is_move=message.type == "room")


def _scores_by_team(part: Message) -> Message:
    """The server keeps them in a hash map."""
    lines = [_scores_by_team(line) for line in part.lines]
    if part.type == "scores":
        lines.sort(key=lambda entry: field(entry.first("player") or entry, "team") or "")
    return Message(part.type, part.data, tuple(lines), part.envelope)


def _as_listed(move: Message) -> Message:
    """A symmetric Blokus piece covers the same squares in several spellings."""
    try:
        color, chosen = read_move(move)
    except (MalformedMove, IllegalMove):
        return move
    return write_move("data", color or "", chosen.as_listed())


def _as_read(request: Message, is_move: bool) -> Message:
    """A field may be an attribute or a child, in any order, and a move's values in any case."""
    fields = {key: value for key, value in request.data.items() if key != TEXT or text_of(request)}
    names = [line.type for line in request.lines]
    lines = []
    for line in sorted(request.lines, key=lambda line: line.type):
        is_field = list(line.data) == [TEXT] and not line.lines and names.count(line.type) == 1
        if is_field and line.type not in fields:
            fields[line.type] = line.data[TEXT]
        elif not (is_move and line.type in _NO_PART_OF_A_MOVE):
            lines.append(_as_read(line, is_move))
    if is_move and request.type != "room":
        fields = {
            key: value if key == "class" else str(value).upper()
            for key, value in fields.items()
            if key not in _NO_PART_OF_A_MOVE
        }
    return Message(request.type, fields, tuple(lines))


PLAYBACK = Playback(
    referee=SochaReferee,
    witness=SochaWitness,
    meaning=_meaning,
    id_fields=("roomId", "reservation", "reservationCode"),
    optional_fields=("gameType",),
    kind=_kind,
    is_only_from_client=_is_only_from_client,
    stream_roots=("protocol", "object-stream"),
    torn_start=_torn_start,
    from_conversation=lambda: RubyLines().hear,
)
