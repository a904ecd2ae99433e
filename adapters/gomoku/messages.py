"""Gomoku's messages. Where a type goes both ways, its fields are those of both directions."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from turnwire.codecs import Catalogue, Message

Color = Literal["black", "white"]
Role = Literal["player", "spectator"]
Status = Literal["waiting", "playing", "finished"]
Board = list[list[Color | None]]


class Named(Struct):
    player_name: str | UnsetType = UNSET


class RoomRequest(Struct):
    room_id: str | UnsetType = UNSET
    player_name: str | UnsetType = UNSET
    spectator_name: str | UnsetType = UNSET


class PlaceStone(Struct):
    """x is the row from the top and y the column, both from 0."""

    x: int
    y: int


class Chat(Struct):
    message: str | UnsetType = UNSET
    room_id: str | UnsetType = UNSET
    sender: str | UnsetType = UNSET
    role: Role | UnsetType = UNSET


class Rematch(Struct):
    requesting_player: str | UnsetType = UNSET
    message: str | UnsetType = UNSET
    timeout: int | UnsetType = UNSET


class RematchResponse(Struct):
    accepted: bool | UnsetType = UNSET


class Success(Struct):
    message: str
    room_id: str | UnsetType = UNSET
    your_color: Color | UnsetType = UNSET
    role: Role | UnsetType = UNSET
    board: Board | UnsetType = UNSET
    current_turn: Color | UnsetType = UNSET
    status: Status | UnsetType = UNSET
    game_status: Status | UnsetType = UNSET
    remaining_time: int | UnsetType = UNSET
    rematch_accepted: bool | UnsetType = UNSET


class Error(Struct):
    message: str


class RoomSummary(Struct):
    room_id: str
    status: Status
    player_count: int
    spectator_count: int
    players: list[str]
    current_turn: Color
    ready_status: dict[str, bool]
    turn_start_time: float | None
    time_limit: float | None


class RoomList(Struct):
    rooms: list[RoomSummary]


class User(Struct):
    user_name: str
    role: Role
    color: Color | UnsetType = UNSET


class RoomUpdate(Struct):
    status: Status
    message: str
    board: Board


class ReadyStatus(Struct):
    ready_status: dict[str, bool]


class Player(Struct):
    name: str
    color: Color


class GameStart(Struct):
    current_turn: Color
    players: list[Player]
    board: Board | UnsetType = UNSET


class BoardUpdate(Struct):
    x: int
    y: int
    color: Color | None
    board: Board


class TurnChange(Struct):
    current_turn: Color


class TimerUpdate(Struct):
    remaining_time: int


class TimeUp(Struct):
    player: Color


class GameEnd(Struct):
    """In a draw there is no winner."""

    winner: Color | None
    winner_name: str | None
    reason: str | UnsetType = UNSET


class GamePaused(Struct):
    reason: str
    reconnect_time: int | UnsetType = UNSET


class Forfeit(Struct):
    winner: Color
    winner_name: str | None
    player_name: str
    reason: str


class RematchDeclined(Struct):
    message: str
    declined_by: str


class PastChat(Struct):
    type: Literal["CHAT_MESSAGE", "SPECTATOR_CHAT"]
    sender: str
    message: str
    role: Role | UnsetType = UNSET


class RoomHistory(Struct):
    """A room's latest game and chat. The original server does not know this request."""

    room_id: str
    player_name: str | UnsetType = UNSET
    players: list[Player] | UnsetType = UNSET
    board: Board | UnsetType = UNSET
    last_move: PlaceStone | UnsetType = UNSET
    result: GameEnd | UnsetType = UNSET
    forfeit_reason: str | UnsetType = UNSET
    chat: list[PastChat] | UnsetType = UNSET
    returns_left: int | UnsetType = UNSET


TYPES: dict[str, type[Struct] | None] = {
    **dict.fromkeys(("LIST_ROOMS", "READY", "SURRENDER", "GAME_RESUMED")),
    **dict.fromkeys(("JOIN_ROOM", "SPECTATE_ROOM", "LEAVE_ROOM"), RoomRequest),
    **dict.fromkeys(
        ("CREATE_ROOM", "RECONNECT", "PLAYER_DISCONNECTED", "PLAYER_RECONNECTED"), Named
    ),
    **dict.fromkeys(("CHAT_MESSAGE", "SPECTATOR_CHAT"), Chat),
    **dict.fromkeys(("USER_JOINED", "USER_LEFT"), User),
    "PLACE_STONE": PlaceStone,
    "REMATCH": Rematch,
    "REMATCH_RESPONSE": RematchResponse,
    "SUCCESS": Success,
    "ERROR": Error,
    "ROOM_LIST": RoomList,
    "ROOM_UPDATE": RoomUpdate,
    "READY_STATUS": ReadyStatus,
    "GAME_START": GameStart,
    "BOARD_UPDATE": BoardUpdate,
    "TURN_CHANGE": TurnChange,
    "TIMER_UPDATE": TimerUpdate,
    "TIME_UP": TimeUp,
    "GAME_END": GameEnd,
    "GAME_PAUSED": GamePaused,
    "FORFEIT": Forfeit,
    "REMATCH_DECLINED": RematchDeclined,
    "ROOM_HISTORY": RoomHistory,
}
CATALOGUE = Catalogue(TYPES, native_format="json")


def message(type: str, /, **data: Any) -> Message:
    return Message(type, data)
