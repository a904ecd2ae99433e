import os
import sys
from collections import Counter

import pytest

from turnwire.gateway.match.pool import free_cores
from turnwire.gateway.match.schedule import Schedule


def fixtures(*shape):
    schedule = Schedule(*shape)
    return [schedule.fixture(number + 1) for number in range(schedule.total)]


@pytest.mark.parametrize(("bots", "seats", "pairings"), [(2, 2, 1), (5, 2, 10), (5, 4, 5)])
def test_each_pairing_gets_exactly_its_games(bots, seats, pairings):
    counts = Counter(frozenset(fixture.bots) for fixture in fixtures(bots, seats, 7, 1))
    assert list(counts.values()) == [7] * pairings


@pytest.mark.parametrize(("bots", "seats"), [(3, 2), (5, 4)])
def test_each_bot_has_each_seat_once_on_each_set_up(bots, seats):
    games = fixtures(bots, seats, 3 * seats, 1)
    places = Counter((game.seed, *place) for game in games for place in enumerate(game.bots))
    assert set(places.values()) == {1}
    assert set(Counter(game.seed for game in games).values()) == {seats}


def test_neighbours_change():
    assert len({game.bots for game in fixtures(4, 4, 400, 1)}) == 24


def test_more_games_leave_the_first_as_they_were_and_another_seed_does_not():
    assert fixtures(3, 2, 9, 1)[:15] == fixtures(3, 2, 5, 1) != fixtures(3, 2, 5, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /sys")
@pytest.mark.parametrize(("quota", "jobs"), [("max", 4), ("250000", 2), ("50000", 1)])
def test_a_job_for_each_core_that_is_ours(tmp_path, monkeypatch, quota, jobs):
    files = {"fs/cgroup/cpu.max": f"{quota} 100000\n"}
    for cpu in range(8):
        files[f"devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"] = (
            f"{cpu % 4},{cpu % 4 + 4}"
        )
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)))
    assert free_cores(tmp_path) == jobs
