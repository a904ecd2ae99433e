"""The poker seat: it joins a tournament and plays it for a bot."""

from collections.abc import Sequence

from msgspec import Struct

from turnwire.codecs import Message, xmpp

from .. import conversation
from ..base_seat import BaseSeat
from ..seat import Fail, Notice, SeatAction, SeatOptions, TellServer
from . import messages
from .lines import LINES, View
from .messages import Bet, Blinds, Card, Chips, Dealing, Go, Gone, Name, Out, Text, Tied, Won
from .table import KnownTable

_CAUSES = {"LEFT": "LEFT", "TIMEOUT": "HARD_TIMEOUT"}


class PokerSeat(BaseSeat):
    """Keeps a `KnownTable` from the dealer's messages, and shows it to the bot."""

    catalogue = LINES

    def __init__(self, options: SeatOptions) -> None:
        super().__init__(options)
        extra = options.extra
        self._name: str = extra.get("jid") or options.seat or extra.get("name") or "bot"
        self._table: KnownTable | None = None
        self._tied: list[str] = []

    def server_connected(self) -> list[SeatAction]:
        return [TellServer(messages.write(messages.Join(self._name)))]

    def from_server(self, message: Message) -> list[SeatAction]:
        parsed = messages.read(message)
        match parsed:
            case Name(name) if not self._table:
                self._name = name
                return []
            case Chips(chips) if not self._table:
                self._table = KnownTable(chips)
                return [Notice(f"joined with {chips} chips; waiting for the first hand", True)]
            case Out("NO_SEAT"):
                return [Fail("the dealer has no seat for us: play has begun, or the table is full")]
            case Text(messages.TOO_FEW_PLAYERS):
                return [Fail("the dealer quit, because nobody else joined in time")]
            case None if message.type == xmpp.OPENING:
                return [Fail("the server speaks XMPP; log in to it with --jid NAME@DOMAIN")]
        if self._table and (actions := self._follow(self._table, parsed)) is not None:
            return actions
        return self._ignore(message, "dealer")

    def server_closed(self) -> list[SeatAction]:
        if self._table and (reason := self._table.expelled.get(self._name)):
            return [Fail(f"the dealer expelled us ({reason}), and named no winner")]
        when = "in the middle of the tournament" if self.has_begun else "before the first hand"
        return [Fail(f"the connection to the dealer ended {when}")]

    def _follow(self, table: KnownTable, parsed: Struct | None) -> list[SeatAction] | None:
        match parsed:
            case Dealing(players):
                showdown = self._update(table)
                self.desk.withdraw()
                table.new_hand(players)
                return showdown
            case Blinds(small, big):
                table.post_blinds(small, big)
            case Card(cards):
                table.deal(cards)
            case Bet(name, amount):
                table.bet(name, amount)
            case Gone(name, reason):
                table.expel(name, reason)
            case Go():
                return self._ask(table)
            case Out("FOLD"):
                return []
            case Out(reason):
                self.desk.withdraw(is_late=True)
                table.expel(self._name, reason)
                return [Notice(f"the dealer expelled us: {reason}")]
            case Won():
                table.pay(parsed)
                return []
            case Tied(players):
                self._tied = players
                return []
            case messages.Winner(name, chips):
                last_state = self._update(table)
                return [*last_state, *_finish(table, self._name, self._tied or [name], chips)]
            case _:
                return None
        is_dealt = table.hole or self._name not in table.hand.stacks
        return self._update(table) if is_dealt else []

    def _ask(self, table: KnownTable) -> list[SeatAction]:
        if self._name not in table.seats and table.hole and table.hand.player:
            self._name = table.hand.player  # the dealer knows us by another name
        if not table.can_bet(self._name):
            # The original also asks those who have folded or have no chips, and waits for ever.
            return [TellServer(messages.write(messages.Answer(0)))]
        table.ask(self._name)
        return [*self._update(table), *self.desk.ask(View(table, self._name))]

    def _update(self, table: KnownTable) -> list[SeatAction]:
        if self._name not in table.seats:
            return []
        welcome = self._welcome("poker", self._name, self._options.move_time)
        return welcome + self._show(View(table, self._name).block())


def _finish(table: KnownTable, seat: str, best: Sequence[str], chips: int) -> list[SeatAction]:
    """The bot's Result block. The `best` each have `chips`."""
    stacks = {name: table.hand.stacks.get(name, 0) for name in (*table.seats, *best)}
    # Nobody beaten has as much as the winner; the original does not tell us whom it has expelled.
    parts = {
        name: [chips if name in best else stack if stack < chips else 0]
        for name, stack in stacks.items()
    }
    *others, last = best
    leaders = f"{', '.join(others)} and {last} each have" if others else f"{last} has"
    reasons = [f"{leaders} {chips} chips after hand {table.hand_number}"]
    # What the last one left does wrong costs him nothing.
    expelled = {name: why for name, why in table.expelled.items() if name not in best}
    reasons += (f"{name} was expelled: {why}" for name, why in expelled.items())
    causes = {name: _CAUSES.get(why, "RULE_VIOLATION") for name, why in expelled.items()}
    return conversation.finish(seat, best, "; ".join(reasons), ["Chips"], parts, causes)
