"""Recorded kierki traffic."""

from dataclasses import replace

from turnwire.codecs import Message

from ..playback import Playback
from ..seat import SeatOptions
from ..witness import SeatWitness
from .referee import KierkiReferee
from .seat import KierkiSeat


def _read_move(request: Message) -> Message | None:
    match request.type, request.data:
        case "TRICK", {"cards": [card]}:
            return Message("MOVE", {"card": card})
    return None


def _introduce(request: Message, options: SeatOptions) -> SeatOptions:
    return (
        replace(options, seat=str(request.data.get("seat"))) if request.type == "IAM" else options
    )


def _meaning(message: Message, from_server: bool) -> Message:
    match message.type, message.data:
        case "BUSY", {"seats": list(seats)}:
            return Message("BUSY", {"seats": sorted(seats, key=str)})
    return message


PLAYBACK = Playback(
    referee=KierkiReferee,
    witness=lambda options: SeatWitness(KierkiSeat, options, _read_move, _introduce),
    meaning=_meaning,
    server_opens_with=("BUSY", "DEAL", "WRONG", "TAKEN", "SCORE", "TOTAL"),
)
