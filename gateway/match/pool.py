"""Workers on this machine: job processes that get pickled tasks on stdin and reply on stdout.

Not a ProcessPoolExecutor, whose processes outlive a killed parent, cannot be stopped in the middle
of a task, and run the main script again.
"""

import contextlib
import gc
import os
import pickle
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import trio

from ..errors import Failure
from ..process.child import CannotStart, ChildBot, open_child
from ..recording.tap import Traffic
from .workers import Task, Workers

_SIZE_BYTES = 8
_SECONDS_BETWEEN_COLLECTIONS = 3.0
# We stop a job ourselves. It gets a handler, because its bots would inherit an ignored signal.
_PROGRAM = f"""
import signal; signal.signal(signal.SIGINT, lambda *_: None)
from {__name__} import run_job; run_job()
"""


class _Pool:
    batch_time = 0.2

    def __init__(self, size: int) -> None:
        self._size = size
        self._release, self._idle = trio.open_memory_channel[ChildBot](size)

    def count(self) -> int:
        return self._size

    async def run(self, task: Task) -> Any:
        job, reply = await self._idle.receive(), bytearray()
        with contextlib.suppress(OSError):
            await job.transport.send(pickle.dumps(task))
            while data := await job.transport.receive():
                reply += data
                if len(reply) == _SIZE_BYTES + int.from_bytes(reply[:_SIZE_BYTES]):
                    self._release.send_nowait(job)
                    return pickle.loads(reply[_SIZE_BYTES:])
        raise Failure(await job.describe_departure())

    async def keep_job(self) -> None:
        command = [sys.executable, "-P", "-c", _PROGRAM]  # -P, as the user may have a random.py
        try:
            async with open_child(command, Traffic().new_tap(), role="a job process") as job:
                self._release.send_nowait(job)
                await trio.sleep_forever()
        except CannotStart as error:
            raise Failure(f"cannot start {self._size} jobs: {error.args[1]}; try fewer") from None


@contextlib.asynccontextmanager
async def open_pool(size: int) -> AsyncIterator[Workers]:
    pool = _Pool(size)
    async with trio.open_nursery() as nursery:
        for _ in range(size):
            nursery.start_soon(pool.keep_job)
        yield pool
        nursery.cancel_scope.cancel()


def run_job() -> None:
    """The main function of a job process."""
    tasks, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    with open(os.devnull, "r+b") as nothing:  # a plugin's print must not get into a reply
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    # A game's messages live until it ends, so garbage is collected between batches.
    gc.set_threshold(200_000)
    next_collection = 0.0
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), tasks, replies:
        while True:
            reply = pickle.dumps(trio.run(pickle.load(tasks).run))
            replies.write(len(reply).to_bytes(_SIZE_BYTES) + reply)
            replies.flush()
            if time.monotonic() > next_collection:
                gc.collect()
                next_collection = time.monotonic() + _SECONDS_BETWEEN_COLLECTIONS


def free_cores(root: Path = Path("/sys")) -> int:
    """The cores that we may use. Two threads of a core count as one, as they slow each other."""
    if sys.platform == "linux":
        cores = {_siblings(root, cpu) for cpu in os.sched_getaffinity(0)}
        return max(1, min(len(cores), _quota(root) or len(cores)))
    else:  # noqa: RET505
        return max(1, (os.cpu_count() or 1) // 2)


def _siblings(root: Path, cpu: int) -> str:
    try:
        return (root / f"devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text()
    except OSError:
        return str(cpu)


def _quota(root: Path) -> int | None:
    """The CPU limit of our container, in whole cores."""
    try:
        allowed, period = map(int, (root / "fs/cgroup/cpu.max").read_text().split())
    except (OSError, ValueError):
        return None
    return max(1, allowed // period)
