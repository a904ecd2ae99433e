"""Starts the bots of many games, so that none outlives its game or the job."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import Any

from ..process import launch

Process = subprocess.Popen[bytes]


def _open(command: Sequence[str], folder: str, merges_output: bool, **options: Any) -> Process:
    return subprocess.Popen(
        launch.resolve(command, folder),
        bufsize=0,
        stdin=subprocess.DEVNULL if merges_output else subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if merges_output else subprocess.PIPE,
        cwd=folder or None,
        text=False,
        **options,
    )


if sys.platform == "win32":
    from ..process.windows_job import CREATE_SUSPENDED, Job

    class Keeper:
        """A job object for each bot: Windows ends its members when its last handle closes."""

        def __init__(self) -> None:
            self._environment = launch.environment()
            self._jobs: dict[Process, Job] = {}

        def start(
            self, command: Sequence[str], folder: str, seed: int, merges_output: bool
        ) -> Process:
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            environment = self._environment | {"TURNWIRE_SEED": str(seed)}
            process = _open(command, folder, merges_output, env=environment, creationflags=flags)
            try:
                self._jobs[process] = job = Job()
                job.adopt_and_resume(process.pid)
            except OSError:
                process.kill()
                raise
            return process

        def end(self, process: Process) -> None:
            self._jobs.pop(process).close()
            process.wait()

        def sweep(self, at_once: bool) -> None:
            """Nothing can leave a job object."""

        def close(self) -> None:
            for job in self._jobs.values():
                job.close()

else:
    import os
    import signal

    from ..process import reaper

    _SWEEP_INTERVAL = 1.0

    class Keeper:
        """A process group for each bot, and one mark and one reaper process for all."""

        def __init__(self) -> None:
            self._mark = reaper.new_mark()
            self._environment = launch.environment() | {self._mark: "1"}
            self._reaper: Process | None = None
            self._next_sweep = time.monotonic() + _SWEEP_INTERVAL

        def start(
            self, command: Sequence[str], folder: str, seed: int, merges_output: bool
        ) -> Process:
            self._reaper = self._reaper or subprocess.Popen(
                reaper.command(self._mark),
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            environment = self._environment | {"TURNWIRE_SEED": str(seed)}
            process = _open(command, folder, merges_output, env=environment, start_new_session=True)
            self._tell_reaper(process.pid)
            return process

        def end(self, process: Process) -> None:
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            self._tell_reaper(-process.pid)
            process.wait()

        def sweep(self, at_once: bool) -> None:
            """Between games: end what left its group. Looking costs as much as a short game."""
            if self._reaper and (at_once or time.monotonic() > self._next_sweep):
                reaper.kill_tree(None, self._mark)
                self._next_sweep = time.monotonic() + _SWEEP_INTERVAL

        def close(self) -> None:
            if self._reaper:
                self._reaper.communicate()

        def _tell_reaper(self, group: int) -> None:
            if self._reaper and self._reaper.stdin:
                with contextlib.suppress(OSError):
                    self._reaper.stdin.write(b"%d\n" % group)
