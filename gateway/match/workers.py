"""Shares out the games of a match among workers, and collects the results."""

import heapq
import itertools
import math
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, NamedTuple, Protocol

import trio

from ..errors import Failure
from ..log import only_failure
from .game_runner import GameRunner, PlayedGame
from .schedule import Conditions, Fixture

_LARGEST_BATCH = 200


class Task(NamedTuple):
    """A call of a `GameRunner` method, in a form that can be sent to a worker."""

    conditions: Conditions
    method: Callable[..., Awaitable[Any]]
    arguments: tuple[Any, ...]

    async def run(self) -> Any:
        """What the method returns, or a Failure, since other exceptions may not pickle."""
        try:
            return await self.method(GameRunner(self.conditions), *self.arguments)
        except Exception as error:
            return only_failure(error)


class Workers(Protocol):
    """Where games are played: the local pool, or a cluster."""

    batch_time: float
    """How many seconds of games are worth the cost of sending a task."""

    def count(self) -> int: ...

    async def run(self, task: Task) -> Any:
        """What `task.run` returned on a worker."""


async def play_games(
    workers: Workers,
    conditions: Conditions,
    fixtures: Iterator[Fixture],
    count: int,
    on_played: Callable[[PlayedGame], bool],
) -> None:
    """Play these `count` games, or stop sooner when `on_played` returns True."""
    send_reply, replies = trio.open_memory_channel[tuple[list[Fixture], Any]](math.inf)

    async def play(batch: list[Fixture]) -> None:
        task = Task(conditions, GameRunner.play_batch, (batch, 2 * workers.batch_time))
        send_reply.send_nowait((batch, await workers.run(task)))

    unplayed: list[Fixture] = []  # left over from batches that took too long
    pending, size = 0, 1
    async with trio.open_nursery() as nursery:
        while count or pending:
            # Two batches a worker, so that none waits for us; smaller ones at the end, so that
            # all finish together.
            while count and pending < (width := 2 * workers.count()):
                wanted = max(1, min(size, count // width))
                batch = [heapq.heappop(unplayed) for _ in range(min(wanted, len(unplayed)))]
                batch += itertools.islice(fixtures, wanted - len(batch))
                count, pending = count - len(batch), pending + 1
                nursery.start_soon(play, batch)
            batch, reply = await replies.receive()
            if isinstance(reply, Failure):
                raise reply
            played, seconds = reply
            for fixture in batch[len(played) :]:
                heapq.heappush(unplayed, fixture)
            count, pending = count + len(batch) - len(played), pending - 1
            size = min(round(workers.batch_time * len(played) / seconds), _LARGEST_BATCH)
            if any(map(on_played, played)):
                nursery.cancel_scope.cancel()
                return
