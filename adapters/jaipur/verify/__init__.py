"""Checks recorded Jaipur games: each connection by the rules, and both seats against each other."""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec import UNSET

from turnwire.codecs import Message, raw
from turnwire.engines.jaipur import SEATS, Move, Refusal, Rules, View
from turnwire.engines.jaipur.rules import RULES, opponent, rules_of

from ...moves import TRIES, BadMove
from ...playback import CannotVerify, Disagreement, Passed, Tally
from ...wording import first_difference
from .. import messages
from ..host import UNREADABLE, result_message
from ..lines import state_message, view_of_state
from ..notation import move_words, read_move
from .views import first_view, next_view, shared_view

_CLOCK_SLACK = 0.05
_MOST_UNANSWERED = 10_000


@dataclass(eq=False)
class _Game:
    id: int
    seats: set[str] = field(default_factory=set)
    open_connections: int = 0
    states: int = 0
    ahead: dict[int, View] = field(default_factory=dict)
    """By turn, what one seat was shown and the other not yet."""

    results: dict[str, Message] = field(default_factory=dict)
    forfeit: messages.Score | None = None


class JaipurReferee:
    """Keeps a `ConnectionCheck` for each connection, and pairs them by game."""

    def __init__(self, tally: Tally, options: Mapping[str, Any]) -> None:
        self._tally = tally
        self._options = options
        self._checks: dict[int, ConnectionCheck] = defaultdict(ConnectionCheck)
        self._games: dict[int, _Game] = {}
        self._with_free_seat: dict[tuple[int, str], _Game] = {}

    def hear(self, passed: Passed, /) -> None:
        connection, message = passed.connection, passed.message
        if message is None:
            if passed.from_server or connection not in self._games:
                self._leave(connection)
            return
        check = self._checks[connection]
        if not passed.from_server:
            check.requested(message, passed.time)
            return
        try:
            self._from_server(check, passed, message)
        except ValueError as fault:
            turn = f"after turn {check.view.turn}, " if check.view else ""
            raise Disagreement(f"{turn}this {message.type} is impossible: {fault}") from None

    def finish(self) -> None:
        for connection in list(self._checks):
            self._leave(connection)

    def _from_server(self, check: "ConnectionCheck", passed: Passed, message: Message) -> None:
        match message.type:
            case "WELCOME":
                if check.welcome:
                    raise Disagreement("a second WELCOME comes on one connection")
                check.welcome = messages.read(message, messages.Welcome)
                self._enter(passed.connection, check.welcome)
            case "STATE":
                view = check.shown(message, self._rules())
                self._check_with_other_seat(self._games[passed.connection], view)
                self._tally.states += 1
            case "MOVE_REQUEST":
                check.asked()
            case "REFUSED":
                check.refused(message)
                self._tally.refusals += 1
            case "ERROR":
                check.got_error()
            case "RESULT":
                forfeit = check.ended(message, passed.time)
                assert check.view
                game = self._games[passed.connection]
                for other in game.results.values():
                    compare("by what the other seat was told", other, message)
                game.results[check.view.seat], game.forfeit = message, forfeit
                self._leave(passed.connection)
            case raw.RAW:
                self._tally.gap("unreadable lines from the server")

    def _rules(self) -> Rules | None:
        """The header names them only if our engine was the server."""
        if "rules_of" not in self._options:
            return None
        name, limit = self._options["rules_of"], self._options.get("turn_limit")
        if name not in (None, *RULES) or not isinstance(limit, int | None):
            raise CannotVerify(f"we have no Jaipur rules '{name}' with a turn limit of {limit}")
        return rules_of(name, limit)

    def _enter(self, connection: int, welcome: messages.Welcome) -> None:
        game = self._with_free_seat.pop((welcome.game_id, welcome.seat), None)
        if game is None:
            game = _Game(welcome.game_id)
            self._with_free_seat[game.id, opponent(welcome.seat)] = game
        game.seats.add(welcome.seat)
        game.open_connections += 1
        self._games[connection] = game

    def _check_with_other_seat(self, game: _Game, view: View) -> None:
        if view.turn < game.states:
            expected = shared_view(game.ahead.pop(view.turn), view)
            place = f"turn {view.turn}, by what {opponent(view.seat)} was shown"
            compare(place, state_message(expected), state_message(view))
            return
        game.ahead[view.turn] = view
        game.states += 1
        if view.last and view.last.seat not in game.seats:
            # The other seat moves, yet its WELCOME is not here: there is nothing to wait for.
            self._give_up_free_seat(game)
            game.ahead.clear()
        if view.turn:
            self._tally.moves += 1
        else:
            self._tally.games += 1

    def _leave(self, connection: int) -> None:
        self._checks.pop(connection, None)
        if game := self._games.pop(connection, None):
            game.open_connections -= 1
            if not game.open_connections:
                self._close(game)

    def _give_up_free_seat(self, game: _Game) -> None:
        for key in ((game.id, seat) for seat in SEATS):
            if self._with_free_seat.get(key) is game:
                del self._with_free_seat[key]

    def _close(self, game: _Game) -> None:
        self._give_up_free_seat(game)
        forfeit = game.forfeit
        if not game.results:
            self._tally.gap("games without a result")
        elif forfeit and forfeit.cause != "SOFT_TIMEOUT" and forfeit.seat not in game.seats:
            self._tally.gap("forfeits of a seat that was not recorded")
        elif forfeit and forfeit.cause == "RULE_VIOLATION" and forfeit.seat not in game.results:
            self._tally.gap("forfeits whose last refusal was not recorded")
        else:
            self._tally.results += 1


class ConnectionCheck:
    """One client's view. Raises Disagreement, or ValueError for an impossible message."""

    def __init__(self) -> None:
        self.welcome: messages.Welcome | None = None
        self.view: View | None = None
        self._has_joined = False
        self._is_asked = False
        self._refusals = 0
        # Each request but the first JOIN gets one answer, in order. True if it came when asked.
        self._unanswered: deque[tuple[Message, bool, float | None]] = deque()
        self._turn_began: float | None = None
        """A lower bound for when the server's clock started, wherever this was recorded."""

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

    def got_error(self) -> None:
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
            view = first_view(shown, rules or shown.rules)
        else:
            move = self._move(before, shown)
            try:
                view = next_view(before, move, shown)
            except Refusal as fault:
                action = f"{before.player}'s '{move_words(move)}'"
                raise Disagreement(f"the server accepts {action}, but {fault}") from None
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
            raise Disagreement(f"the server accepts an unreadable MOVE: {fault}") from None

    def _answered_move(self) -> tuple[Message, float | None]:
        if not (self._is_asked and self._unanswered and self._unanswered[0][0].type == "MOVE"):
            raise Disagreement("the server answers a move that was not asked for and sent")
        self._is_asked = False
        request, _, time = self._unanswered.popleft()
        return request, time


def compare(place: str, expected: Message, found: Message) -> None:
    if expected != found and (difference := first_difference(expected, found)):
        raise Disagreement(f"{place}: {difference}")
