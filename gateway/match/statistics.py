"""Elo with an interval, and a sequential test.

The games of a round share their set-up, so only whole rounds are independent, and all variances
are taken between rounds.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal, NamedTuple

RISK = 0.05

Decision = Literal["better", "worse", "equal"]


class Elo(NamedTuple):
    """An Elo difference with its interval, which is infinite where the games set no bound."""

    value: float
    low: float
    high: float


def elo_of(share: float) -> float:
    if not 0 < share < 1:
        return math.copysign(math.inf, share - 0.5)
    return 400 * math.log10(share / (1 - share))


def share_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


@dataclass
class Sample:
    """The points of a bot over many rounds, as integer sums, so their order does not matter."""

    rounds: int = 0
    points: int = 0
    possible: int = 0
    _points_squared: int = 0
    _products: int = 0
    _possible_squared: int = 0

    def add_round(self, points: int, possible: int) -> None:
        self.rounds += 1
        self.points += points
        self.possible += possible
        self._points_squared += points * points
        self._products += points * possible
        self._possible_squared += possible * possible

    def elo(self, risk: float = RISK) -> Elo:
        """The true difference is outside the interval with at most about this `risk`."""
        if not self.rounds:
            return Elo(0, -math.inf, math.inf)
        z = NormalDist().inv_cdf(1 - risk / 2)
        mean, variance = self._estimate(z)
        margin = z * math.sqrt(variance)
        shares = (self.points / self.possible, mean - margin, mean + margin)
        return Elo(*map(elo_of, shares))

    def decision(self, margin: float) -> Decision | None:
        """Two of Wald's sequential tests: no difference against `margin` Elo, one each way.

        Equal bots are called different, and bots `margin` apart equal, with at most RISK each.
        """
        if not self.rounds:
            return None
        mean, variance = self._estimate(NormalDist().inv_cdf(1 - RISK / 2))
        step = share_of(margin) - 0.5
        log_ratio = step * (abs(mean - 0.5) - step / 2) / variance
        if log_ratio >= math.log((1 - RISK) / (RISK / 2)):
            return "better" if mean > 0.5 else "worse"
        return "equal" if log_ratio <= math.log(RISK / (1 - RISK / 2)) else None

    def _estimate(self, z: float) -> tuple[float, float]:
        """The share of the points, and its variance.

        As Agresti and Coull do, it adds a few rounds won and as many lost. Without them, a short
        run of equal rounds would look like certainty.
        """
        size, added = self.possible / self.rounds, z * z / 2
        possible = self.possible + 2 * added * size
        mean = (self.points + added * size) / possible
        squares = (
            self._points_squared
            - 2 * mean * self._products
            + mean**2 * self._possible_squared
            + added * size**2 * (mean**2 + (1 - mean) ** 2)
        )
        return mean, squares / possible**2
