"""Finds a bot a room and an opponent, and gets it ready."""

import itertools

from msgspec import Struct

from ..notice import Notice
from ..seat import Fail, SeatAction, TellServer
from .messages import Error, ReadyStatus, RoomList, RoomSummary, Success, message

_MOST_REFUSALS = 10


class Lobby:
    def __init__(self, name: str | None, room: str | None) -> None:
        self.name = self._wanted_name = name or "Bot"
        self._wanted_room = room
        self._room: str | None = None
        self._has_company = False
        self._is_getting_ready = False
        self._refusals = 0

    def hear(self, news: Struct) -> list[SeatAction]:
        match news:
            case RoomList(rooms) if not self._has_company:
                return self._choose(rooms)
            case Success(room_id=str(room_id)):
                self._room = room_id
                notice = Notice(
                    f"joined {room_id} as {self.name}; waiting for the game", is_progress=True
                )
                if news.board or self._wanted_room:
                    return [notice]
                # Two bots that start together each open a room, so look once more.
                return [notice, TellServer(message("LIST_ROOMS"))]
            case ReadyStatus(status) if self._room:
                self._has_company = len(status) > 1
                if status.get(self.name, True):
                    self._is_getting_ready = False
                elif not self._is_getting_ready:  # READY toggles, so never send it twice
                    self._is_getting_ready = True
                    return [TellServer(message("READY"))]
            case Error(text):
                self._refusals += 1
                if self._wanted_room or self._room or self._refusals > _MOST_REFUSALS:
                    return [Fail(f"the server refused us a seat: {text}")]
                return [TellServer(message("LIST_ROOMS"))]
        return []

    def _choose(self, rooms: list[RoomSummary]) -> list[SeatAction]:
        if self._wanted_room:
            taken = [name for r in rooms if r.room_id == self._wanted_room for name in r.players]
            return [self._join(self._wanted_room, taken)]
        # Only to an older room, or two waiting bots would swap theirs.
        for room in itertools.takewhile(lambda room: room.room_id != self._room, rooms):
            if room.status == "waiting" and room.player_count == len(room.ready_status) == 1:
                leaving = [TellServer(message("LEAVE_ROOM"))] if self._room else []
                self._room = None
                return [*leaving, self._join(room.room_id, room.players)]
        return [] if self._room else [TellServer(message("CREATE_ROOM", player_name=self.name))]

    def _join(self, room_id: str, taken: list[str]) -> TellServer:
        self.name = self._wanted_name + (" 2" if self._wanted_name in taken else "")
        self._is_getting_ready = False
        return TellServer(message("JOIN_ROOM", room_id=room_id, player_name=self.name))
