"""Keeps the workers busy, and hands on their results."""

import contextlib
import heapq
import itertools
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from typing import TypeVar

from ..errors import Failure
from ..process.launch import stop_signals
from . import tasks
from .plan import Conditions, Fixture
from .results import Played
from .tasks import Batch, Workers

_T = TypeVar("_T")
_GLANCE = 0.1
_LARGEST_BATCH = 200


class Interruption:
    """A signal is only noted, so that it never tears a result apart."""

    def __init__(self) -> None:
        self.signal: int | None = None

    @contextlib.contextmanager
    def noted(self) -> Iterator[None]:
        before = {number: signal.signal(number, self._note) for number in stop_signals()}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _note(self, number: int, frame: object) -> None:
        self.signal = number


def finished(
    pending: Iterable[futures.Future[_T]], workers: Workers, interruption: Interruption
) -> set[futures.Future[_T]]:
    """Wait for at least one of them, or a signal."""
    while not interruption.signal:
        done = futures.wait(pending, _GLANCE, futures.FIRST_COMPLETED).done
        workers.count()  # notices a lost cluster, whose tasks fail without saying why
        if done:
            return done
    return set()


def result_of(future: futures.Future[_T]) -> _T:
    try:
        return future.result()
    except Failure:
        raise
    except Exception as error:
        raise Failure(f"a worker could not play: {error!r}") from None


def play_all(
    workers: Workers,
    conditions: Conditions,
    numbers: Iterator[int],
    count: int,
    fixture: Callable[[int], Fixture],
    interruption: Interruption,
) -> Iterator[Played]:
    """The games of these `count` numbers, as they end."""
    pending: dict[futures.Future[Batch], list[int]] = {}
    returned: list[int] = []
    size = 1
    while (count or pending) and not interruption.signal:
        # Two tasks a worker, so that none waits for us; smaller ones at the end, to end together.
        while count and len(pending) < (width := 2 * workers.count()):
            wanted = max(1, min(size, count // width))
            batch = [heapq.heappop(returned) for _ in range(min(wanted, len(returned)))]
            batch += itertools.islice(numbers, wanted - len(batch))
            count -= len(batch)
            fixtures, limit = list(map(fixture, batch)), 2 * workers.batch_time
            pending[workers.submit(conditions, tasks.play_batch, fixtures, limit)] = batch
        for future in finished(pending, workers, interruption):
            played, seconds = result_of(future)
            for number in pending.pop(future)[len(played) :]:
                heapq.heappush(returned, number)
                count += 1
            size = min(round(workers.batch_time * len(played) / seconds), _LARGEST_BATCH)
            yield from played


def in_order(games: Iterable[Played], numbers: Iterator[int]) -> Iterator[Played]:
    early: dict[int, Played] = {}
    due = next(numbers, None)
    for played in games:
        early[played.result.number] = played
        while due in early:
            yield early.pop(due)
            due = next(numbers, None)
