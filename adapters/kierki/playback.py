"""What `show`, `replay` and `verify` need to know of kierki."""

from dataclasses import replace

from turnwire.codecs import Message
from turnwire.engines.kierki.rules import seat_after

from ..playback import Passed, Playback, SeatWitness
from ..seat import SeatOptions
from . import messages
from .messages import Deal, Taken, Trick
from .seat import KierkiSeat
from .verify import KierkiReferee


class _Witness(SeatWitness):
    """Where the file starts after the IAM, the message that follows a DEAL shows the seat."""

    def __init__(self, options: SeatOptions) -> None:
        super().__init__(KierkiSeat, options, _read_move, _introduce)
        self._before: Passed | None = None

    def hear(self, passed: Passed, /) -> list[Message]:
        if self._options.seat or not passed.from_server:
            return super().hear(passed)
        held, self._before = self._before, passed
        if held is None or (seat := _seat_shown(held.message, passed.message)) is None:
            return []
        self._options = replace(self._options, seat=seat)
        self._start_afresh()
        return [*super().hear(held), *super().hear(passed)]


def _seat_shown(first: Message | None, second: Message | None) -> str | None:
    try:
        pair = first and second and (messages.read(first), messages.read(second))
    except ValueError:
        return None
    match pair:
        case Deal(leader=leader), Trick(1, table):
            return seat_after(leader, len(table))
        case Deal(leader=leader, cards=hand), Taken(1, cards):
            return next((seat_after(leader, n) for n, c in enumerate(cards) if c in hand), None)
    return None


class _TurnFollower:
    """Tells a request with one card on the table from a move, which is spelled the same."""

    def __init__(self) -> None:
        self._seat: str | None = None
        self._hand: list[str] = []
        self._leader: str | None = None
        self._request: Message | None = None

    def is_from_server(self, message: Message) -> bool:
        match message.type, message.data:
            case "IAM", {"seat": seat}:
                self._seat = seat
                return False
            case ("DEAL", {"leader": leader}) | ("TAKEN", {"taker": leader}):
                self._leader, self._request = leader, None
                self._hand = message.data["cards"] if message.type == "DEAL" else self._hand
            case "TRICK", {"cards": [_]} if self._request:
                return message == self._request
            case "TRICK", {"cards": [card]} if card in self._hand or not self._plays_second():
                return False
            case "TRICK", _:
                self._request = message
        return True

    def _plays_second(self) -> bool:
        return self._leader is not None and self._seat in (None, seat_after(self._leader, 1))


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
    witness=_Witness,
    meaning=_meaning,
    in_any_order=("SCORE", "TOTAL"),
    server_opens_with=("BUSY", "DEAL", "WRONG", "TAKEN", "SCORE", "TOTAL"),
    is_only_from_client=lambda message: message.type == "IAM",
    follow_turns=lambda: _TurnFollower().is_from_server,
)
