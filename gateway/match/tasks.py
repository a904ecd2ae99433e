"""What an executor runs. The same functions serve a local job and a cluster's worker."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from ..errors import Failure
from ..log import report_fault
from .plan import Conditions, Fixture
from .program import Abandoned
from .results import Forfeit, Played
from .venue import CannotStart, Venue

_T = TypeVar("_T")


@dataclass(frozen=True)
class Workers:
    executor: Executor
    in_venue: Callable[..., Any]
    """Runs on a worker: takes conditions, a task and its arguments, and gives the task a Venue."""

    count: Callable[[], int]
    batch_time: float
    """Seconds of games that are worth the cost of sending a task."""

    def submit(self, conditions: Conditions, task: Callable[..., _T], *more: Any) -> Future[_T]:
        return self.executor.submit(self.in_venue, conditions, task, *more)


class Batch(NamedTuple):
    played: list[Played]
    seconds: float


def play_batch(venue: Venue, fixtures: Sequence[Fixture], seconds: float) -> Batch:
    """Leaves the rest unplayed after `seconds`, so that no result waits long to be saved."""
    start, played = time.perf_counter(), []
    for fixture in fixtures:
        try:
            played.append(venue.play(fixture))
        except (Abandoned, CannotStart):
            raise
        except Exception as error:
            cause = error if isinstance(error, Failure) else report_fault(error)
            raise Failure(f"game {fixture.number} (seed {fixture.seed}) failed: {cause}") from error
        if time.perf_counter() - start > seconds:
            break
    return Batch(played, time.perf_counter() - start)


def check_start(venue: Venue) -> str | Forfeit | None:
    """What is wrong with the first bot, if anything."""
    try:
        venue.check_start(0)
    except CannotStart as failure:
        return str(failure)
    return None


def try_first_move(venue: Venue) -> str | Forfeit | None:
    """Likewise, after a game with the second bot at all other seats, up to its first move."""
    others = len(venue.seats) - 1
    try:
        return venue.play(Fixture(0, 0, (0, *[1] * others)), until_move_of=0).result.forfeit
    except CannotStart as failure:
        return str(failure)
