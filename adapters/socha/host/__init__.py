"""Our server. `SochaHost` is the lobby of all `rooms`, and a `room` runs one `match`.

`dialects` holds what differs between the server of 2011 and today's.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from turnwire.codecs import Message
from turnwire.codecs.raw import RAW

from ...host import Actions, Close, HostAction, HostOptions, Send
from .. import messages
from ..messages import element, is_true, text_element
from .match import Rules
from .room import Room, Slot
from .rooms import BadRequest, Refusal, Rooms

_ADMIN_REQUESTS = ("prepare", "observe", "pause", "step", "cancel")
_MOST_OBSERVERS = 100


@dataclass
class _Client:
    kept_seat: str | None
    room: Room | None = None
    observed: set[Room] = field(default_factory=set)


class SochaHost:
    """Answers the requests of players and administrators, and passes moves to their room."""

    def __init__(self, rules: Rules, options: HostOptions) -> None:
        self._dialect = rules.dialect
        self._password = options.extra.get("admin_password") or rules.dialect.admin_password
        self._clients: dict[int, _Client] = {}
        self._admins: set[int] = set()
        self._rooms = Rooms(rules, options)

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        self._clients[connection] = _Client(seat)
        return []

    def received(self, connection: int, message: Message) -> list[HostAction]:
        try:
            return list(self._request(connection, message))
        except Refusal as refusal:
            if not self._dialect.explains_refusals:
                return list(self._drop(Close(connection, str(refusal)), "UNKNOWN"))
            original = Message("originalRequest", {"class": message.type, **message.data})
            return [Send(connection, element("errorpacket", original, message=str(refusal)))]
        except BadRequest as fault:
            return list(self._hang_up(connection, str(fault)))

    def closed(self, connection: int, fault: str | None) -> list[HostAction]:
        # The limits are our own, so no client can know of them from the official server.
        is_told = fault and self._dialect.explains_refusals
        why = [Send(connection, element("errorpacket", message=fault))] if is_told else []
        return [*why, *self._hang_up(connection, fault)]

    def is_in_game(self, connection: int) -> bool:
        client = self._clients[connection]
        return any(room and room.has_begun for room in (client.room, *client.observed))

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        room = self._rooms.with_id(key)
        return list(self._in(room, room.time_is_up()))

    def _request(self, connection: int, request: Message) -> Actions:
        client = self._clients[connection]
        match request.type:
            case "room":
                return self._move(connection, request)
            case "join" | "joinRoom" | "joinPrepared":
                if client.room:
                    raise Refusal("this connection already has a seat")
                return self._join(connection, request)
            case "close":
                return self._drop(Close(connection, ""), "RECEIVED_DISCONNECT")
            case "authenticate":
                if self._password is None or messages.field(request, "password") != self._password:
                    raise Refusal("wrong password")
                self._admins.add(connection)
                return iter(())
        if request.type in _ADMIN_REQUESTS:
            if self._password and connection not in self._admins:
                raise Refusal(f"{request.type} needs a login")
            return self._administer(connection, request)
        if request.type == RAW:
            raise BadRequest(f"what it sent does not parse: {request.data.get('problem')}")
        raise BadRequest(f"unknown request {request.type}")

    def _move(self, connection: int, request: Message) -> Actions:
        room = self._clients[connection].room
        in_own_room = room and room.id == messages.field(request, "roomId")
        if not in_own_room and self._dialect.explains_refusals:
            raise Refusal("you have no seat in that room")
        # Without a room this is a move that crossed the result; hanging up could lose the result.
        return self._in(room, room.move(connection, request)) if room else iter(())

    def _join(self, connection: int, request: Message) -> Actions:
        room, slot = self._rooms.find_seat(request, self._clients[connection].kept_seat)
        yield from self._take(connection, room, slot)
        if request.type == "join":
            event = element("joinedGameRoom", roomId=room.id, playerCount=len(room.players))
            yield from (Send(admin, event) for admin in self._admins)

    def _take(self, connection: int, room: Room, slot: Slot) -> Actions:
        slot.connection = connection
        self._clients[connection].room = room
        joined = element("joined", roomId=room.id)
        holds_back = self._dialect.holds_back_joined
        if not (holds_back and slot.reservation):
            yield Send(connection, joined)
        if all(slot.is_taken for slot in room.slots):
            self._rooms.stop_seating(room)
            for seated in room.slots:
                if holds_back and seated.reservation and seated.connection is not None:
                    yield Send(seated.connection, joined)
            yield from self._in(room, room.begin())

    def _administer(self, connection: int, request: Message) -> Actions:
        if request.type == "prepare":
            room = self._rooms.prepare(request)
            codes = (
                text_element("reservation", s.reservation) for s in room.slots if s.reservation
            )
            yield Send(connection, element("prepared", *codes, roomId=room.id))
            return
        room = self._rooms.with_id(messages.field(request, "roomId"))
        match request.type:
            case "observe":
                if len(room.observers - {connection}) >= _MOST_OBSERVERS:
                    raise Refusal(f"that room is at its limit of {_MOST_OBSERVERS} observers")
                room.observers.add(connection)
                self._clients[connection].observed.add(room)
                yield Send(connection, element("observed", roomId=room.id))
            case "pause":
                yield from self._in(room, room.pause(is_true(request, "pause")))
            case "step":
                yield from self._in(room, room.step(is_true(request, "forced")))
            case "cancel":
                yield from self._in(room, room.cancel())

    def _hang_up(self, connection: int, fault: str | None) -> Actions:
        close = Close(connection, fault or "", self._dialect.drops_abruptly)
        return self._drop(close, "PROTOCOL_ERROR" if fault else "LOST_CONNECTION")

    def _drop(self, close: Close, detail: str) -> Actions:
        yield close
        client = self._forget(close.connection)
        if client.room:
            yield from self._in(client.room, client.room.leave(close.connection, detail))

    def _in(self, room: Room, actions: Actions) -> Actions:
        """Pass on what a room does, and forget whatever that ends."""
        for action in actions:
            yield action
            if isinstance(action, Close):
                self._forget(action.connection)
        if room.is_over:
            self._rooms.forget(room)
            for connection in room.players:
                self._clients[connection].room = None
            for connection in room.observers:
                self._clients[connection].observed.discard(room)

    def _forget(self, connection: int) -> _Client:
        client = self._clients.pop(connection)
        self._admins.discard(connection)
        for room in client.observed:
            room.observers.discard(connection)
        return client
