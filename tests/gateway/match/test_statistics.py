"""The interval and the sequential test, against simulated matches whose truth is known."""

import math
from collections import Counter
from random import Random

import pytest

from turnwire.gateway.match.folder import GameResult, SeatResult
from turnwire.gateway.match.report import compare
from turnwire.gateway.match.schedule import Schedule
from turnwire.gateway.match.standings import Standings
from turnwire.gateway.match.statistics import Sample, elo_of, share_of


def independent(elo):
    p = share_of(elo)
    return [(1 - p) ** 2, 0, 2 * p * (1 - p), 0, p * p]


def set_up_decides(elo):
    """In most rounds the same seat wins both games."""
    lead = share_of(elo) - 0.5
    return [0.1 - lead, 0, 0.8, 0, 0.1 + lead]


def both_or_none(elo):
    """The set-up suits one bot, in either seat."""
    return [1 - share_of(elo), 0, 0, 0, share_of(elo)]


def with_draws(elo):
    lead = share_of(elo) - 0.5
    return [0.1 - lead, 0.2, 0.4, 0.2, 0.1 + lead]


KINDS = [independent, set_up_decides, both_or_none, with_draws]
"""Each gives the chances of 0 to 4 half points in a round of two games."""


def sample_of(points):
    sample = Sample()
    for each in points:
        sample.add_round(each, 4)
    return sample


def test_elo_is_the_usual_scale():
    assert [round(elo_of(share)) for share in (0.5, 0.64, 0.75, 1 / 11)] == [0, 100, 191, -400]
    assert sample_of([4] * 10).elo().value == math.inf


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("rounds", "elo", "most"), [(5, 0, 1), (30, 60, 1), (400, 30, 0.975)])
def test_the_interval_covers_the_truth(kind, rounds, elo, most):
    random, trials = Random(1), 1000
    intervals = (
        sample_of(random.choices(range(5), kind(elo), k=rounds)).elo() for _ in range(trials)
    )
    assert 0.93 <= sum(low <= elo <= high for _, low, high in intervals) / trials <= most


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("elo", "right"), [(0, "equal"), (50, "better"), (-50, "worse")])
def test_the_sequential_test_errs_in_one_match_of_twenty_at_most(kind, elo, right):
    random, decisions, chances = Random(1), Counter(), kind(elo)
    for _ in range(300):
        sample = Sample()
        while not (decision := sample.decision(50)):
            sample.add_round(random.choices(range(5), chances)[0], 4)
        decisions[decision] += 1
    assert decisions[right] / 300 >= 0.925  # 0.95, less two standard errors of this simulation


def standings_of(bots, games, winner, fingerprint=str):
    schedule = Schedule(bots, 2, games, 1)
    standings = Standings(bots, schedule)
    for number in range(1, schedule.total + 1):
        seated = schedule.fixture(number).bots
        best = winner(seated)
        seats = [SeatResult("", b, "win" if b == best else "loss", 0, 0, 0) for b in seated]
        standings.add(GameResult(number, 0, seats, 0, fingerprint(number)))
    return standings


def test_luck_cancels_within_a_round():
    paired = standings_of(2, 400, lambda seated: seated[0]).samples()[0, 1].elo()
    unpaired = sample_of([0, 2, 2, 4] * 50).elo()
    assert paired.value == unpaired.value == 0
    assert paired.high < unpaired.high / 4


def test_the_best_of_many_equal_bots_is_seldom_called_stronger():
    random = Random(1)
    verdicts = [compare(standings_of(4, 20, random.choice), "abcd", 4, None) for _ in range(60)]
    assert sum(bool(verdict.decision) for verdict in verdicts) <= 3


@pytest.mark.parametrize(
    ("games", "fingerprint", "sentence"),
    [
        (3, str, "b leads a, but that may be luck"),
        (40, str, "b is stronger than a, and the difference is real."),
        (40, lambda number: str(number % 2), "The same few games were played over and over"),
    ],
)
def test_the_sentence(games, fingerprint, sentence):
    standings = standings_of(2, games, max, fingerprint)
    assert compare(standings, "ab", 2, None).sentence.startswith(sentence)
