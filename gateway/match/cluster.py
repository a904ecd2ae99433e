"""Workers on a Dask cluster."""

import contextlib
import logging
import time
from collections.abc import AsyncIterator
from typing import Any

import trio

from ..errors import Failure
from ..log import Say
from .workers import Task, Workers

_CONNECT_TIME = 10
_COUNT_INTERVAL = 2.0
_POLL_INTERVAL = 0.1
_LOST = "the connection to the scheduler is lost"


def _dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise Failure('--scheduler needs Dask; run: pip install "turnwire[cluster]"') from None
    return distributed


def _run_on_worker(task: Task) -> Any:
    worker = _dask().get_worker()
    key = worker.get_current_task()

    async def watch(scope: trio.CancelScope) -> None:
        # Dask cannot stop a running task; it only marks it, also when the client is lost.
        while (known := worker.state.tasks.get(key)) and known.state != "cancelled":  # noqa: ASYNC110
            await trio.sleep(_POLL_INTERVAL)
        scope.cancel()

    async def run() -> Any:
        reply = Failure("a worker's task was cancelled")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(watch, nursery.cancel_scope)
            reply = await task.run()
            nursery.cancel_scope.cancel()
        return reply

    return trio.run(run)


class _Cluster:
    batch_time = 1.0

    def __init__(self, client: Any, say: Say) -> None:
        # Not pure, or Dask would take two equal calls for one.
        self.executor = client.get_executor(pure=False)
        self._client = client
        self._say = say
        self._count = -1
        self._next_count = 0.0

    def count(self) -> int:
        """How many tasks the cluster can run at once, as workers come and go."""
        if self._client.status != "running":
            raise Failure(_LOST)
        if time.monotonic() >= self._next_count:
            self._next_count = time.monotonic() + _COUNT_INTERVAL
            try:
                threads = self._client.nthreads().values()
            except OSError:
                raise Failure(_LOST) from None
            if not threads and self._count:
                self._say("the scheduler has no workers; waiting for one")
            if max(threads, default=0) > 1 and self._count <= 0:
                self._say("warning: games slow each other down; start workers with --nthreads 1")
            self._count = sum(threads)
        return max(1, self._count)

    async def run(self, task: Task) -> Any:
        self.count()
        future = self.executor.submit(_run_on_worker, task)
        while not future.done():
            await trio.sleep(_POLL_INTERVAL)
            self.count()  # notices a lost cluster, whose tasks fail without saying why
        try:
            return future.result()
        except Exception as error:
            raise Failure(f"a worker could not play: {error!r}") from None


@contextlib.asynccontextmanager
async def open_cluster(address: str, say: Say) -> AsyncIterator[Workers]:
    distributed = _dask()
    logging.disable(logging.ERROR)  # Dask logs tracebacks for failures that we report in a line
    try:
        distributed.comm.resolve_address(address)  # a Client that fails on this hangs at exit
        client = distributed.Client(address, timeout=_CONNECT_TIME, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise Failure(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        cluster = _Cluster(client, say)
        try:
            yield cluster
        finally:
            with contextlib.suppress(OSError, RuntimeError):
                cluster.executor.shutdown(wait=False)
