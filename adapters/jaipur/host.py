"""Our Jaipur server: it pairs those who join, and runs any number of games."""

from argparse import ArgumentParser
from collections.abc import Hashable
from typing import cast

from turnwire.codecs import Message, raw
from turnwire.engines.jaipur import PUBLISHED, SEATS, Refusal, State, View, new_game
from turnwire.engines.jaipur.rules import (
    HIGHEST_TURN_LIMIT,
    MOST_ROUNDS,
    RULES,
    SEALS_TO_WIN,
    opponent,
    rules_of,
)

from ..conversation import MOVE_REQUEST, error, line
from ..host import Close, HostAction, HostOptions, Send, SetTimer
from ..moves import TRIES, BadMove
from ..options import whole_number
from .lines import state_message
from .messages import Cause
from .notation import read_move

UNREADABLE = "Unreadable"
"""Stands for the rule in the refusal of a MOVE that is none of the four kinds."""


def add_rule_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules-of", type=str.lower, choices=RULES, help=f"whose rules ({PUBLISHED.name})")
    purpose = f"the moves after which a round is scored as it stands ({PUBLISHED.turn_limit})"
    limit = whole_number(1, HIGHEST_TURN_LIMIT, "number of moves")
    add("--turn-limit", type=limit, metavar="N", help=purpose)


class HostedGame:
    """One game between two connections."""

    def __init__(
        self, number: int, state: State, connections: dict[str, int], move_time: float | None
    ) -> None:
        self.connections = connections
        self.is_over = False
        self._number = number
        self._state = state
        self._move_time = move_time
        self._refusals = 0

    def begin(self) -> list[HostAction]:
        limit = None if self._move_time is None else round(self._move_time * 1000)
        welcomes = (
            Send(connection, line("WELCOME", gameId=self._number, seat=seat, timeLimit=limit))
            for seat, connection in self.connections.items()
        )
        return [*welcomes, *self._next_turn()]

    def move(self, seat: str, request: Message) -> list[HostAction]:
        if seat != self._state.player:
            return [Send(self.connections[seat], line("ERROR", message="it is not your turn"))]
        try:
            self._state = self._state.after(read_move(request))
        except (BadMove, Refusal) as fault:
            return self._refuse(
                seat, fault.rule if isinstance(fault, Refusal) else UNREADABLE, fault
            )
        return self._next_turn()

    def time_is_up(self) -> list[HostAction]:
        return self._end(self._state.player, "SOFT_TIMEOUT")

    def leave(self, seat: str) -> list[HostAction]:
        del self.connections[seat]
        return self._end(seat, "LEFT")

    def _refuse(self, seat: str, rule: str, fault: Exception) -> list[HostAction]:
        self._refusals += 1
        refusal = Send(self.connections[seat], line("REFUSED", rule=rule, message=str(fault)))
        if self._refusals < TRIES:
            return [refusal, Send(self.connections[seat], MOVE_REQUEST)]
        return [refusal, *self._end(seat, "RULE_VIOLATION")]

    def _next_turn(self) -> list[HostAction]:
        state, self._refusals = self._state, 0
        states = [Send(c, state_message(state.view(seat))) for seat, c in self.connections.items()]
        if state.is_over:
            return [*states, *self._end(None, "REGULAR")]
        request = Send(self.connections[state.player], MOVE_REQUEST)
        return [*states, request, SetTimer(self, self._move_time)]

    def _end(self, culprit: str | None, cause: Cause) -> list[HostAction]:
        self.is_over = True
        result = result_message(self._state.view(SEATS[0]), culprit, cause)
        actions: list[HostAction] = [SetTimer(self, None)]
        for connection in self.connections.values():
            actions += [Send(connection, result), Close(connection, "")]
        return actions


def result_message(view: View, culprit: str | None, cause: Cause) -> Message:
    """Only finished rounds count, so that the points give no secret away."""
    winner = opponent(culprit) if culprit else view.winner
    scores = [
        {
            "seat": seat,
            "cause": cause if seat == culprit else "REGULAR",
            "seals": view.stall(seat).seals,
            "points": sum(result.scores[index].points for result in view.results),
        }
        for index, seat in enumerate(SEATS)
    ]
    reasons = {
        "RULE_VIOLATION": f"{culprit} had {TRIES} moves refused in one turn",
        "LEFT": f"{culprit} left the game",
        "SOFT_TIMEOUT": f"{culprit} did not move in time",
        "REGULAR": f"{winner} has {SEALS_TO_WIN} seals"
        if max(stall.seals for stall in view.stalls) == SEALS_TO_WIN
        else f"the game ends after {MOST_ROUNDS} rounds",
    }
    return line("RESULT", winner=winner, reason=reasons[cause], scores=scores)


class JaipurHost:
    """Starts a `HostedGame` for each two clients whose wishes for a seat fit."""

    def __init__(self, options: HostOptions) -> None:
        self._options = options
        self._rules = rules_of(options.extra.get("rules_of"), options.extra.get("turn_limit"))
        self._games = 0
        self._kept: dict[int, str] = {}
        self._waiting: dict[int, str | None] = {}
        self._playing: dict[int, tuple[HostedGame, str]] = {}

    def opened(self, connection: int, seat: str | None, peer: str) -> list[HostAction]:
        if seat:
            self._kept[connection] = seat
        return []

    def received(self, connection: int, request: Message, /) -> list[HostAction]:
        place = self._playing.get(connection)
        match request.type:
            case "JOIN" if place or connection in self._waiting:
                fault = "you have joined already"
            case "JOIN" if request.data.get("seat") not in (None, *SEATS):
                fault = "the seat must be A or B"
            case "JOIN":
                return self._join(connection, self._kept.pop(connection, request.data.get("seat")))
            case "MOVE" if place:
                return self._after(place[0], place[0].move(place[1], request))
            case "MOVE":
                fault = "your game has not begun"
            case raw.RAW if request.data.get("format") == "xml":
                # After broken XML no further request could be read.
                return self.closed(connection, f"broken XML: {request.data.get('problem')}")
            case raw.RAW:
                fault = f"the line cannot be read: {request.data.get('problem')}"
            case _:
                fault = "a client sends only JOIN and MOVE"
        return [Send(connection, error(fault))]

    def closed(self, connection: int, fault: str | None) -> list[HostAction]:
        self._kept.pop(connection, None)
        self._waiting.pop(connection, None)
        place = self._playing.pop(connection, None)
        actions = self._after(place[0], place[0].leave(place[1])) if place else []
        why = [Send(connection, error(fault))] if fault else []
        return [*why, Close(connection, fault or ""), *actions]

    def is_in_game(self, connection: int) -> bool:
        return connection in self._playing

    def time_is_up(self, key: Hashable) -> list[HostAction]:
        game = cast(HostedGame, key)
        return self._after(game, game.time_is_up())

    def _join(self, connection: int, wish: str | None) -> list[HostAction]:
        fitting = (other for other, its in self._waiting.items() if its is None or its != wish)
        if (partner := next(fitting, None)) is None:
            self._waiting[connection] = wish
            return []
        seat = self._waiting.pop(partner) or (opponent(wish) if wish else SEATS[0])
        connections = {s: partner if s == seat else connection for s in SEATS}
        state = new_game(self._options.seed + self._games, self._rules)
        self._games += 1
        game = HostedGame(self._games, state, connections, self._options.move_time)
        self._playing |= {seated: (game, s) for s, seated in connections.items()}
        return game.begin()

    def _after(self, game: HostedGame, actions: list[HostAction]) -> list[HostAction]:
        if game.is_over:
            for connection in game.connections.values():
                del self._playing[connection]
        return actions
