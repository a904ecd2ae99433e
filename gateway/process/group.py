"""Starts a process so that it can be ended with all its descendants, however the gateway ends."""

import atexit
import contextlib
import functools
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import trio

from . import reaper

if sys.platform == "win32":
    from .windows_job import CREATE_SUSPENDED, Job

    class ProcessGroup:
        """One child and its descendants, in a job object that Windows ends when it is closed."""

        def __init__(self) -> None:
            self._job = Job()

        async def start(
            self, command: Sequence[str], env: Mapping[str, str], **options: Any
        ) -> trio.Process:
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            process = await trio.lowlevel.open_process(
                command, env=env, creationflags=flags, **options
            )
            try:
                self._job.adopt_and_resume(process.pid)
            except OSError:
                process.kill()
                raise
            return process

        def ask_to_stop(self) -> None:
            """Windows has no polite signal; the closed stdin was the request."""

        def kill(self) -> None:
            self._job.close()

else:
    _PREFIX = "TURNWIRE_BOT_"
    _OUR_PREFIX = f"{_PREFIX}{os.urandom(16).hex()}_"

    class ProcessGroup:
        """One child and its descendants: a process group, and a mark for those that leave it.

        The mark is the name of an environment variable, not its value, so that a child that is
        itself a gateway adds its own marks to ours.
        """

        def __init__(self) -> None:
            self._mark = _OUR_PREFIX + os.urandom(8).hex()
            self._leader: int | None = None

        async def start(
            self, command: Sequence[str], env: Mapping[str, str], **options: Any
        ) -> trio.Process:
            _reaper()
            process = await trio.lowlevel.open_process(
                command, env={**env, self._mark: "1"}, start_new_session=True, **options
            )
            self._leader = process.pid
            _tell_reaper(process.pid)
            return process

        def ask_to_stop(self) -> None:
            if self._leader:
                reaper.signal_all(self._leader, self._mark, signal.SIGTERM)

        def kill(self) -> None:
            """Acts only once, because the group's number may be reused afterwards."""
            if leader := self._leader:
                self._leader = None
                reaper.kill_all(leader, self._mark)
                _tell_reaper(-leader)

    @functools.cache
    def _reaper() -> subprocess.Popen[bytes]:
        """One for the whole gateway. It is unmarked, so that it can outlive a gateway above us."""
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__, _OUR_PREFIX],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={name: value for name, value in os.environ.items() if not name.startswith(_PREFIX)},
            start_new_session=True,
        )
        atexit.register(process.communicate)
        return process

    def _tell_reaper(number: int) -> None:
        if pipe := _reaper().stdin:
            with contextlib.suppress(OSError):
                pipe.write(b"%d\n" % number)
