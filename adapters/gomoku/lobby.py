"""Finds a bot a room and an opponent, and gets it ready.

A bot joins the oldest room in which one player waits, or opens a room. Bots that arrive together
all do the same, so most of them end up in a room of their own. They then pair off by position in
the server's list: the second moves to the first, the fourth to the third, and so on. A bot stops
looking only when no older room has a lone player, so no two are left waiting.
"""

from msgspec import Struct

from ..seat import Fail, Notice, Reconnect, SeatAction, TellServer
from .messages import Error, ReadyStatus, RoomList, RoomSummary, RoomUpdate, Success, message

_MOST_ATTEMPTS = 100
_LOOKS_BEFORE_MOVING = 10
_LIST = TellServer(message("LIST_ROOMS"))
_NO_OPPONENT = Fail(f"the gateway left: it found no opponent in {_MOST_ATTEMPTS} rooms")


class Lobby:
    def __init__(self, name: str | None, room: str | None) -> None:
        self.name = self._wanted_name = name or "Bot"
        self.pending: str | None = None
        """An unanswered CREATE_ROOM or JOIN_ROOM. Meanwhile, messages are about the old room."""

        self._wanted_room = room
        self._room: str | None = None
        self._attempts = 0
        self._is_creator = False
        self._has_company = False
        self._was_left = False
        self._is_getting_ready = False
        self._older: list[str] = []
        self._looks = 0

    def hear(self, news: Struct) -> list[SeatAction]:
        match news:
            case RoomList(rooms) if not self.pending:
                return self._choose(rooms)
            case Success(room_id=str(room_id)):
                self._room, self.pending = room_id, None
                notice = Notice(
                    f"joined {room_id} as {self.name}; waiting for the game", is_progress=True
                )
                # The original server makes a joiner black only in a room that was just emptied.
                is_alone = not news.board or news.your_color == "black"
                return [notice, _LIST] if is_alone and not self._wanted_room else [notice]
            case RoomUpdate() if not self._wanted_room:
                self._has_company, self._was_left = False, True
                return [_LIST]
            case ReadyStatus(status) if self._room:
                self._has_company = len(status) > 1
                if status.get(self.name, True):
                    self._is_getting_ready = False
                elif self._has_company and not self._is_getting_ready:  # READY toggles
                    self._is_getting_ready = True
                    return [TellServer(message("READY"))]
            case Error(text):
                failure = Fail(f"the server refused us a seat: {text}")
                return self.try_again(failure) if self.pending == "JOIN_ROOM" else [failure]
        return []

    def try_again(self, failure: Fail) -> list[SeatAction]:
        """Opens a new room if the one that we chose ourselves was of no use."""
        return [self._enter()] if self._may_try_again else [failure]

    def reconnect(self, failure: Fail) -> list[SeatAction]:
        """The original server hangs up on the loser of a close race for a room."""
        was_pending, self.pending = self.pending, None
        return [Reconnect()] if was_pending and self._may_try_again else [failure]

    @property
    def _may_try_again(self) -> bool:
        return not self._wanted_room and 0 < self._attempts < _MOST_ATTEMPTS

    def _choose(self, rooms: list[RoomSummary]) -> list[SeatAction]:
        own = next((r for r in rooms if r.room_id == (self._wanted_room or self._room)), None)
        lone = [room for room in rooms if _has_lone_player(room)]
        if self._wanted_room:
            return [] if self._room else [self._join(self._wanted_room, own.players if own else [])]
        if not self._room:
            return [self._join(lone[0].room_id, lone[0].players) if lone else self._enter()]
        if self._has_company or (own and len(set(own.players)) > 1):
            return []
        if own is None or own not in lone:  # it is gone, or both its players have one name
            return self.try_again(_NO_OPPONENT)
        if own.ready_status.get(self.name):  # a game must not start while we change rooms
            return [TellServer(message("READY")), _LIST]
        # Newer rooms have stopped looking, and the original would make the next joiner white too.
        if self._was_left and (lone != [own] or not self._is_creator):
            return self.try_again(_NO_OPPONENT)
        return self._pair_off(lone[: lone.index(own)])

    def _pair_off(self, older: list[RoomSummary]) -> list[SeatAction]:
        if not older:
            return []
        ids = [room.room_id for room in older]
        self._older, self._looks = ids, self._looks + 1 if ids == self._older else 1
        # An even number should pair off among themselves, but people and other clients may not.
        if len(older) % 2 == 0 and self._looks < _LOOKS_BEFORE_MOVING:
            return [_LIST]
        return [self._join(older[-1].room_id, older[-1].players)]

    def _join(self, room_id: str, taken: list[str]) -> TellServer:
        return self._enter("JOIN_ROOM", self._wanted_name in taken, room_id=room_id)

    def _enter(
        self, request: str = "CREATE_ROOM", is_name_taken: bool = False, **fields: str
    ) -> TellServer:
        """Either request also leaves the room that we are in."""
        self.name = self._wanted_name + " 2" * is_name_taken
        self.pending, self._room, self._is_creator = request, None, request == "CREATE_ROOM"
        self._has_company = self._was_left = self._is_getting_ready = False
        self._attempts += 1
        return TellServer(message(request, **fields, player_name=self.name))


def _has_lone_player(room: RoomSummary) -> bool:
    return room.status == "waiting" and room.player_count == len(room.ready_status) == 1
