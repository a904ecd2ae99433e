"""Checks the WON lines of one hand, with the cards that one party knows."""

from collections.abc import Mapping

from turnwire.engines.poker.cards import rank
from turnwire.engines.poker.ranking import best_hand
from turnwire.engines.poker.tournament import Tournament

from ..playback import Disagreement
from . import original_bugs
from .messages import Won


class Showdown:
    def __init__(
        self, tournament: Tournament, board: list[str], holes: Mapping[str, list[str]]
    ) -> None:
        self._tournament = tournament
        self._board = board
        self._holes = dict(holes)
        self._lines: list[Won] = []
        self._shown: dict[str, Won] = {}
        self._places: dict[str, int] = {}

    def hear(self, won: Won) -> bool:
        """True if that was the last line. The pot has then been paid out."""
        first = self._shown.setdefault(won.winner, won)
        if first is won:
            self._places[won.winner] = self._place_of(won)
        elif (won.cards, won.hand) != (first.cards, first.hand):
            raise Disagreement(f"expected the hand that {won.winner} has just shown")
        self._lines.append(won)
        hand = self._tournament.hand
        own_lines = sum(line.winner == line.loser for line in self._lines)
        if own_lines < len(hand.holders) and len(self._lines) < len(hand.stacks) ** 2:
            return False
        if missing := sorted(hand.holders - self._places.keys()):
            raise Disagreement(f"expected WON lines for {' and '.join(missing)} too")
        self._check_payments()
        return True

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

    def _check_payments(self) -> None:
        recorded = [(won.winner, won.loser, won.amount) for won in self._lines]
        due = self._tournament.pay_out(self._places)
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
