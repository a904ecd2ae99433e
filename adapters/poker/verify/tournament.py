"""Checks the public messages of a recorded tournament: bets, boards and showdowns."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from msgspec import Struct

from turnwire.engines.poker.cards import BOARD_SIZES, best_hand, rank
from turnwire.engines.poker.hand import Payment, settle
from turnwire.engines.poker.tournament import Structure, Tournament

from ...playback import Disagreement, Tally
from ..host.dealer import winner_messages
from ..messages import Bet, Blinds, Card, Dealing, Tied, Winner, Won, spell
from . import original_bugs


class TournamentCheck:
    """Follows a tournament by the rules, through the public messages."""

    def __init__(self, names: list[str], chips: int, structure: Structure | None) -> None:
        """Without a `structure`, the blinds and the hand limit are taken as they come."""
        assumed = replace(structure or Structure(hands=2**62), chips=chips)
        self.tournament = Tournament.start(names, assumed)
        self.board: list[str] = []
        self.due: deque[Struct] = deque()
        """What must come next, to the letter."""

        self.has_winner = False
        self._knows_structure = structure is not None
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
        self.tournament = self.tournament.after_expelling(name)
        self._stalled = name if reason == "NOT_A_NUMBER" else None
        if reason == "OVERDRAWN":
            self.due.append(Bet(name, 0))

    def hear(self, parsed: Struct, holes: Mapping[str, list[str]], tally: Tally) -> None:
        may_have_blinds, self._may_have_blinds = self._may_have_blinds, False
        if self.due:
            if parsed != self.due[0]:
                raise self.unexpected(parsed)
            self.due.popleft()
            tally.results += self.has_winner and not self.due
        elif may_have_blinds and isinstance(parsed, Blinds) and parsed.big == 2 * parsed.small:
            self._post(parsed)
            tally.gap("sizes of blinds")
        elif self._is_between_hands:
            self._go_on(parsed, holes, tally)
        else:
            self._play(parsed, holes, tally)
        self._stalled = None

    def unexpected(self, parsed: Struct | None, receiver: str | None = None) -> Disagreement:
        bug = original_bugs.explain(self.tournament, parsed, receiver)
        if isinstance(parsed, Bet) and parsed.player == self._stalled:
            bug = original_bugs.STALL
        return Disagreement(f"expected {self._expectation()}", bug)

    def _expectation(self) -> str:
        hand = self.tournament.hand
        if self.due:
            return spell(self.due[0])
        if self._is_between_hands:
            return "nothing more" if self.has_winner else "the next hand, or the winner"
        if name := hand.player:
            return f"a bet by {name}, who has {hand.stacks[name]} and {hand.to_call(name)} to call"
        return (
            "the showdown"
            if hand.is_over
            else f"the board to grow by {self._cards_due()} cards that are not yet dealt"
        )

    def _cards_due(self) -> int:
        return BOARD_SIZES[self.tournament.hand.round + 1] - len(self.board)

    def _go_on(self, parsed: Struct, holes: Mapping[str, list[str]], tally: Tally) -> None:
        tournament = self.tournament
        may_be_limit = not self._knows_structure and isinstance(parsed, Winner | Tied)
        if self.has_winner:
            raise self.unexpected(parsed)
        if tournament.is_over or may_be_limit:
            if not tournament.is_over:
                tally.gap("hand limits")
            self.has_winner = True
            self.due.extend(winner_messages(tournament))
            self.hear(parsed, holes, tally)
            return
        order = Dealing(tournament.next_order())
        if parsed != order:
            self.due.append(order)
            raise self.unexpected(parsed)
        self.tournament = tournament = tournament.next_hand()
        self.board, self._showdown, self._is_between_hands = [], None, False
        self._may_have_blinds = not self._knows_structure
        if tournament.structure.blinds:
            self.due.append(
                blinds := Blinds(*tournament.structure.blinds_in(tournament.hand_number))
            )
            self._post(blinds)
        tally.states += 1

    def _post(self, blinds: Blinds) -> None:
        hand = self.tournament.hand
        self.due.extend(Bet(*paid) for paid in hand.blinds(blinds.small, blinds.big))
        self.tournament = self.tournament.with_hand(hand.after_blinds(blinds.small, blinds.big))

    def _play(self, parsed: Struct, holes: Mapping[str, list[str]], tally: Tally) -> None:
        hand = self.tournament.hand
        match parsed:
            case Bet(name, amount) if name == hand.player and (
                amount == 0 or hand.to_call(name) <= amount <= hand.stacks[name]
            ):
                self.tournament = self.tournament.with_hand(hand.after(amount))
                tally.moves += 1
            case Card(cards) if not (hand.player or hand.is_over):
                seen = {*self.board, *(card for hole in holes.values() for card in hole)}
                if not len(cards) == len({*cards} - seen) == self._cards_due():
                    raise self.unexpected(parsed)
                self.board += cards
                self.tournament = self.tournament.with_hand(hand.next_round())
                tally.states += 1
            case Won(winner) if hand.is_over and winner in hand.holders:
                self._showdown = self._showdown or Showdown(self.tournament, self.board, holes)
                if paid_out := self._showdown.hear(parsed):
                    self.tournament, self._is_between_hands = paid_out, True
                    tally.states += 1
            case _:
                raise self.unexpected(parsed)


class Showdown:
    """Checks the WON lines of one hand, with the cards that one client knows."""

    def __init__(
        self, tournament: Tournament, board: list[str], holes: Mapping[str, list[str]]
    ) -> None:
        self._tournament = tournament
        self._board = board
        self._holes = dict(holes)
        self._lines: list[Won] = []
        self._shown: dict[str, Won] = {}
        self._places: dict[str, int] = {}

    def hear(self, won: Won) -> Tournament | None:
        """After the last line, the tournament with the pot paid out."""
        first = self._shown.setdefault(won.winner, won)
        if first is won:
            self._places[won.winner] = self._place_of(won)
        elif (won.cards, won.hand) != (first.cards, first.hand):
            raise Disagreement(f"expected the hand that {won.winner} has just shown")
        self._lines.append(won)
        hand = self._tournament.hand
        own_lines = sum(line.winner == line.loser for line in self._lines)
        if own_lines < len(hand.holders) and len(self._lines) < len(hand.stacks) ** 2:
            return None
        if missing := sorted(hand.holders - self._places.keys()):
            raise Disagreement(f"expected WON lines for {' and '.join(missing)} too")
        due = settle(hand.stakes, self._places)
        self._check_payments(due)
        return self._tournament.after_payments(due)

    def _place_of(self, won: Won) -> int:
        name, board = won.winner, self._board
        taken = {card for other, cards in self._holes.items() if other != name for card in cards}
        hole = self._holes.setdefault(name, [card for card in won.cards if card not in board])
        available = hole + board
        if len(hole) > 2 or taken & {*hole} or not {*won.cards} <= {*available}:
            raise Disagreement(f"{name} shows cards that he cannot have")
        if len({*won.cards}) != len(won.cards) or len(won.cards) != (5 if board else 2):
            bug = original_bugs.MISJUDGED if original_bugs.is_misjudged(available) else None
            raise Disagreement(f"expected {5 if board else 2} different cards from {name}", bug)
        best = best_hand(available)
        is_as_good = best_hand(won.cards).place == best.place
        if not is_as_good or won.hand != best.name or _ranks(won.cards) != _ranks(best.cards):
            bug = original_bugs.MISJUDGED if original_bugs.is_misjudged(available) else None
            raise Disagreement(f"expected {name} to show {','.join(best.cards)} {best.name}", bug)
        return best.place

    def _check_payments(self, due: list[Payment]) -> None:
        recorded = [(won.winner, won.loser, won.amount) for won in self._lines]
        for number, payment in enumerate(due):
            if recorded[number : number + 1] != [payment]:
                bug = None
                if len(recorded) < len(due):
                    bug = original_bugs.MISJUDGED  # equals have no lines against each other
                elif len({*self._places.values()}) < len(self._places):
                    bug = original_bugs.WRONG_SPLIT
                text = f"WON {payment.winner} {payment.loser} {payment.amount}"
                raise Disagreement(f"expected {text} as line {number + 1} of this showdown", bug)


def _ranks(cards: list[str]) -> list[int]:
    return [rank(card) for card in cards]
