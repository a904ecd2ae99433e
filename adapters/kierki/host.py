"""Our kierki server: one table, which plays its deals and then stops."""

from collections import deque
from collections.abc import Hashable
from random import Random
from typing import cast

from msgspec import Struct

from turnwire.codecs import Message
from turnwire.codecs.text import to_text
from turnwire.engines import IllegalMove
from turnwire.engines.kierki.rules import SEATS
from turnwire.engines.kierki.state import Deal, State, read_deals, shuffled_deals

from ..game import SetupError
from ..host import Actions, Close, HostAction, HostOptions, Send, SetTimer, Stop
from ..seat import Notice
from . import messages
from .messages import Busy, Iam, Score, SeatName, Taken, Total, Trick, Wrong

DEFAULT_TIMEOUT = 5.0
_MOST_CARDS_IN_A_PAUSE = 64
_LARGEST_DEAL_FILE = 8 * 1024 * 1024
_REQUEST = "request"


def _load_deals(path: str) -> list[Deal]:
    try:
        with open(path, "rb") as file:
            content = file.read(_LARGEST_DEAL_FILE + 1)
        if len(content) > _LARGEST_DEAL_FILE:
            raise ValueError(f"it is larger than the limit of {_LARGEST_DEAL_FILE} bytes")
        return read_deals(to_text(content))
    except OSError as error:
        raise SetupError(f"cannot read the deal file {path}: {error.strerror}") from None
    except ValueError as error:
        raise SetupError(f"the deal file {path} is wrong: {error}") from None


class KierkiHost:
    """Seats four clients and deals to them. Play pauses while a seat is empty."""

    def __init__(self, options: HostOptions) -> None:
        path = options.extra.get("deals")
        self._deals = deque(
            shuffled_deals(Random(options.seed)) if path is None else _load_deals(path)
        )
        timeout = options.extra.get("timeout") or options.move_time or DEFAULT_TIMEOUT
        self._timeout = None if options.extra.get("no_timeout") else timeout
        self._state: State | None = None
        self._totals = dict.fromkeys(SEATS, 0)
        self._undecided: set[int] = set()
        self._seated: dict[str, int] = {}
        self._asked: int | None = None
        self._held: deque[tuple[int, Trick]] = deque()
        self._is_over = False

    @property
    def _is_full(self) -> bool:
        return len(self._seated) == len(SEATS)

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        if self._is_full:
            return list(self._refuse(connection))
        self._undecided.add(connection)
        return [SetTimer(connection, self._timeout)]

    def received(self, connection: int, message: Message) -> list[HostAction]:
        try:
            request = messages.read(message)
        except ValueError as error:
            return self.closed(connection, f"a malformed message: {error}")
        if connection in self._undecided:
            if isinstance(request, Iam):
                return list(self._seat(connection, request.seat))
            return self.closed(connection, "its first message is not IAM")
        if not isinstance(request, Trick) or len(request.cards) != 1:
            return self.closed(connection, "a player may send only TRICK, with one card")
        if self._state and not self._is_full and len(self._held) < _MOST_CARDS_IN_A_PAUSE:
            self._held.append((connection, request))
            return []
        return list(self._play(connection, request))

    def closed(self, connection: int, fault: str | None) -> list[HostAction]:
        actions: list[HostAction] = [Close(connection, fault or ""), SetTimer(connection, None)]
        self._undecided.discard(connection)
        self._held = deque(held for held in self._held if held[0] != connection)
        for seat in [seat for seat, holder in self._seated.items() if holder == connection]:
            del self._seated[seat]
            actions += [SetTimer(_REQUEST, None), Notice(f"seat {seat} is empty")]
        return actions

    def is_in_game(self, connection: int) -> bool:
        return self._is_full and connection in self._seated.values()

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        if isinstance(key, int):
            return self.closed(key, f"no IAM within {self._timeout:g} s")
        return list(self._ask(self._state)) if self._state else []

    def _refuse(self, connection: int) -> Actions:
        taken = [cast(SeatName, seat) for seat in SEATS if seat in self._seated]
        yield _send(connection, Busy(taken))
        yield from self.closed(connection, None)

    def _seat(self, connection: int, seat: str) -> Actions:
        if seat in self._seated:
            yield from self._refuse(connection)
            return
        self._undecided.remove(connection)
        self._seated[seat] = connection
        yield SetTimer(connection, None)
        if self._state:
            yield from self._catch_up(seat, self._state)
        if self._is_full:
            for other in sorted(self._undecided):
                yield from self._refuse(other)
            yield from self._resume(self._state) if self._state else self._next_deal()

    def _catch_up(self, seat: str, state: State) -> Actions:
        deal = state.deal
        yield _send(
            self._seated[seat],
            messages.Deal(deal.type, cast(SeatName, deal.leader), [*deal.hands[seat]]),
        )
        for number in range(1, state.trick_number):
            yield _send(self._seated[seat], _taken(state, number))

    def _resume(self, state: State) -> Actions:
        if self._asked == self._seated[state.player]:
            yield SetTimer(_REQUEST, self._timeout)
        else:
            yield from self._ask(state)
        while self._held and not self._is_over:
            yield from self._play(*self._held.popleft())

    def _next_deal(self) -> Actions:
        self._state = state = State(self._deals.popleft())
        for seat in SEATS:
            yield from self._catch_up(seat, state)
        yield from self._ask(state)

    def _ask(self, state: State) -> Actions:
        self._asked = self._seated[state.player]
        yield _send(self._asked, Trick(state.trick_number, list(state.table)))
        yield SetTimer(_REQUEST, self._timeout)

    def _play(self, connection: int, request: Trick) -> Actions:
        before = self._state
        number = before.trick_number if before else 1
        try:
            if not (
                before and self._is_full and connection == self._asked and request.number == number
            ):
                raise IllegalMove("out of turn")
            self._state = state = before.after(request.cards[0])
        except IllegalMove:
            yield _send(connection, Wrong(number))
            return
        if not state.table:
            yield from self._tell_all(_taken(state, number))
        yield from self._end_deal(state) if state.is_over else self._ask(state)

    def _end_deal(self, state: State) -> Actions:
        points = state.points()
        self._totals = {seat: self._totals[seat] + points[seat] for seat in SEATS}
        yield from self._tell_all(Score(**points))
        yield from self._tell_all(Total(**self._totals))
        if self._deals:
            yield from self._next_deal()
            return
        self._is_over = True
        yield SetTimer(_REQUEST, None)
        yield from (Close(connection, "") for connection in self._seated.values())
        yield Notice("game over: " + ", ".join(f"{s} {p}" for s, p in self._totals.items()))
        yield Stop()

    def _tell_all(self, struct: Struct) -> Actions:
        return (_send(self._seated[seat], struct) for seat in SEATS)


def _send(connection: int, struct: Struct) -> Send:
    return Send(connection, messages.write(struct))


def _taken(state: State, number: int) -> Taken:
    trick = state.tricks[number - 1]
    return Taken(number, list(trick.cards), cast(SeatName, trick.taker))
