"""Follows each connection of a recording, and holds the two of one game against each other."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from turnwire.codecs import Message, raw
from turnwire.engines.jaipur import SEATS, Rules, View
from turnwire.engines.jaipur.rules import RULES, opponent

from ..playback import CannotVerify, Disagreement, Passed, Tally
from . import messages, steps
from .follower import Follower, compare
from .options import rules_of
from .position import state_message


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
    def __init__(self, tally: Tally, options: Mapping[str, Any]) -> None:
        self._tally = tally
        self._options = options
        self._followers: dict[int, Follower] = defaultdict(Follower)
        self._games: dict[int, _Game] = {}
        self._with_free_seat: dict[tuple[int, str], _Game] = {}

    def hear(self, passed: Passed, /) -> None:
        connection, message = passed.connection, passed.message
        if message is None:
            if passed.from_server or connection not in self._games:
                self._leave(connection)
            return
        follower = self._followers[connection]
        if not passed.from_server:
            follower.requested(message, passed.time)
            return
        try:
            self._from_server(follower, passed, message)
        except ValueError as fault:
            turn = f"after turn {follower.view.turn}, " if follower.view else ""
            raise Disagreement(f"{turn}this {message.type} cannot be: {fault}") from None

    def finish(self) -> None:
        for connection in list(self._followers):
            self._leave(connection)

    def _from_server(self, follower: Follower, passed: Passed, message: Message) -> None:
        match message.type:
            case "WELCOME":
                if follower.welcome:
                    raise Disagreement("a second WELCOME comes on one connection")
                follower.welcome = messages.read(message, messages.Welcome)
                self._enter(passed.connection, follower.welcome)
            case "STATE":
                view = follower.shown(message, self._rules())
                self._check_with_other_seat(self._games[passed.connection], view)
                self._tally.states += 1
            case "MOVE_REQUEST":
                follower.asked()
            case "REFUSED":
                follower.refused(message)
                self._tally.refusals += 1
            case "ERROR":
                follower.rebuffed()
            case "RESULT":
                forfeit = follower.ended(message, passed.time)
                assert follower.view
                game = self._games[passed.connection]
                for other in game.results.values():
                    compare("by what the other seat was told", other, message)
                game.results[follower.view.seat], game.forfeit = message, forfeit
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
            expected = steps.shared_view(game.ahead.pop(view.turn), view)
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
        self._followers.pop(connection, None)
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
