"""One game in progress. It calls the rules, holds them to their contract, and makes the lines."""

import dataclasses
import inspect
import math
import numbers
from collections.abc import Mapping
from random import Random
from typing import Any

import msgspec

from turnwire.codecs import Message

from ..conversation import line
from ..rules import Rules
from .faults import broken, calling
from .messages import HIGHEST_MOVE_LIMIT, Cause, Outcome, Result, Score
from .notation import in_order, name_of

_FORFEITS = {
    "RULE_VIOLATION": "made an illegal move",
    "LEFT": "left the game",
    "SOFT_TIMEOUT": "did not move in time",
}


def game_seed(seed: int, number: int) -> int:
    """For a host's game of that number. A result reveals it, so it must not give away `seed`."""
    return Random(f"{seed} game {number}").randrange(10**15)


def leaders(points: Mapping[str, float]) -> list[str]:
    """The seats with the highest score. A single seat plays against a nameless one with 0."""
    rivals = {**points, "": 0} if len(points) == 1 else points
    return [seat for seat in rivals if rivals[seat] == max(rivals.values())]


def check_class(rules: type[Rules]) -> None:
    """What can be checked without a position. Raises RulesFault."""
    if missing := sorted(rules.__abstractmethods__):
        raise broken(rules, "", f"it has no method {' or '.join(missing)}")
    if inspect.isfunction(inspect.getattr_static(rules, "start")):
        raise broken(rules, "start", "write @classmethod above start(cls, random)")
    for name in ("legal_moves", "scores"):
        if isinstance(inspect.getattr_static(rules, name), property):
            raise broken(rules, name, f"take away the @property above {name}")
    seats, limit, time = rules.seats, rules.move_limit, rules.move_time
    if not (
        isinstance(seats, tuple | list)
        and all(isinstance(seat, str) and seat and seat == name_of(seat) for seat in seats)
        and 0 < len(seats) == len({seat.casefold() for seat in seats})
    ):
        example = 'seats = ("ONE", "TWO") or seats = ("SOLO",)'
        raise broken(rules, "seats", f"seats must be different names, as in {example}")
    if not (isinstance(limit, int) and 0 < limit <= HIGHEST_MOVE_LIMIT):
        raise broken(rules, "move_limit", f"move_limit must be from 1 to {HIGHEST_MOVE_LIMIT}")
    if not (time is None or (isinstance(time, int | float) and 0 < time <= 1e6)):
        raise broken(rules, "move_time", "move_time must be a number of seconds, or None")
    if rules.to_fields is Rules.to_fields and not dataclasses.is_dataclass(rules):
        raise broken(rules, "", "write @dataclass(frozen=True) above the class")


class Progress:
    """A game from its seed and the moves so far. Each method may raise RulesFault."""

    def __init__(
        self, rules: type[Rules], seed: int, move_limit: int, start: Rules | None = None
    ) -> None:
        self.seed = seed
        self.played: list[str] = []
        self.player: str | None = None
        """None once the game is over, or at the move limit."""

        self.moves: dict[str, Any] = {}
        """The legal moves by their names."""

        self._rules = rules
        self._move_limit = move_limit
        self._random = Random(seed)
        self._last: tuple[Message, ...] = ()
        self.position = self._made_by("start", rules, self._random) if start is None else start
        self._read_turn()

    def play(self, name: str) -> None:
        """`name` is one of `moves`."""
        self.position = self._made_by("after", self.position, self.moves[name])
        if not self._is_over():
            self.position = self._made_by("after_chance", self.position, self._random)
        with calling(self._rules, "shows_moves"):
            if self._rules.shows_moves():
                self._last = (line("LAST", seat=self.player, name=name),)
        self.played.append(name)
        self._read_turn()

    def view(self, seat: str) -> Rules:
        return self._made_by("view", self.position, seat)

    def state(self, seat: str) -> Message:
        """The GameState block of that seat."""
        view, lines = self.view(seat), [line("CURRENT", turn=len(self.played), player=self.player)]
        with calling(self._rules, "to_fields"):
            try:
                fields = view.to_fields()
            except TypeError as error:
                kinds = "numbers, texts, None, enums, tuples, lists, sets, dicts and dataclasses"
                raise broken(self._rules, "to_fields", f"{error}. Fields hold {kinds}") from None
        if fields is not None:
            lines.append(Message("POSITION", fields))
        with calling(self._rules, "__str__"):
            rows = str(view).encode(errors="replace").decode().rstrip().splitlines()
        lines += (Message("TEXT", {"text": row.rstrip()}) for row in rows)
        return Message("GameState", {}, (*lines, *self._last))

    def request(self) -> Message:
        """For the seat to move."""
        return Message("MOVE_REQUEST", {"moves": list(self.moves)})

    def result(self, culprit: str | None = None, cause: Cause = "REGULAR") -> Message:
        """A `culprit` loses, and the other seats share the rest."""
        seats = self._rules.seats
        if culprit:
            points: Mapping[str, float] = dict.fromkeys(seats, 0)
            best = [seat for seat in seats if seat != culprit]
            reason = f"{culprit} {_FORFEITS[cause]}"
            is_win = len(best) == 1  # among several, one may be the culprit's partner
        else:
            is_over = self._is_over()
            points = self._scores("scores" if is_over else "scores_at_limit")
            best = leaders(points)
            is_win = len(best) == 1 or len(best) < len(seats)
            reason = _why(best, len(seats))
            if not is_over:
                reason = f"the game was stopped at the limit of {self._move_limit} moves"
        top: Outcome = "win" if is_win else "draw"
        scores = [
            Score(s, top if s in best else "loss", cause if s == culprit else "REGULAR", points[s])
            for s in seats
        ]
        result = Result(reason, scores, self.seed, self.played)
        return Message("RESULT", msgspec.to_builtins(result))

    def _made_by(self, method: str, owner: object, argument: object) -> Rules:
        with calling(self._rules, method):
            position = getattr(owner, method)(argument)
        if not isinstance(position, self._rules):
            wanted, found = self._rules.__name__, repr(position)[:60]
            raise broken(self._rules, method, f"it must return a {wanted}, not {found}")
        return position

    def _is_over(self) -> bool:
        return bool(self._attribute("is_over"))

    def _attribute(self, name: str) -> object:
        with calling(self._rules, name):
            value = getattr(self.position, name)
        if callable(value):
            raise broken(self._rules, name, f"write @property above {name}")
        return value

    def _read_turn(self) -> None:
        rules, self.player, self.moves = self._rules, None, {}
        if self._is_over() or len(self.played) >= self._move_limit:
            return
        player = self._attribute("player")
        if not (isinstance(player, str) and player in rules.seats):
            seats = ", ".join(rules.seats)
            raise broken(rules, "player", f"player is {player!r}, and not one of the seats {seats}")
        with calling(rules, "legal_moves"):
            for move in in_order(self.position.legal_moves()):
                name = name_of(move)
                if not name or " object at 0x" in name:
                    raise broken(rules, "legal_moves", f"the move {move!r} has no text")
                if (other := self.moves.setdefault(name, move)) is not move and other != move:
                    raise broken(rules, "legal_moves", f"two moves have the same text, '{name}'")
        if not self.moves:
            advice = "Let is_over be true here, or offer a move such as 'pass'"
            problem = f"{player} has no move, but the game is not over. {advice}"
            raise broken(rules, "legal_moves", problem)
        self.player = player

    def _scores(self, method: str) -> dict[str, float]:
        rules = self._rules
        with calling(rules, method):
            scores = getattr(self.position, method)()
            if isinstance(scores, Mapping) and set(scores) == set(rules.seats):
                values = {seat: scores[seat] for seat in rules.seats}
                if all(isinstance(v, numbers.Real) and math.isfinite(v) for v in values.values()):
                    return {s: int(v) if v == int(v) else float(v) for s, v in values.items()}
        example = dict.fromkeys(rules.seats, 0)
        problem = f"it must give each seat a number, as in {example}, not {repr(scores)[:80]}"
        raise broken(rules, method, problem)


def _why(best: list[str], seats: int) -> str:
    if seats == 1:
        return f"the score is {'0' if len(best) > 1 else 'above 0' if best[0] else 'below 0'}"
    if len(best) == 1:
        return f"{best[0]} has the highest score"
    return f"{', '.join(best[:-1])} and {best[-1]} share the highest score"
