"""The running totals of a match. They take the same memory after any number of games."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from .folder import Cause, GameResult, Outcome
from .schedule import Schedule
from .statistics import Sample

_RANKS = {"loss": 0, "draw": 1, "win": 2}
_ROUNDS_COMPARED = 200

Pair = tuple[int, int | None]
"""A bot and its opponent; None for all its opponents together."""


@dataclass
class Record:
    """The totals of one bot."""

    outcomes: Counter[Outcome] = field(default_factory=Counter)
    forfeits: Counter[Cause] = field(default_factory=Counter)
    score_sum: float = 0.0
    scored_games: int = 0
    slowest_move: float = 0.0
    slowest_startup: float = 0.0

    @property
    def points(self) -> float:
        return self.outcomes["win"] + self.outcomes["draw"] / 2

    @property
    def share(self) -> float | None:
        return self.points / games if (games := self.outcomes.total()) else None

    @property
    def mean_score(self) -> float | None:
        return self.score_sum / self.scored_games if self.scored_games else None


class Standings:
    """A record for each bot, and a statistical sample for each pair of bots."""

    def __init__(self, bots: int, schedule: Schedule) -> None:
        self.games = 0
        self.faults = 0
        """How many of the games had no result, as their rules failed."""

        self.records = [Record() for _ in range(bots)]
        self.schedule = schedule
        self._samples: dict[Pair, Sample] = defaultdict(Sample)
        self._open_rounds: dict[int, list[GameResult]] = defaultdict(list)
        self._early_rounds: list[object] = []

    @property
    def is_between_rounds(self) -> bool:
        return not self._open_rounds

    @property
    def repeats_itself(self) -> bool:
        """Whether most rounds were identical, as when neither the game nor a bot uses chance."""
        return len(set(self._early_rounds)) * 2 <= len(self._early_rounds) > 0

    def add(self, result: GameResult) -> None:
        self.games += 1
        self.faults += not result.seats
        for seat in result.seats:
            record = self.records[seat.bot]
            record.outcomes[seat.outcome] += 1
            record.slowest_move = max(record.slowest_move, seat.slowest_move)
            record.slowest_startup = max(record.slowest_startup, seat.startup)
            if seat.score is not None:
                record.score_sum += seat.score
                record.scored_games += 1
        if result.forfeit:
            self.records[result.forfeit.bot].forfeits[result.forfeit.cause] += 1
        number = self.schedule.round_of(result.number)
        self._open_rounds[number].append(result)
        if len(self._open_rounds[number]) == self.schedule.seats:
            self._close_round(number, self._open_rounds.pop(number))

    def samples(self) -> dict[Pair, Sample]:
        """Incomplete rounds are included."""
        samples = defaultdict(Sample, {pair: replace(s) for pair, s in self._samples.items()})
        for games in self._open_rounds.values():
            for pair, points, possible in _points(games):
                samples[pair].add_round(points, possible)
        return samples

    def ranking(self) -> list[int]:
        return sorted(range(len(self.records)), key=lambda bot: -self._merit(bot))

    def rank(self, bot: int) -> int:
        """Bots with equal shares of the points have the same rank."""
        merit = self._merit(bot)
        return 1 + sum(self._merit(other) > merit for other in range(len(self.records)))

    def cross_table(self) -> list[list[float | None]]:
        """The points of the row's bot against the column's; None where they have not met."""
        samples, bots = self.samples(), range(len(self.records))
        return [
            [samples[one, other].points / 2 if (one, other) in samples else None for other in bots]
            for one in bots
        ]

    def _merit(self, bot: int) -> float:
        """Bots that play alone never meet, so only their scores can be compared."""
        record = self.records[bot]
        if self.schedule.seats > 1:
            return record.share or 0
        return -math.inf if record.mean_score is None else record.mean_score

    def _close_round(self, number: int, games: list[GameResult]) -> None:
        for pair, points, possible in _points(games):
            self._samples[pair].add_round(points, possible)
        if number < _ROUNDS_COMPARED and all(game.seats and not game.forfeit for game in games):
            self._early_rounds.append(
                frozenset((game.fingerprint, *(s.bot for s in game.seats)) for game in games)
            )


def _points(games: Sequence[GameResult]) -> Iterator[tuple[Pair, int, int]]:
    """Against each opponent in a game, a bot gets 2 for the better outcome and 1 for the same."""
    points: Counter[Pair] = Counter()
    possible: Counter[Pair] = Counter()
    for game in games:
        for one, other in itertools.permutations(game.seats, 2):
            lead = _RANKS[one.outcome] - _RANKS[other.outcome]
            for pair in ((one.bot, other.bot), (one.bot, None)):
                points[pair] += 1 + (lead > 0) - (lead < 0)
                possible[pair] += 2
    return ((pair, points[pair], possible[pair]) for pair in possible)
