"""Checks recorded Gomoku rooms. Every connection is told everything, so each is checked alone."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from turnwire.engines.gomoku import State

from ...playback import Disagreement, Passed, Tally
from .. import messages
from ..start import START
from .connection import ConnectionCheck, RoomRecord

_GAME_MESSAGES = {
    *("SUCCESS", "ERROR", "ROOM_UPDATE", "GAME_START", "GAME_END", "FORFEIT", "BOARD_UPDATE"),
    *("TURN_CHANGE", "TIMER_UPDATE", "TIME_UP", "PLAYER_DISCONNECTED", "PLAYER_RECONNECTED"),
}


class GomokuReferee:
    """Keeps a `ConnectionCheck` for each connection that is in a room."""

    def __init__(self, tally: Tally, options: Mapping[str, Any]) -> None:
        self._tally = tally
        self._checks: dict[int, ConnectionCheck] = {}
        self._rooms: dict[str, RoomRecord] = {}
        self._with_requests: set[int] = set()
        position = options.get("position")
        try:
            self._start: State | None = START.from_text(str(position)) if position else None
        except ValueError as error:
            raise Disagreement(f"the header's starting position cannot be: {error}") from None

    def hear(self, passed: Passed, /) -> None:
        message, number = passed.message, passed.connection
        if message is None:
            if passed.from_server:
                self._with_requests.discard(number)
                self._leave(number)
        elif not passed.from_server:
            self._with_requests.add(number)
            if check := self._checks.get(number):
                check.requested(message)
        elif message.type == "RAW":
            raise Disagreement(f"the server's message is unreadable: {message.data['problem']}")
        elif message.type in _GAME_MESSAGES and (struct := messages.TYPES[message.type]):
            try:
                self._check(passed, message.type, msgspec.convert(message.data, struct))
            except ValueError as error:
                is_bool = any(isinstance(message.data.get(key), bool) for key in "xy")
                bug = "it takes true for the coordinate 1" if is_bool else None
                raise Disagreement(f"the server's message is malformed: {error}", bug) from None

    def finish(self) -> None:
        for number in list(self._checks):
            self._leave(number)

    def _check(self, passed: Passed, kind: str, parsed: Struct) -> None:
        if isinstance(parsed, messages.Success):
            self._succeeded(passed.connection, parsed)
        elif check := self._checks.get(passed.connection):
            if isinstance(parsed, messages.Named):
                check.note_presence(str(parsed.player_name), "DISCONNECTED" in kind)
            check.hear(parsed, passed.time)
        elif isinstance(parsed, messages.BoardUpdate | messages.GameStart | messages.GameEnd):
            raise Disagreement("this connection has entered no room")

    def _succeeded(self, number: int, parsed: messages.Success) -> None:
        if isinstance(parsed.room_id, str):
            self._leave(number)
            # Ids start anew with each run of a server, so a created room is never an old one.
            if parsed.board is msgspec.UNSET or parsed.room_id not in self._rooms:
                self._rooms[parsed.room_id] = RoomRecord(parsed.room_id, self._start)
            room, has_requests = self._rooms[parsed.room_id], number in self._with_requests
            self._checks[number] = ConnectionCheck(room, parsed, self._tally, has_requests)
        elif "lobby" in parsed.message:
            self._leave(number)

    def _leave(self, number: int) -> None:
        if check := self._checks.pop(number, None):
            check.leave()
            room = check.room
            if not room.connections and self._rooms.get(room.id) is room:
                del self._rooms[room.id]
