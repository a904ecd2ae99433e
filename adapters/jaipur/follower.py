"""Checks all that one connection was told against the rules and what it had sent."""

from collections import deque

from msgspec import UNSET

from turnwire.codecs import Message
from turnwire.engines.jaipur import SEATS, Move, Refusal, Rules, View

from ..moves import TRIES, BadMove
from ..playback import CannotVerify, Disagreement
from ..wording import first_difference
from . import messages, steps
from .notation import move_words, read_move
from .position import state_message, view_of_state
from .table import UNREADABLE, result_message

_CLOCK_SLACK = 0.05
_MOST_UNANSWERED = 10_000


class Follower:
    """Its methods raise Disagreement, or ValueError for a message or position that cannot be."""

    def __init__(self) -> None:
        self.welcome: messages.Welcome | None = None
        self.view: View | None = None
        self._has_joined = False
        self._is_asked = False
        self._refusals = 0
        # Each request but the first JOIN gets one answer, in order. True if it came when asked.
        self._unanswered: deque[tuple[Message, bool, float | None]] = deque()
        self._turn_began: float | None = None
        """No later than it did at the server, wherever this was recorded."""

    def requested(self, request: Message, time: float | None) -> None:
        is_join = request.type == "JOIN" and request.data.get("seat") in (None, *SEATS)
        if is_join and not self._has_joined:
            self._has_joined, self._turn_began = True, time
        else:
            is_due = request.type == "MOVE" and self._is_asked and not self._unanswered
            self._unanswered.append((request, is_due, time))
            if len(self._unanswered) > _MOST_UNANSWERED:
                raise CannotVerify(
                    f"a client has more than the limit of {_MOST_UNANSWERED} unanswered messages"
                )

    def asked(self) -> None:
        if not self.view or self.view.is_over or self.view.player != self.view.seat:
            raise Disagreement("the server asks for a move from a seat that is not to move")
        if self._refusals >= TRIES:
            raise Disagreement(f"the server asks again, but {TRIES} refusals end the game")
        self._is_asked = True

    def rebuffed(self) -> None:
        if self._unanswered and self._unanswered.popleft()[1]:
            raise Disagreement("the server turns down a move that it had asked for")

    def refused(self, message: Message) -> None:
        request, _ = self._answered_move()
        assert self.view
        try:
            self.view.check_move(move := read_move(request))
        except (BadMove, Refusal) as fault:
            rule = fault.rule if isinstance(fault, Refusal) else UNREADABLE
        else:
            raise Disagreement(f"the server refuses '{move_words(move)}', which is legal")
        if (named := message.data.get("rule")) != rule:
            raise Disagreement(f"the move breaks the rule {rule}, but the server names {named}")
        self._refusals += 1

    def shown(self, state: Message, rules: Rules | None) -> View:
        """`rules` are those that the game must be played by, if that is known."""
        before, shown = self.view, view_of_state(state)
        if not self.welcome:
            raise Disagreement("a STATE comes before the WELCOME")
        if shown.seat != self.welcome.seat:
            raise Disagreement(f"{self.welcome.seat} is shown the hand of {shown.seat}")
        if before is None:
            view = steps.first_view(shown, rules or shown.rules)
        else:
            move = self._move(before, shown)
            try:
                view = steps.next_view(before, move, shown)
            except Refusal as fault:
                deed = f"{before.player}'s '{move_words(move)}'"
                raise Disagreement(f"the server accepts {deed}, but {fault}") from None
        known = messages.write("STATE", messages.read(state, messages.Position))
        compare(f"turn {view.turn}", state_message(view), known)
        self.view, self._refusals = view, 0
        return view

    def ended(self, message: Message, time: float | None) -> messages.Score | None:
        """Returns the score of the seat that forfeited, if one did."""
        result, view = messages.read(message, messages.Result), self.view
        if view is None:
            raise Disagreement("a RESULT comes before the first STATE")
        forfeit = next((score for score in result.scores if score.cause != "REGULAR"), None)
        if view.is_over == bool(forfeit):
            fault = "names a forfeit after" if forfeit else "comes before"
            raise Disagreement(f"the RESULT {fault} the end of the game")
        if forfeit:
            self._check_forfeit(view, forfeit, time)
            due = result_message(view, forfeit.seat, forfeit.cause)
        else:
            due = result_message(view, None, "REGULAR")
        expected = Message("RESULT", due.data | {"reason": result.reason})
        compare(f"after turn {view.turn}", expected, messages.write("RESULT", result))
        return forfeit

    def _check_forfeit(self, view: View, forfeit: messages.Score, time: float | None) -> None:
        assert self.welcome
        limit, fault = self.welcome.time_limit, None
        if forfeit.cause == "LEFT":
            fault = "it is still there" if forfeit.seat == view.seat else None
        elif forfeit.seat != view.player:
            fault = "it is not to move"
        elif forfeit.cause == "RULE_VIOLATION":
            if forfeit.seat == view.seat and self._refusals < TRIES:
                fault = f"only {self._refusals} of its moves were refused in this turn"
        elif limit is UNSET:
            fault = "there is no time limit"
        elif time is not None and self._turn_began is not None:
            waited = time - self._turn_began
            if waited + _CLOCK_SLACK < limit / 1000:
                fault = f"it had at most {waited:.2f} s of {limit / 1000:g} s"
        if fault:
            raise Disagreement(f"{forfeit.seat} loses by {forfeit.cause}, but {fault}")

    def _move(self, before: View, shown: View) -> Move:
        if before.is_over:
            raise Disagreement("a STATE comes after the end of the game")
        if before.player != before.seat:
            if shown.last is None:
                raise Disagreement(f"turn {before.turn + 1}: the STATE has no last move")
            return shown.last.move
        request, self._turn_began = self._answered_move()
        try:
            return read_move(request)
        except BadMove as fault:
            raise Disagreement(f"the server accepts a MOVE that is none: {fault}") from None

    def _answered_move(self) -> tuple[Message, float | None]:
        if not (self._is_asked and self._unanswered and self._unanswered[0][0].type == "MOVE"):
            raise Disagreement("the server answers a move that was not asked for and sent")
        self._is_asked = False
        request, _, time = self._unanswered.popleft()
        return request, time


def compare(place: str, expected: Message, found: Message) -> None:
    if expected != found and (difference := first_difference(expected, found)):
        raise Disagreement(f"{place}: {difference}")
