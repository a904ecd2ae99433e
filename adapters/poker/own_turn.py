"""Checks that the dealer rules rightly on what one player has sent."""

from collections import deque

from msgspec import Struct

from turnwire.engines.poker.hand import Hand

from ..playback import Disagreement, Tally
from . import messages, original_bugs
from .messages import Answer, Bet

_MOST_UNANSWERED = 64


class OwnTurn:
    def __init__(self, tally: Tally, move_time: float | None) -> None:
        self._tally = tally
        self._move_time = move_time
        self._said: deque[Struct | None] = deque(maxlen=_MOST_UNANSWERED)
        self._spoke_out_of_turn = False
        self._spoke_before_play = False  # which the dealer may have heard before it or after
        self._is_asked = self._was_told_fold = False
        self._asked_at: float | None = None

    def says(self, request: Struct | None, is_before_play: bool) -> None:
        if is_before_play:
            self._spoke_before_play = True
            return
        self._spoke_out_of_turn |= not self._is_asked or bool(self._said)
        self._said.append(request)

    def is_asked(self, time: float | None) -> None:
        if self._is_asked:
            raise Disagreement("expected no second GO")
        self._is_asked, self._asked_at = True, time

    def folds(self) -> None:
        self._was_told_fold = True

    def bets(self, bet: Bet, hand: Hand) -> None:
        if not self._is_asked:
            raise Disagreement(f"expected GO for {bet.player} before his bet")
        was_told_fold, self._was_told_fold, self._is_asked = self._was_told_fold, False, False
        if not self._said and self._spoke_before_play:
            self._tally.gap("answers sent before the first hand")
            return
        if not self._said:
            raise Disagreement(f"{bet.player} has not answered")
        answer = self._said.popleft()
        fault = messages.fault_of(answer, hand.stacks[bet.player])
        if fault or not isinstance(answer, Answer):
            raise Disagreement(f"expected OUT {fault}")
        folds = answer.amount < hand.to_call(bet.player)
        if folds != was_told_fold:
            raise Disagreement(f"expected {'' if folds else 'no '}OUT FOLD for {answer.amount}")
        if bet.amount != (due := 0 if folds else answer.amount):
            bug = original_bugs.FOLDING_BET_TAKEN if bet.amount == answer.amount else None
            raise Disagreement(f"expected BET {bet.player} {due}", bug)

    def is_expelled(self, reason: str, stack: int, time: float | None) -> None:
        if reason == "OUT_OF_TURN":
            is_right = self._spoke_out_of_turn or self._spoke_before_play
        elif reason == "TIMEOUT":
            is_right = self._is_asked and not self._is_too_soon(time)
        elif self._said:
            is_right = self._is_asked and messages.fault_of(self._said[0], stack) == reason
        else:
            is_right = self._spoke_before_play
        if not is_right:
            raise Disagreement(f"the player has done nothing that deserves {reason}")
        self._tally.refusals += 1

    def _is_too_soon(self, time: float | None) -> bool:
        if time is None or self._asked_at is None or self._move_time is None:
            return False
        return time - self._asked_at < self._move_time / 2  # a busy client notes the GO late
