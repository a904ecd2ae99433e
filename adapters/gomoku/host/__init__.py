"""Our Gomoku server's lobby: which connection is in which room."""

import itertools
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

from turnwire.codecs import Message

from ...host import Actions, Close, HostAction, HostOptions, Send
from ..messages import message
from .history import History
from .members import MOST_RETURNS, Member, RequestError
from .room import Room, Timer

_LONGEST_NAME = 100
_LONGEST_CHAT = 100_000
_USUAL_CHAT = 1000
_MOST_ROOMS = 10_000
_MOST_CLOSED_ROOMS = 1000
_MOST_SPECTATORS = 100
_LONGEST_LIST = 512 * 1024  # so that in any format it stays below a client's limit for a message
_WITHOUT_A_ROOM = {
    **dict.fromkeys(
        ("READY", "PLACE_STONE", "CHAT_MESSAGE", "SPECTATOR_CHAT"), "You are not in a room"
    ),
    "SURRENDER": "Cannot surrender: not in an active game",
    "REMATCH": "Cannot request rematch: game not finished",
    "REMATCH_RESPONSE": "Not in a room",
}


@dataclass
class _Client:
    connection: int
    peer: str
    kept_color: str | None
    place: tuple[Room, Member] | None = None


class GomokuHost:
    """Keeps the list of rooms, and passes each request to the sender's room."""

    def __init__(self, options: HostOptions) -> None:
        self._options = options
        self._clients: dict[int, _Client] = {}
        self._rooms: dict[str, Room] = {}
        self._closed_rooms: dict[str, History] = {}
        """The latest that closed after a game, for a player who missed its end."""

        self._numbers = itertools.count(1)

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        self._clients[connection] = _Client(connection, peer, seat)
        return []

    def received(self, connection: int, request: Message, /) -> list[HostAction]:
        if request.type == "RAW" and request.data.get("format") == "xml":
            # A bad line is ignored, but after broken XML no further request could be read.
            return self.closed(connection, f"broken XML: {request.data.get('problem')}")
        try:
            return self._stamped(self._request(self._clients[connection], request))
        except RequestError as refusal:
            return self._stamped([Send(connection, message("ERROR", message=str(refusal)))])

    def closed(self, connection: int, fault: str | None) -> list[HostAction]:
        place = self._clients.pop(connection).place
        actions = self._in(place[0], place[0].drop(place[1])) if place else ()
        why = [Send(connection, message("ERROR", message=fault))] if fault else []
        return self._stamped([*why, Close(connection, fault or ""), *actions])

    def is_in_game(self, connection: int) -> bool:
        place = self._clients[connection].place
        return place is not None and place[0].status == "playing"

    def give_up_on_absentees(self) -> list[HostAction]:
        paused = [room for room in self._rooms.values() if room.is_paused]
        return self._stamped(
            action for room in paused for action in self._in(room, room.give_up_on_absentees())
        )

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        room, timer = cast(tuple[Room, Timer], key)
        return self._stamped(self._in(room, room.time_is_up(timer)))

    def _stamped(self, actions: Iterable[HostAction]) -> list[HostAction]:
        envelope = {"timestamp": datetime.fromtimestamp(self._options.now()).isoformat()}
        return [
            Send(a.connection, Message(a.message.type, a.message.data, (), envelope))
            if isinstance(a, Send)
            else a
            for a in actions
        ]

    def _request(self, client: _Client, request: Message) -> Actions:
        """As in the original, an unknown request gets no reply."""
        data = request.data
        match request.type:
            case "LIST_ROOMS":
                yield Send(client.connection, message("ROOM_LIST", rooms=self._summaries()))
            case "ROOM_HISTORY":
                yield Send(client.connection, self._history(client, data))
            case "CREATE_ROOM":
                name = _name(data, "player_name", "Unknown")
                if len(self._rooms) >= _MOST_ROOMS:
                    raise RequestError(f"The server is at its limit of {_MOST_ROOMS} rooms")
                room = Room(f"room_{next(self._numbers)}", self._options)
                member = Member(
                    name, client.connection, client.peer, room.free_color(name, client.kept_color)
                )
                yield from self._move(client, room, member, room.enter(member, is_creator=True))
            case "JOIN_ROOM":
                yield from self._join(
                    client, self._room(data), _name(data, "player_name", "Unknown")
                )
            case "SPECTATE_ROOM":
                room = self._room(data)
                member = Member(
                    _name(data, "spectator_name", "Spectator"), client.connection, client.peer
                )
                if len(room.members) - len(room.players) >= _MOST_SPECTATORS:
                    raise RequestError(
                        f"This room is at its limit of {_MOST_SPECTATORS} spectators"
                    )
                room.arrivals.take()
                yield from self._move(client, room, member, room.enter(member))
            case "RECONNECT":
                yield from self._reconnect(client, _name(data, "player_name", ""))
            case "LEAVE_ROOM":
                text = "Left room and returned to lobby" if client.place else "Already in lobby"
                yield from self._leave(client)
                yield Send(client.connection, message("SUCCESS", message=text))
            case kind if kind in _WITHOUT_A_ROOM:
                if client.place is None:
                    raise RequestError(_WITHOUT_A_ROOM[kind])
                yield from _in_room(*client.place, request)

    def _summaries(self) -> list[dict[str, Any]]:
        """The oldest first. If not all fit, rooms that wait for a player go before the others."""
        listed, size = {}, 0
        for room in sorted(self._rooms.values(), key=lambda room: len(room.players) != 1):
            size += len(ascii(summary := room.summary()))
            if size > _LONGEST_LIST:
                break
            listed[room.id] = summary
        return [listed[room_id] for room_id in self._rooms if room_id in listed]

    def _history(self, client: _Client, data: dict[str, Any]) -> Message:
        room_id, name = str(data.get("room_id")), _name(data, "player_name", "")
        room = self._rooms.get(room_id)
        history = room.history if room else self._closed_rooms.get(room_id)
        if history is None:
            raise RequestError("Room not found")
        fields = history.fields_for((name, client.peer))
        if client.place and client.place[0] is room and client.place[1].color:
            fields["returns_left"] = client.place[1].returns_left
        return message("ROOM_HISTORY", room_id=room_id, **fields)

    def _join(self, client: _Client, room: Room, name: str) -> Actions:
        if absentee := _absentee(room, name, client):
            return self._move(client, room, absentee, room.take_back(absentee, client.connection))
        if client.place and client.place[0] is room and client.place[1].color:
            raise RequestError("You are already playing in this room")
        member = Member(
            name, client.connection, client.peer, room.free_color(name, client.kept_color)
        )
        return self._move(client, room, member, room.enter(member))

    def _reconnect(self, client: _Client, name: str) -> Actions:
        if not name:
            raise RequestError("Player name is required for reconnection")
        for room in self._rooms.values():
            if _absentee(room, name, client):
                return self._join(client, room, name)
        if any(name in room.barred for room in self._rooms.values()):
            raise RequestError(f"Maximum reconnection attempts ({MOST_RETURNS}) exceeded")
        raise RequestError(
            f"Cannot reconnect: No game session found for player '{name}'. "
            "You can only reconnect within 3 minutes of disconnection using the same name."
        )

    def _move(self, client: _Client, room: Room, member: Member, entering: Actions) -> Actions:
        """Only now that nothing can be refused any more does the client leave where it was."""
        yield from self._leave(client)
        client.place = room, member
        self._rooms[room.id] = room
        yield from entering

    def _leave(self, client: _Client) -> Actions:
        place, client.place = client.place, None
        if place:
            yield from self._in(place[0], place[0].leave(place[1]))

    def _in(self, room: Room, actions: Actions) -> Actions:
        yield from actions
        if not room.members:
            del self._rooms[room.id]
            if room.history.has_result:
                self._closed_rooms[room.id] = room.history
            if len(self._closed_rooms) > _MOST_CLOSED_ROOMS:
                del self._closed_rooms[next(iter(self._closed_rooms))]

    def _room(self, data: dict[str, Any]) -> Room:
        room = self._rooms.get(str(data.get("room_id")))
        if room is None:
            raise RequestError("Room not found")
        return room


def _in_room(room: Room, member: Member, request: Message) -> Actions:
    data = request.data
    match request.type:
        case "READY":
            return room.toggle_ready(member)
        case "PLACE_STONE":
            return room.place(member, data.get("x"), data.get("y"))
        case "SURRENDER":
            return room.surrender(member)
        case "REMATCH":
            return room.ask_for_rematch(member)
        case "REMATCH_RESPONSE":
            return room.answer_rematch(member, data.get("accepted") is True)
    return _chat(room, member, request.type, data.get("message", ""))


def _chat(room: Room, member: Member, kind: str, text: object) -> Actions:
    if kind == "SPECTATOR_CHAT" and member.color:
        raise RequestError("Only spectators can use spectator chat")
    if len(str(text)) > _LONGEST_CHAT:
        raise RequestError(f"A chat message is longer than the limit of {_LONGEST_CHAT} characters")
    room.chat.take(1 + len(str(text)) // _USUAL_CHAT)
    if kind == "SPECTATOR_CHAT":
        return room.tell(message(kind, sender=member.name, message=text), only_spectators=True)
    return room.tell(message(kind, sender=member.name, role=member.role, message=text))


def _absentee(room: Room, name: str, client: _Client) -> Member | None:
    """The original client can prove no more than its name, so its address must match as well."""
    if client.place and client.place[0] is room and client.place[1].color:
        return None
    away = (player for player in room.players if player.connection is None)
    return next((p for p in away if p.identity == (name, client.peer)), None)


def _name(data: dict[str, Any], key: str, default: str) -> str:
    name = data.get(key, default)
    if not isinstance(name, str) or len(name) > _LONGEST_NAME:
        raise RequestError(f"{key} must be a text of at most {_LONGEST_NAME} characters")
    return name
