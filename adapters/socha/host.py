"""Our server's lobby: joining, reservations and observers."""

import itertools
import uuid
from collections.abc import Hashable
from dataclasses import dataclass, field

from turnwire.codecs import Message
from turnwire.codecs.raw import RAW

from ..host import Close, HostAction, HostOptions, Send
from . import messages
from .match import Rules
from .messages import element, text_element
from .room import Actions, Room, Slot

MAX_ROOMS = 10_000


class _Refusal(Exception):
    """A request that was understood, but cannot be granted."""


class _Nonsense(Exception):
    """A request for which the real servers hang up."""


@dataclass
class _Client:
    kept_seat: str | None
    is_admin: bool = False
    room: Room | None = None
    observed: set[Room] = field(default_factory=set)


class SochaHost:
    def __init__(self, rules: Rules, options: HostOptions) -> None:
        self._rules = rules
        self._dialect = rules.dialect
        self._options = options
        self._clients: dict[int, _Client] = {}
        self._rooms: dict[Hashable, Room] = {}
        self._reservations: dict[str | None, tuple[Room, Slot]] = {}
        self._open_room: Room | None = None
        self._numbers = itertools.count(1)

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        self._clients[connection] = _Client(seat)
        return []

    def received(self, connection: int, message: Message) -> list[HostAction]:
        try:
            return list(self._request(connection, message))
        except _Refusal as refusal:
            if not self._dialect.explains_refusals:
                return list(self._drop(Close(connection, str(refusal)), "UNKNOWN"))
            original = Message("originalRequest", {"class": message.type, **message.data})
            return [Send(connection, element("errorpacket", original, message=str(refusal)))]
        except _Nonsense as fault:
            return self.closed(connection, str(fault))

    def closed(self, connection: int, fault: str | None) -> list[HostAction]:
        close = Close(connection, fault or "", self._dialect.drops_abruptly)
        return list(self._drop(close, "PROTOCOL_ERROR" if fault else "LOST_CONNECTION"))

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        room = self._rooms[key]
        return list(self._in(room, room.time_is_up()))

    def _request(self, connection: int, request: Message) -> Actions:
        client = self._clients[connection]
        match request.type:
            case "room":
                return self._move(connection, request)
            case "join" | "joinRoom" | "joinPrepared":
                if client.room:
                    raise _Refusal("this connection already has a seat")
                return self._take(connection, *self._find_seat(request, client.kept_seat))
            case "close":
                return self._drop(Close(connection, ""), "RECEIVED_DISCONNECT")
            case "authenticate":
                password = self._dialect.admin_password
                if password is None or messages.field(request, "password") != password:
                    raise _Refusal("wrong password")
                client.is_admin = True
                return iter(())
            case "prepare" | "observe" if self._dialect.admin_password and not client.is_admin:
                raise _Refusal(f"{request.type} needs a login")
            case "prepare":
                return self._prepare(connection, request)
            case "observe":
                room = self._named_room(request)
                room.observers.add(connection)
                client.observed.add(room)
                return iter([Send(connection, element("observed", roomId=room.id))])
            case "pause" | "step" | "cancel":
                raise _Refusal(f"this server cannot {request.type} a game")
        if request.type == RAW:
            raise _Nonsense(f"what it sent does not parse: {request.data.get('problem')}")
        raise _Nonsense(f"unknown request {request.type}")

    def _move(self, connection: int, request: Message) -> Actions:
        room = self._clients[connection].room
        in_own_room = room and room.id == messages.field(request, "roomId")
        if not in_own_room and self._dialect.explains_refusals:
            raise _Refusal("you have no seat in that room")
        # Without a room this is a move that crossed the result; hanging up could lose the result.
        return self._in(room, room.move(connection, request)) if room else iter(())

    def _find_seat(self, request: Message, kept_seat: str | None) -> tuple[Room, Slot]:
        if request.type == "joinPrepared":
            found = self._reservations.get(messages.field(request, "reservationCode"))
            if found is None or found[1].is_taken:
                raise _Refusal("unknown or used reservation")
            return found
        if request.type == "joinRoom":
            room = self._named_room(request)
        else:
            self._check_game_type(request)
            room = self._open_room or self._new_room([Slot(seat) for seat in self._rules.seats])
            self._open_room = room
        for slot in room.slots:
            if not (slot.is_taken or slot.reservation) and kept_seat in (None, slot.seat):
                return room, slot
        raise _Refusal("that room has no free seat")

    def _take(self, connection: int, room: Room, slot: Slot) -> Actions:
        slot.connection = connection
        self._clients[connection].room = room
        joined = element("joined", roomId=room.id)
        holds_back = self._dialect.holds_back_joined
        if not (holds_back and slot.reservation):
            yield Send(connection, joined)
        if all(slot.is_taken for slot in room.slots):
            if room is self._open_room:
                self._open_room = None
            for seated in room.slots:
                self._reservations.pop(seated.reservation, None)
                if holds_back and seated.reservation and seated.connection is not None:
                    yield Send(seated.connection, joined)
            yield from self._in(room, room.begin())

    def _prepare(self, connection: int, request: Message) -> Actions:
        self._check_game_type(request)
        wishes = list(request.each("slot"))
        if len(wishes) != len(self._rules.seats):
            raise _Refusal(f"prepare needs {len(self._rules.seats)} slots")
        if any(_is_true(part, "pause", "shouldBePaused") for part in (request, *wishes)):
            raise _Refusal("this server cannot pause a game")
        slots = []
        for seat, wish in zip(self._rules.seats, wishes, strict=True):
            reserved = _is_true(wish, "reserved") or self._dialect.reserves_every_slot
            code = str(uuid.uuid4()) if reserved else None
            name = messages.field(wish, "displayName")
            slots.append(Slot(seat, name, _is_true(wish, "canTimeout"), code))
        room = self._new_room(slots)
        self._reservations |= {slot.reservation: (room, slot) for slot in slots if slot.reservation}
        codes = (
            text_element("reservation", slot.reservation) for slot in slots if slot.reservation
        )
        yield Send(connection, element("prepared", *codes, roomId=room.id))

    def _check_game_type(self, request: Message) -> None:
        wanted = messages.field(request, "gameType")
        if wanted not in (None, self._rules.game_type):
            raise _Nonsense(f"this server plays {self._rules.game_type}, not {wanted}")

    def _new_room(self, slots: list[Slot]) -> Room:
        if len(self._rooms) >= MAX_ROOMS:
            raise _Refusal(f"the server is at its limit of {MAX_ROOMS} rooms")
        room = Room(self._rules, self._options, next(self._numbers), slots)
        self._rooms[room.id] = room
        return room

    def _named_room(self, request: Message) -> Room:
        room = self._rooms.get(messages.field(request, "roomId"))
        if room is None:
            raise _Refusal("there is no such room")
        return room

    def _drop(self, close: Close, detail: str) -> Actions:
        yield close
        client = self._clients.pop(close.connection)
        for room in client.observed:
            room.observers.discard(close.connection)
        if client.room:
            yield from self._in(client.room, client.room.leave(close.connection, detail))

    def _in(self, room: Room, actions: Actions) -> Actions:
        """Pass on what a room does, and forget whatever that ends."""
        for action in actions:
            yield action
            if isinstance(action, Close):
                for observed in self._clients.pop(action.connection).observed:
                    observed.observers.discard(action.connection)
        if room.is_over:
            del self._rooms[room.id]
            for connection in room.players:
                self._clients[connection].room = None
            for connection in room.observers:
                self._clients[connection].observed.discard(room)


def _is_true(element: Message, *names: str) -> bool:
    return (messages.field(element, *names) or "").lower() == "true"
