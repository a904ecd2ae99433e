"""A process with all that it starts, so that none of them outlives the gateway."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import trio

_PIPE = subprocess.PIPE
_PIPES = {"stdin": _PIPE, "stdout": _PIPE, "stderr": _PIPE}

if sys.platform == "win32":
    from .windows_job import CREATE_SUSPENDED, Job

    class ProcessTree:
        """A job object: Windows ends its members when its last handle closes."""

        def __init__(self) -> None:
            self._job = Job()

        async def start(
            self,
            command: Sequence[str],
            env: Mapping[str, str],
            streams: Mapping[str, Any] = _PIPES,
        ) -> trio.Process:
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            process = await trio.lowlevel.open_process(
                command, env=env, creationflags=flags, **streams
            )
            try:
                self._job.adopt_and_resume(process.pid)
            except OSError:
                process.kill()
                raise
            return process

        def ask_to_stop(self) -> None:
            """Windows has no polite signal; the closed stdin was the request."""

        async def kill(self) -> None:
            self._job.close()

else:
    import signal

    from . import reaper

    class ProcessTree:
        """A process group and a mark in the environment, watched over by a reaper process."""

        def __init__(self) -> None:
            self._mark = reaper.new_mark()
            self._group: int | None = None
            self._reaper: trio.Process | None = None

        async def start(
            self,
            command: Sequence[str],
            env: Mapping[str, str],
            streams: Mapping[str, Any] = _PIPES,
        ) -> trio.Process:
            self._reaper = await trio.lowlevel.open_process(
                reaper.command(self._mark),
                stdin=_PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            process = await trio.lowlevel.open_process(
                command, env={**env, self._mark: "1"}, start_new_session=True, **streams
            )
            self._group = process.pid
            if self._reaper.stdin:
                await self._reaper.stdin.send_all(b"%d\n" % process.pid)
            return process

        def ask_to_stop(self) -> None:
            if self._reaper:
                reaper.signal_tree(self._group, self._mark, signal.SIGTERM)

        async def kill(self) -> None:
            """Acts once only, because the group's number is free for reuse afterwards."""
            watcher, self._reaper = self._reaper, None
            if watcher:
                reaper.kill_tree(self._group, self._mark)
                watcher.kill()
                with trio.CancelScope(shield=True):
                    await watcher.wait()
                    if watcher.stdin:
                        await watcher.stdin.aclose()
