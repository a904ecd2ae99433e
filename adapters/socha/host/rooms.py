"""All rooms of our server: opening them, and finding a seat in one."""

import itertools
import uuid
from collections.abc import Hashable

from turnwire.codecs import Message

from ...host import HostOptions
from ..messages import field, is_true
from .match import Rules
from .room import Room, Slot

MAX_ROOMS = 10_000
# They outlast the connection that asked for them, and must leave room for those who just join.
_MOST_PREPARED = 2000
_LONGEST_NAME = 100


class Refusal(Exception):
    """A request that was understood, but cannot be granted."""


class BadRequest(Exception):
    """A request for which the real servers hang up."""


class Rooms:
    """All rooms of one server, with their free slots and reservations."""

    def __init__(self, rules: Rules, options: HostOptions) -> None:
        self._rules = rules
        self._options = options
        self._rooms: dict[Hashable, Room] = {}
        self._waiting: dict[Room, None] = {}
        """Those with an unreserved slot whose game has not begun, the oldest first."""

        self._reservations: dict[str | None, tuple[Room, Slot]] = {}
        self._prepared: set[Room] = set()
        self._numbers = itertools.count(1)

    def with_id(self, room_id: Hashable) -> Room:
        if room_id not in self._rooms:
            raise Refusal("there is no such room")
        return self._rooms[room_id]

    def find_seat(self, request: Message, kept_seat: str | None) -> tuple[Room, Slot]:
        """For `join`, `joinRoom` or `joinPrepared`."""
        if request.type == "joinPrepared":
            found = self._reservations.get(field(request, "reservationCode"))
            if found is None or found[1].is_taken:
                raise Refusal("unknown or used reservation")
            return found
        if request.type == "joinRoom":
            room = self.with_id(field(request, "roomId"))
        else:
            open_room = next((r for r in self._waiting if _free_slot(r, kept_seat)), None)
            if self._rules.dialect.checks_every_game_type or not open_room:
                self._check_game_type(request)
            room = open_room or self._open([Slot(seat) for seat in self._rules.seats])
        if slot := _free_slot(room, kept_seat):
            return room, slot
        raise Refusal("that room has no free seat")

    def prepare(self, request: Message) -> Room:
        self._check_game_type(request)
        wishes = list(request.each("slot"))
        if len(wishes) != len(self._rules.seats):
            raise Refusal(f"prepare needs {len(self._rules.seats)} slots")
        if len(self._prepared) >= _MOST_PREPARED:
            raise Refusal(f"the server is at its limit of {_MOST_PREPARED} prepared rooms")
        if any(len(field(wish, "displayName") or "") > _LONGEST_NAME for wish in wishes):
            raise Refusal(f"a name is longer than the limit of {_LONGEST_NAME} characters")
        slots = []
        for seat, wish in zip(self._rules.seats, wishes, strict=True):
            reserved = is_true(wish, "reserved") or self._rules.dialect.reserves_every_slot
            code = str(uuid.uuid4()) if reserved else None
            slots.append(Slot(seat, field(wish, "displayName"), is_true(wish, "canTimeout"), code))
        room = self._open(slots)
        self._prepared.add(room)
        room.is_paused = any(
            is_true(part, "pause", "shouldBePaused") for part in (request, *wishes)
        )
        self._reservations |= {slot.reservation: (room, slot) for slot in slots if slot.reservation}
        return room

    def stop_seating(self, room: Room) -> None:
        self._waiting.pop(room, None)
        self._prepared.discard(room)
        for slot in room.slots:
            self._reservations.pop(slot.reservation, None)

    def forget(self, room: Room) -> None:
        self.stop_seating(room)
        del self._rooms[room.id]

    def _check_game_type(self, request: Message) -> None:
        wanted = field(request, "gameType")
        if wanted not in (None, self._rules.game_type):
            raise BadRequest(f"this server plays {self._rules.game_type}, not {wanted}")

    def _open(self, slots: list[Slot]) -> Room:
        if len(self._rooms) >= MAX_ROOMS:
            raise Refusal(f"the server is at its limit of {MAX_ROOMS} rooms")
        room = Room(self._rules, self._options, next(self._numbers), slots)
        self._rooms[room.id] = room
        if _free_slot(room, None):
            self._waiting[room] = None
        return room


def _free_slot(room: Room, seat: str | None) -> Slot | None:
    free = (slot for slot in room.slots if not (slot.is_taken or slot.reservation))
    return next((slot for slot in free if seat in (None, slot.seat)), None)
