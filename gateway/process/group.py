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
    from .windows_job import ProcessGroup as ProcessGroup
else:
    _PREFIX = "TURNWIRE_BOT_"
    _TIME_TO_FINISH = 2.0

    class ProcessGroup:
        """One child and its descendants: a process group, and a mark for those that leave it.

        The mark is the name of an environment variable, not its value, so that a child that is
        itself a gateway adds its own marks to ours.
        """

        _mark = ""
        _leader: int | None = None

        async def start(
            self, command: Sequence[str], env: Mapping[str, str], **options: Any
        ) -> trio.Process:
            self._mark = _our_reaper().mark + os.urandom(8).hex()
            process = await trio.lowlevel.open_process(
                command, env={**env, self._mark: "1"}, start_new_session=True, **options
            )
            self._leader = process.pid
            _our_reaper().tell(process.pid)
            return process

        def ask_to_stop(self) -> None:
            if self._leader:
                reaper.signal_all(self._leader, self._mark, signal.SIGTERM)

        def kill(self) -> None:
            """Acts only once, because the group's number may be reused afterwards."""
            if leader := self._leader:
                self._leader = None
                reaper.kill_all(leader, self._mark)
                _our_reaper().tell(-leader)

    class _Reaper:
        """The process that ends all our children if we cannot. A gateway has one."""

        def __init__(self) -> None:
            self.mark = _PREFIX + os.urandom(16).hex()
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", reaper.__file__, self.mark],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # Unmarked, so that a gateway above us does not end it before it has acted.
                env={name: os.environ[name] for name in os.environ if not name.startswith(_PREFIX)},
                start_new_session=True,
            )
            atexit.register(self._finish)

        def tell(self, number: int) -> None:
            assert self._process.stdin
            with contextlib.suppress(OSError):
                self._process.stdin.write(b"%d\n" % number)

        def _finish(self) -> None:
            with contextlib.suppress(subprocess.TimeoutExpired):  # a fork may hold its stdin open
                self._process.communicate(timeout=_TIME_TO_FINISH)

    _our_reaper = functools.cache(_Reaper)
    os.register_at_fork(after_in_child=_our_reaper.cache_clear)
