"""Retelling a recorded connection by running a seat beside it."""

from collections.abc import Callable, Sequence

from turnwire.codecs import Message

from .playback import Passed
from .seat import Fail, Finish, NewSeat, Reconnect, Seat, SeatAction, SeatOptions, TellBot


def _nothing_new(request: Message, options: SeatOptions) -> SeatOptions:
    return options


class SeatWitness:
    """What the seat would send is dropped, and it is told of the client's moves instead.

    `read_move` gives a request as the bot's MOVE, or None. `introduce` gives the options with
    what a request says about the client, such as its name.
    """

    def __init__(
        self,
        new_seat: NewSeat,
        options: SeatOptions,
        read_move: Callable[[Message], Message | None],
        introduce: Callable[[Message, SeatOptions], SeatOptions] = _nothing_new,
    ) -> None:
        self._new_seat = new_seat
        self._options = options
        self._read_move = read_move
        self._introduce = introduce
        self._start_afresh()

    def hear(self, passed: Passed, /) -> list[Message]:
        message, seat = passed.message, self._seat
        if passed.from_server:
            return self._retell(seat.from_server(message) if message else seat.server_closed())
        if message is None:
            return []
        if move := self._read_move(message):
            seat.desk.overhear(move, message)
            return [move]
        if not seat.has_begun:
            options = self._introduce(message, self._options)
            if options != self._options:
                self._options = options
                self._start_afresh()
        return []

    def _start_afresh(self) -> None:
        self._seat: Seat = self._new_seat(self._options)
        self._untold = _to_bot(self._seat.bot_attached())

    def _retell(self, actions: Sequence[SeatAction]) -> list[Message]:
        seat = self._seat
        lines = [*self._untold, *_to_bot(actions)]
        self._untold = []
        ending = next((a for a in actions if isinstance(a, Finish | Fail | Reconnect)), None)
        if ending:
            lines += _to_bot(seat.close(ending.reason if isinstance(ending, Fail) else None))
            self._start_afresh()
        elif not seat.has_begun:
            self._untold = lines
        # A connection on which no game begins has no conversation.
        return lines if seat.has_begun else []


def _to_bot(actions: Sequence[SeatAction]) -> list[Message]:
    return [action.message for action in actions if isinstance(action, TellBot)]
