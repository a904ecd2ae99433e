"""Follows a tournament by the rules, through the messages that go to all."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from msgspec import Struct

from turnwire.engines.poker.cards import BOARD_SIZES
from turnwire.engines.poker.tournament import Rules, Tournament

from ..playback import Disagreement, Tally
from . import original_bugs
from .dealer import verdict
from .messages import Bet, Blinds, Card, Dealing, Tied, Winner, Won, spell
from .showdown import Showdown


class Follower:
    def __init__(self, names: list[str], chips: int, rules: Rules | None) -> None:
        """Without `rules`, the blinds and the hand limit are taken as they come."""
        self.tournament = Tournament(names, replace(rules or Rules(hands=2**62), chips=chips))
        self.board: list[str] = []
        self.due: deque[Struct] = deque()
        """What must come next, to the letter."""

        self.has_verdict = False
        self._knows_rules = rules is not None
        self._is_between_hands = True
        self._may_have_blinds = False
        self._showdown: Showdown | None = None
        self._stalled: str | None = None

    @property
    def asked(self) -> str | None:
        return None if self._is_between_hands or self.due else self.tournament.hand.player

    def expel(self, name: str, reason: str) -> None:
        if name in self.tournament.expelled:
            return
        needs_turn = {
            "OVERDRAWN": True,
            "NOT_A_NUMBER": True,
            "TIMEOUT": True,
            "OUT_OF_TURN": False,
        }
        is_possible = reason == "LEFT" or needs_turn.get(reason) == (name == self.asked)
        if not (is_possible and self.asked and self.tournament.is_playing(name)):
            raise Disagreement(f"{name} cannot be expelled for {reason} here")
        self.tournament.expel(name)
        self._stalled = name if reason == "NOT_A_NUMBER" else None
        if reason == "OVERDRAWN":
            self.due.append(Bet(name, 0))

    def hear(self, news: Struct, holes: Mapping[str, list[str]], tally: Tally) -> None:
        may_have_blinds, self._may_have_blinds = self._may_have_blinds, False
        if self.due:
            if news != self.due[0]:
                raise self.unexpected(news)
            self.due.popleft()
            tally.results += self.has_verdict and not self.due
        elif may_have_blinds and isinstance(news, Blinds) and news.big == 2 * news.small:
            self._post(news)
            tally.gap("sizes of blinds")
        elif self._is_between_hands:
            self._go_on(news, holes, tally)
        else:
            self._play(news, holes, tally)
        self._stalled = None

    def unexpected(self, news: Struct | None, receiver: str | None = None) -> Disagreement:
        bug = original_bugs.explain(self.tournament, news, receiver)
        if isinstance(news, Bet) and news.player == self._stalled:
            bug = original_bugs.STALL
        return Disagreement(f"expected {self._expectation()}", bug)

    def _expectation(self) -> str:
        hand = self.tournament.hand
        if self.due:
            return spell(self.due[0])
        if self._is_between_hands:
            return "nothing more" if self.has_verdict else "the next hand, or the winner"
        if name := hand.player:
            return f"a bet by {name}, who has {hand.stacks[name]} and {hand.to_call(name)} to call"
        return (
            "the showdown"
            if hand.is_over
            else f"the board to grow by {self._cards_due()} cards that are not yet dealt"
        )

    def _cards_due(self) -> int:
        return BOARD_SIZES[self.tournament.hand.round + 1] - len(self.board)

    def _go_on(self, news: Struct, holes: Mapping[str, list[str]], tally: Tally) -> None:
        tournament = self.tournament
        may_be_limit = not self._knows_rules and isinstance(news, Winner | Tied)
        if self.has_verdict:
            raise self.unexpected(news)
        if tournament.is_over or may_be_limit:
            if not tournament.is_over:
                tally.gap("hand limits")
            self.has_verdict = True
            self.due.extend(verdict(tournament))
            self.hear(news, holes, tally)
            return
        order = Dealing(tournament.next_order())
        if news != order:
            self.due.append(order)
            raise self.unexpected(news)
        tournament.next_hand()
        self.board, self._showdown, self._is_between_hands = [], None, False
        self._may_have_blinds = not self._knows_rules
        if tournament.rules.blinds:
            self.due.append(blinds := Blinds(*tournament.rules.blinds_in(tournament.hand_number)))
            self._post(blinds)
        tally.states += 1

    def _post(self, blinds: Blinds) -> None:
        paid = self.tournament.hand.post_blinds(blinds.small, blinds.big)
        self.due.extend(Bet(name, amount) for name, amount in paid)

    def _play(self, news: Struct, holes: Mapping[str, list[str]], tally: Tally) -> None:
        hand = self.tournament.hand
        match news:
            case Bet(name, amount) if name == hand.player and (
                amount == 0 or hand.to_call(name) <= amount <= hand.stacks[name]
            ):
                hand.bet(amount)
                tally.moves += 1
            case Card(cards) if not (hand.player or hand.is_over):
                seen = {*self.board, *(card for hole in holes.values() for card in hole)}
                if not len(cards) == len({*cards} - seen) == self._cards_due():
                    raise self.unexpected(news)
                self.board += cards
                hand.next_round()
                tally.states += 1
            case Won(winner) if hand.is_over and winner in hand.holders:
                self._showdown = self._showdown or Showdown(self.tournament, self.board, holes)
                self._is_between_hands = self._showdown.hear(news)
                tally.states += self._is_between_hands
            case _:
                raise self.unexpected(news)
