"""One place at a poker table, as the bot's conversation."""

from msgspec import Struct

from turnwire.codecs import Message, xmpp

from .. import conversation
from ..base_seat import BaseSeat
from ..seat import Fail, Notice, SeatAction, SeatOptions, TellBot, TellServer
from . import messages
from .messages import Bet, Blinds, Card, Chips, Dealing, Go, Gone, Name, Out, Text, Tied, Won
from .result import finish
from .table import Table
from .view import LINES, View


class PokerSeat(BaseSeat):
    catalogue = LINES

    def __init__(self, options: SeatOptions) -> None:
        super().__init__(options)
        self.has_begun = False
        extra = options.extra
        self._name: str = extra.get("jid") or options.seat or extra.get("name") or "bot"
        self._table: Table | None = None
        self._tied: list[str] = []

    def server_connected(self) -> list[SeatAction]:
        return [TellServer(messages.write(messages.Join(self._name)))]

    def from_server(self, message: Message) -> list[SeatAction]:
        news = messages.read(message)
        match news:
            case Name(name) if not self._table:
                self._name = name
                return []
            case Chips(chips) if not self._table:
                self._table = Table(chips)
                return [Notice(f"joined with {chips} chips; waiting for the first hand", True)]
            case Out("NO_SEAT"):
                return [Fail("the dealer has no seat for us: play has begun, or the table is full")]
            case Text(messages.TOO_FEW_PLAYERS):
                return [Fail("the dealer quit, because nobody else joined in time")]
            case None if message.type == xmpp.OPENING:
                return [Fail("the server speaks XMPP; log in to it with --jid NAME@DOMAIN")]
        if self._table and (actions := self._follow(self._table, news)) is not None:
            return actions
        return self._ignore(message, "dealer")

    def server_closed(self) -> list[SeatAction]:
        if self._table and (reason := self._table.expelled.get(self._name)):
            return [Fail(f"the dealer expelled us ({reason}), and named no winner")]
        when = "in the middle of the tournament" if self.has_begun else "before the first hand"
        return [Fail(f"the connection to the dealer ended {when}")]

    def _follow(self, table: Table, news: Struct | None) -> list[SeatAction] | None:
        match news:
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
                table.pay(news)
                return []
            case Tied(players):
                self._tied = players
                return []
            case messages.Winner(name, chips):
                last_state = self._update(table)
                return [*last_state, *finish(table, self._name, self._tied or [name], chips)]
            case _:
                return None
        is_dealt = table.hole or self._name not in table.hand.stacks
        return self._update(table) if is_dealt else []

    def _ask(self, table: Table) -> list[SeatAction]:
        if self._name not in table.seats and table.hole and table.hand.player:
            self._name = table.hand.player  # the dealer knows us by another name
        if not table.can_bet(self._name):
            # The original also asks those who have folded or have no chips, and waits for ever.
            return [TellServer(messages.write(messages.Answer(0)))]
        table.hand.player = self._name
        return [*self._update(table), *self.desk.ask(View(table, self._name))]

    def _update(self, table: Table) -> list[SeatAction]:
        if self._name not in table.seats:
            return []
        actions: list[SeatAction] = []
        if not self.has_begun:
            self.has_begun = True
            welcome = conversation.welcome("poker", self._name, self._options.move_time)
            actions.append(TellBot(welcome))
        return actions + self._show(View(table, self._name).block())
