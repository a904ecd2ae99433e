"""What `show`, `replay` and `verify` need to know of Gomoku."""

from dataclasses import replace
from typing import Any

from turnwire.codecs import Message

from ..playback import Passed, Playback, SeatWitness
from ..seat import SeatOptions
from .seat import GomokuSeat
from .verify import GomokuReferee

_NOT_FOR_COMPARING = ("turn_start_time", "remaining_time")


class _Witness(SeatWitness):
    def __init__(self, options: SeatOptions) -> None:
        super().__init__(GomokuSeat, options, _read_move, _introduce)

    def hear(self, passed: Passed, /) -> list[Message]:
        # The seat would act on a list of rooms, and perhaps take another name than the client did.
        is_list = passed.message is not None and passed.message.type == "ROOM_LIST"
        return [] if is_list else super().hear(passed)


def _read_move(request: Message) -> Message | None:
    return Message("MOVE", request.data) if request.type == "PLACE_STONE" else None


def _introduce(request: Message, options: SeatOptions) -> SeatOptions:
    if request.type not in ("CREATE_ROOM", "JOIN_ROOM", "RECONNECT"):
        return options
    return replace(options, extra={"name": request.data.get("player_name", "Unknown")})


def _meaning(message: Message, from_server: bool) -> Message | None:
    return (
        None if message.type == "TIMER_UPDATE" else Message(message.type, _timeless(message.data))
    )


def _timeless(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: _timeless(v) for k, v in value.items() if k not in _NOT_FOR_COMPARING}
    return list(map(_timeless, value)) if isinstance(value, list) else value


PLAYBACK = Playback(
    referee=GomokuReferee, witness=_Witness, meaning=_meaning, id_fields=("room_id",)
)
