"""Runs a tournament, and yields the messages that the dealer sends."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from turnwire.engines.poker import cards
from turnwire.engines.poker.cards import best_hand
from turnwire.engines.poker.hand import settle
from turnwire.engines.poker.tournament import Structure, Tournament

from .. import messages
from ..messages import Answer, Bet, Blinds, Card, Dealing, Go, Gone, Out, Tied, Winner, Won


class Announcement(NamedTuple):
    what: Struct
    to: str | None = None
    """None means everybody."""

    but: str | None = None


class Dealer:
    def __init__(self, names: Sequence[str], structure: Structure, seed: int) -> None:
        self.tournament = Tournament.start(names, structure)
        self.is_over = False
        self._seats = {name: seat for seat, name in enumerate(names)}
        self._seed = seed
        self._deal = cards.Deal([], [])

    @property
    def asked(self) -> str | None:
        return None if self.is_over else self.tournament.hand.player

    def begin(self) -> Iterator[Announcement]:
        yield from self._new_hand()
        yield from self._go_on()

    def hear(self, name: str, answer: Struct | None) -> Iterator[Announcement]:
        hand = self.tournament.hand
        if name != self.asked:
            yield from self.expel(name, "OUT_OF_TURN")
        elif fault := messages.fault_of(answer, hand.stacks[name]):
            yield from self.expel(name, fault)
        elif isinstance(answer, Answer):
            self.tournament = self.tournament.with_hand(hand.after(answer.amount))
            stays = name in self.tournament.hand.holders
            if not stays:
                yield Announcement(Out("FOLD"), name)
            yield Announcement(Bet(name, answer.amount if stays else 0))
            yield from self._go_on()

    def expel(self, name: str, reason: str) -> Iterator[Announcement]:
        if self.is_over or not self.tournament.is_playing(name):
            return
        was_asked = name == self.asked
        self.tournament = self.tournament.after_expelling(name)
        yield Announcement(Gone(name, reason), but=name)
        yield Announcement(Out(reason), name)
        if reason == "OVERDRAWN":
            yield Announcement(Bet(name, 0))
        if was_asked:
            yield from self._go_on()

    def _go_on(self) -> Iterator[Announcement]:
        """Until somebody has to bet, or the tournament is over."""
        while (hand := self.tournament.hand).player is None:
            if not hand.is_over:
                self.tournament = self.tournament.with_hand(hand.next_round())
                start, end = cards.BOARD_SIZES[hand.round : hand.round + 2]
                yield Announcement(Card(self._deal.board[start:end]))
                continue
            yield from self._showdown()
            if self.tournament.is_over:
                self.is_over = True
                yield from map(Announcement, winner_messages(self.tournament))
                return
            yield from self._new_hand()
        yield Announcement(Go(), hand.player)

    def _new_hand(self) -> Iterator[Announcement]:
        self.tournament = tournament = self.tournament.next_hand()
        hand = tournament.hand
        self._deal = cards.deal(self._seed, tournament.hand_number)
        yield Announcement(Dealing(list(hand.stacks)))
        if tournament.structure.blinds:
            blinds = tournament.structure.blinds_in(tournament.hand_number)
            self.tournament = tournament.with_hand(hand.after_blinds(*blinds))
            yield Announcement(Blinds(*blinds))
            yield from (Announcement(Bet(*paid)) for paid in hand.blinds(*blinds))
        yield from (Announcement(Card(self._hole(name)), name) for name in hand.stacks)

    def _showdown(self) -> Iterator[Announcement]:
        hand = self.tournament.hand
        board = self._deal.board[: cards.BOARD_SIZES[hand.round]]
        shown = {name: best_hand(self._hole(name) + board) for name in hand.holders}
        payments = settle(hand.stakes, {name: best.place for name, best in shown.items()})
        self.tournament = self.tournament.after_payments(payments)
        for payment in payments:
            best = shown[payment.winner]
            yield Announcement(Won(*payment, best.cards, best.name))

    def _hole(self, name: str) -> list[str]:
        return self._deal.holes[self._seats[name]]


def winner_messages(tournament: Tournament) -> list[Struct]:
    leaders = tournament.leaders
    winners: list[Struct] = [Winner(name, tournament.standing[name]) for name in leaders]
    return [Tied(leaders), *winners] if len(leaders) > 1 else winners
