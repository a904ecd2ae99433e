"""Jobs on this machine.

Not a ProcessPoolExecutor, whose processes outlive a killed parent, cannot be stopped in the middle
of a task, and run the main script again.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from .. import output
from ..errors import Failure
from ..process.launch import describe_status
from . import job
from .tasks import Workers

_T = TypeVar("_T")
_BATCH_TIME = 0.2
_TIME_TO_STOP = 5.0
# A handler, because the bots would inherit an ignored signal.
_PROGRAM = f"""
import signal; signal.signal(signal.SIGINT, lambda *_: None)
from {job.__name__} import serve; serve()
"""


class _Job:
    def __init__(self) -> None:
        # Out of Ctrl-C's reach, as we stop it ourselves. -P, as the user may have a random.py.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        threading.Thread(target=self._pass_on_stderr, daemon=True).start()

    def _pass_on_stderr(self) -> None:
        """Through the queue, so that a plugin that prints never waits for a reader."""
        assert self._process.stderr
        with self._process.stderr as pipe:
            while data := os.read(pipe.fileno(), 65536):
                output.stderr.write(data)

    def call(self, request: bytes) -> Any:
        try:
            self._requests.write(request)
            self._requests.flush()
            reply = pickle.load(self._replies)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise Failure(f"a job process {describe_status(self._process.wait())}") from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def ask_to_stop(self) -> None:
        with contextlib.suppress(OSError):
            self._requests.close()

    def wait(self) -> None:
        try:
            self._process.wait(_TIME_TO_STOP)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._replies.close()


class _Pool(ThreadPoolExecutor):
    """Each thread does no more than wait for a job process."""

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._jobs: list[_Job] = []
        self._idle = queue.SimpleQueue[_Job]()

    def start_job(self) -> None:
        self._jobs.append(_Job())
        self._idle.put(self._jobs[-1])

    def submit(self, fn: Callable[..., _T], /, *args: Any, **kwargs: Any) -> Future[_T]:
        return super().submit(self._call, pickle.dumps((fn, args, kwargs)))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        super().shutdown(wait=False, cancel_futures=cancel_futures)
        for running in self._jobs:
            running.ask_to_stop()
        for running in self._jobs:
            running.wait()
        super().shutdown(wait)

    def _call(self, request: bytes) -> Any:
        idle = self._idle.get()
        try:
            return idle.call(request)
        finally:
            self._idle.put(idle)


@contextlib.contextmanager
def open_pool(size: int) -> Iterator[Workers]:
    with contextlib.ExitStack() as stack:
        pool = _Pool(size)
        stack.callback(pool.shutdown)
        try:
            for _ in range(size):
                pool.start_job()
        except OSError as error:
            raise Failure(f"cannot start {size} jobs: {error.strerror}; try fewer") from None
        yield Workers(pool, job.in_venue, lambda: size, _BATCH_TIME)
