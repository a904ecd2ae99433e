"""What `show`, `replay` and `verify` need to know of the protocol `rules`."""

from turnwire.codecs import Message

from ..game import FindRules
from ..playback import Playback, SeatWitness
from .messages import LINES
from .seat import RulesSeat
from .verify import RulesReferee


def _meaning(message: Message, from_server: bool) -> Message:
    # The wording of an error or a reason may differ between releases.
    facts = {key: value for key, value in message.data.items() if key not in ("message", "reason")}
    return Message(message.type, facts, message.lines)


def _bots_move(request: Message) -> Message | None:
    return Message("MOVE", request.data) if request.type == "MOVE" else None


def playback(find: FindRules) -> Playback:
    return Playback(
        referee=lambda tally, options: RulesReferee(find, tally, options),
        witness=lambda options: SeatWitness(RulesSeat, options, _bots_move),
        meaning=_meaning,
        id_fields=("gameId",),
        lines=LINES,
    )
