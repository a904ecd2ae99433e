"""What `show`, `replay` and `verify` need to know of poker."""

from collections.abc import Sequence
from dataclasses import replace

from turnwire.codecs import Message, raw

from ..playback import Passed, Playback, SeatWitness
from ..seat import SeatOptions
from . import messages
from .lines import bet_move
from .seat import PokerSeat
from .verify import PokerReferee
from .verify.xmpp import bound_account

_UNKNOWN = "not yet known"  # no name has a space; the seat finds its own at the first GO


class PokerWitness:
    def __init__(self, options: SeatOptions) -> None:
        self._witness = SeatWitness(PokerSeat, options, _read_move, _introduce)
        self._account: str | None = None
        self._is_asked = False

    def hear(self, passed: Passed, /) -> Sequence[Message]:
        if message := passed.message:
            self._account = bound_account(message) or self._account
            if message.type not in messages.CATALOGUE:
                return []
            if message.type == "ANSWER" and not (self._is_asked or passed.from_server):
                return []  # the seat answers by itself where there is nothing to decide
            if message.type == "CHIPS" and self._account:
                name = messages.write(messages.Name(self._account))
                self._witness.hear(replace(passed, message=name))
        if told := self._witness.hear(passed):
            self._is_asked = told[-1].type == "MOVE_REQUEST" or (
                self._is_asked and all(line.type == "GameState" for line in told)
            )
        return told


def _read_move(request: Message) -> Message | None:
    answer = messages.read(request)
    return bet_move(answer.amount) if isinstance(answer, messages.Answer) else None


def _introduce(request: Message, options: SeatOptions) -> SeatOptions:
    if not isinstance(join := messages.read(request), messages.Join):
        return options
    return replace(options, seat=None, extra={"name": join.name or _UNKNOWN})


def _meaning(message: Message, from_server: bool) -> Message | None:
    if message.type == "JOIN":
        return Message("JOIN")
    is_xmpp = message.type not in messages.CATALOGUE and message.type != raw.RAW
    return None if is_xmpp else message


PLAYBACK = Playback(referee=PokerReferee, witness=PokerWitness, meaning=_meaning)
