"""Our Jaipur server: it pairs those who join, and runs any number of games."""

from argparse import ArgumentParser

from turnwire.codecs import Message
from turnwire.engines.jaipur import PUBLISHED, SEATS, Refusal, State, View, new_game
from turnwire.engines.jaipur.rules import (
    HIGHEST_TURN_LIMIT,
    MOST_ROUNDS,
    RULES,
    SEALS_TO_WIN,
    opponent,
    rules_of,
)

from ..conversation import MOVE_REQUEST, line
from ..host import HostAction, HostOptions, Send, SetTimer
from ..lobby import HostedGame, LobbyHost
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


class JaipurGame(HostedGame):
    """One game between two connections."""

    def __init__(
        self, number: int, state: State, connections: dict[str, int], move_time: float | None
    ) -> None:
        super().__init__(number, connections)
        self._state = state
        self._move_time = move_time
        self._refusals = 0

    def begin(self) -> list[HostAction]:
        limit = None if self._move_time is None else round(self._move_time * 1000)
        welcomes = (
            Send(connection, line("WELCOME", gameId=self.number, seat=seat, timeLimit=limit))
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
        return self._finish(self._state.player, "SOFT_TIMEOUT")

    def leave(self, seat: str) -> list[HostAction]:
        return self._finish(seat, "LEFT")

    def _refuse(self, seat: str, rule: str, fault: Exception) -> list[HostAction]:
        self._refusals += 1
        refusal = Send(self.connections[seat], line("REFUSED", rule=rule, message=str(fault)))
        if self._refusals < TRIES:
            return [refusal, Send(self.connections[seat], MOVE_REQUEST)]
        return [refusal, *self._finish(seat, "RULE_VIOLATION")]

    def _next_turn(self) -> list[HostAction]:
        state, self._refusals = self._state, 0
        states = [Send(c, state_message(state.view(seat))) for seat, c in self.connections.items()]
        if state.is_over:
            return [*states, *self._finish(None, "REGULAR")]
        request = Send(self.connections[state.player], MOVE_REQUEST)
        return [*states, request, SetTimer(self, self._move_time)]

    def _finish(self, culprit: str | None, cause: Cause) -> list[HostAction]:
        result = result_message(self._state.view(SEATS[0]), culprit, cause)
        return self._end_with_result(result, result.data.get("winner"))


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


class JaipurHost(LobbyHost):
    def __init__(self, options: HostOptions) -> None:
        super().__init__(SEATS)
        self._options = options
        self._rules = rules_of(options.extra.get("rules_of"), options.extra.get("turn_limit"))

    def _new_game(self, number: int, connections: dict[str, int]) -> JaipurGame:
        state = new_game(self._options.seed + number - 1, self._rules)
        return JaipurGame(number, state, connections, self._options.move_time)
