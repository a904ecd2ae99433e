"""Jobs on a Dask cluster."""

import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ..errors import Failure
from ..log import Say
from .plan import Conditions
from .processes import Keeper
from .tasks import Workers
from .venue import Venue

_T = TypeVar("_T")
_BATCH_TIME = 1.0
_CONNECT_TIME = 10
_COUNT_INTERVAL = 2.0


def _dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise Failure('--scheduler needs Dask; run: pip install "turnwire[cluster]"') from None
    return distributed


def _in_venue(conditions: Conditions, task: Callable[..., _T], *arguments: Any) -> _T:
    worker = _dask().get_worker()
    key = worker.get_current_task()

    def is_wanted() -> bool:
        # Dask cannot stop a running task; it only marks it, also when the client is lost.
        known = worker.state.tasks.get(key)
        return known is not None and known.state != "cancelled"

    with contextlib.closing(Keeper()) as keeper:
        return task(Venue(conditions, keeper, is_wanted), *arguments)


class _Census:
    """How many tasks the cluster can run at once, as workers come and go."""

    def __init__(self, client: Any, say: Say) -> None:
        self._client = client
        self._say = say
        self._count = -1
        self._next_look = 0.0

    def __call__(self) -> int:
        if self._client.status != "running":
            raise Failure("the connection to the scheduler is lost")
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _COUNT_INTERVAL
            try:
                threads = self._client.nthreads().values()
            except OSError:
                raise Failure("the connection to the scheduler is lost") from None
            if not threads and self._count:
                self._say("the scheduler has no workers; waiting for one")
            if max(threads, default=0) > 1 and self._count <= 0:
                self._say("warning: games slow each other down; start workers with --nthreads 1")
            self._count = sum(threads)
        return max(1, self._count)


@contextlib.contextmanager
def open_cluster(address: str, say: Say) -> Iterator[Workers]:
    distributed = _dask()
    logging.disable(logging.ERROR)  # Dask logs tracebacks for failures that we report in a line
    try:
        distributed.comm.resolve_address(address)  # a Client that fails on this hangs at exit
        client = distributed.Client(address, timeout=_CONNECT_TIME, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise Failure(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        # Not pure, or Dask would take two equal calls for one.
        executor = client.get_executor(pure=False)
        try:
            yield Workers(executor, _in_venue, _Census(client, say), _BATCH_TIME)
        finally:
            with contextlib.suppress(OSError, RuntimeError):
                executor.shutdown(wait=False)
