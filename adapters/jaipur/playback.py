"""What `show`, `replay` and `verify` need to know of Jaipur."""

import contextlib

from turnwire.codecs import Message

from ..moves import BadMove
from ..playback import Playback, SeatWitness
from .notation import move_line, read_move
from .seat import JaipurSeat
from .verify import JaipurReferee


def _meaning(message: Message, from_server: bool) -> Message:
    if message.type == "MOVE":
        with contextlib.suppress(BadMove):
            return move_line(read_move(message))
    # The wording of a refusal or a reason may differ between servers and releases.
    facts = {key: value for key, value in message.data.items() if key not in ("message", "reason")}
    return Message(message.type, facts, message.lines)


def _bots_move(request: Message) -> Message | None:
    return Message("MOVE", request.data) if request.type == "MOVE" else None


PLAYBACK = Playback(
    referee=JaipurReferee,
    witness=lambda options: SeatWitness(JaipurSeat, options, _bots_move),
    meaning=_meaning,
    id_fields=("gameId",),
)
