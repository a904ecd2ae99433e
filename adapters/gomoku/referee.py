"""Checks recorded Gomoku rooms. Each connection is told everything, so each is followed alone."""

from collections.abc import Mapping
from typing import Any

import msgspec

from ..playback import Disagreement, Passed, Tally
from . import messages
from .follower import Follower, RoomRecord

_GAME_NEWS = {
    *("SUCCESS", "ERROR", "ROOM_UPDATE", "GAME_START", "GAME_END", "FORFEIT", "BOARD_UPDATE"),
    *("TURN_CHANGE", "TIMER_UPDATE", "TIME_UP", "PLAYER_DISCONNECTED", "PLAYER_RECONNECTED"),
}


class GomokuReferee:
    def __init__(self, tally: Tally, options: Mapping[str, Any]) -> None:
        self._tally = tally
        self._followers: dict[int, Follower] = {}
        self._rooms: dict[str, RoomRecord] = {}
        self._speakers: set[int] = set()

    def hear(self, passed: Passed, /) -> None:
        message, number = passed.message, passed.connection
        if message is None:
            if passed.from_server:
                self._speakers.discard(number)
                self._leave(number)
        elif not passed.from_server:
            self._speakers.add(number)
            if follower := self._followers.get(number):
                follower.requested(message)
        elif message.type == "RAW":
            raise Disagreement(f"the server's message is unreadable: {message.data['problem']}")
        elif message.type in _GAME_NEWS and (struct := messages.TYPES[message.type]):
            try:
                news = msgspec.convert(message.data, struct)
            except ValueError as error:
                is_bool = any(isinstance(message.data.get(key), bool) for key in "xy")
                bug = "it takes true for the coordinate 1" if is_bool else None
                raise Disagreement(f"the server's message is malformed: {error}", bug) from None
            if isinstance(news, messages.Success):
                self._succeeded(number, news)
            elif follower := self._followers.get(number):
                if isinstance(news, messages.Named):
                    follower.note_presence(str(news.player_name), "DISCONNECTED" in message.type)
                follower.hear(news, passed.time)
            elif isinstance(news, messages.BoardUpdate | messages.GameStart | messages.GameEnd):
                raise Disagreement("this connection has entered no room")

    def finish(self) -> None:
        for number in list(self._followers):
            self._leave(number)

    def _succeeded(self, number: int, news: messages.Success) -> None:
        if isinstance(news.room_id, str):
            self._leave(number)
            # Ids start anew with each run of a server, so a created room is never an old one.
            if news.board is msgspec.UNSET or news.room_id not in self._rooms:
                self._rooms[news.room_id] = RoomRecord(news.room_id)
            room, speaks = self._rooms[news.room_id], number in self._speakers
            self._followers[number] = Follower(room, news, self._tally, speaks)
        elif "lobby" in news.message:
            self._leave(number)

    def _leave(self, number: int) -> None:
        if follower := self._followers.pop(number, None):
            follower.leave()
            room = follower.room
            if not room.followers and self._rooms.get(room.id) is room:
                del self._rooms[room.id]
