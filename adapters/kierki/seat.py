"""The kierki seat: it takes one of the four places and plays all deals for a bot."""

from msgspec import Struct, structs

from turnwire.codecs import Message
from turnwire.engines.kierki import rules

from .. import conversation
from ..base_seat import BaseSeat
from ..seat import Fail, Reconnect, SeatAction, SeatOptions, TellServer
from . import messages
from .lines import LINES, View
from .messages import Busy, Deal, Score, Taken, Total, Trick, Wrong


class KierkiSeat(BaseSeat):
    """Keeps a `View` of the current deal. If its seat is taken, it tries another."""

    catalogue = LINES

    def __init__(self, options: SeatOptions) -> None:
        super().__init__(options)
        self._seat = options.seat or rules.SEATS[0]
        self._refused: set[str] = set()
        self._view: View | None = None
        self._asked_in: int | None = None
        self._totals = dict.fromkeys(rules.SEATS, 0)
        self._scores_seen: set[type[Struct]] = set()

    def server_connected(self) -> list[SeatAction]:
        return [TellServer(Message("IAM", {"seat": self._seat}))]

    def from_server(self, message: Message) -> list[SeatAction]:
        try:
            parsed = messages.read(message)
        except ValueError:
            parsed = None
        view = self._view
        match parsed:
            case Busy(seats) if view is None:
                return self._busy(set(seats))
            case Deal():
                return self._new_deal(parsed)
            case Trick(number) if view and number == self._asked_in:
                return []  # the server repeats a request for as long as it waits
            case Trick(number, cards) if view and number == view.trick_number:
                self._asked_in, view.table = number, cards
                return [*self._show(view.block()), *self.desk.ask(view)]
            case Wrong(number) if view and number == self._asked_in == view.trick_number:
                return self.desk.refused_by_server(view, "it says WRONG")
            case Taken(number, cards, taker) if view and number == view.trick_number:
                self.desk.withdraw()
                view.tricks.append(rules.Trick(cards, taker))
                view.table = []
                return self._show(view.block())
            case Score() if view:
                self._scores_seen.add(type(parsed))
                if isinstance(parsed, Total):
                    self._totals = structs.asdict(parsed)
                return []
        return self._ignore(message)

    def server_closed(self) -> list[SeatAction]:
        # Nothing announces the last deal: the game is over when the server closes after one.
        if self._scores_seen != {Score, Total}:
            when = "in the middle of a deal" if self._view else "before the first deal"
            return [Fail(f"the server closed the connection {when}")]
        fewest = min(self._totals.values())
        best = [seat for seat in rules.SEATS if self._totals[seat] == fewest]
        points = {seat: [self._totals[seat]] for seat in rules.SEATS}
        reason = f"{' and '.join(best)} took the fewest points"
        return conversation.finish(self._seat, best, reason, ["Points"], points)

    def _busy(self, taken: set[str]) -> list[SeatAction]:
        self._refused.add(self._seat)
        free = [seat for seat in rules.SEATS if seat not in taken | self._refused]
        if free and self._options.seat is None:
            self._seat = free[0]
            return [Reconnect()]
        advice = f"free: {', '.join(free)}" if free else "the table is full"
        return [Fail(f"the server refused us a seat: {self._seat} is busy ({advice})")]

    def _new_deal(self, deal: Deal) -> list[SeatAction]:
        before = self._view
        number, turn = (before.number + 1, before.turn) if before else (1, 0)
        self._view, self._asked_in = View(deal, number, turn, self._totals), None
        self._scores_seen.clear()
        self.desk.withdraw()
        return self._welcome("kierki", self._seat, None) + self._show(self._view.block())
