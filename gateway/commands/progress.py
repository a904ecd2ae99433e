"""A progress bar for reading a large file, on stderr if that is a terminal."""

import sys
import time
from typing import TYPE_CHECKING

from ..log import printable

if TYPE_CHECKING:
    from rich.progress import Progress

# In processor time: while a pager keeps us waiting, no bar is drawn over it.
_QUIET_START = 0.5
_REDRAW = 0.1


class ReadingBar:
    def __init__(self, label: str) -> None:
        self._label = printable(label)
        self._is_wanted = bool(sys.stderr and sys.stderr.isatty())
        self._bar: Progress | None = None
        self._due = time.process_time() + _QUIET_START

    def advance(self, done: int, total: int | None) -> None:
        if self._is_wanted and time.process_time() >= self._due:
            self._bar = bar = self._bar or self._start()
            bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)
            self._due = time.process_time() + _REDRAW

    def close(self) -> None:
        """It comes back if the reading goes on."""
        if self._bar:
            self._bar.stop()
        self._bar, self._due = None, time.process_time() + _QUIET_START

    def _start(self) -> "Progress":
        from rich import console, progress

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.DownloadColumn(),
            progress.TimeRemainingColumn(),
            console=console.Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        bar.add_task(self._label)
        bar.start()
        return bar
