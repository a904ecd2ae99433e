"""What the commands that read a file share: options, opening it, and a progress bar."""

import argparse
import contextlib
import sys
import time
from collections.abc import Iterator

from rich import console, progress

from turnwire.adapters.options import whole_number

from .. import plugins
from ..log import Say, printable
from ..recording.source import Source, open_source
from ..review.timeline import Timeline
from . import common
from .arguments import Parser

# In CPU time, so that no bar is drawn over a pager that keeps us waiting.
_QUIET_START = 0.5
_REDRAW = 0.1
_FILE_KINDS = "a recording, a contest's replay file or a traffic log"


class ReadingBar:
    """A progress bar for reading a large file, shown on stderr if that is a terminal."""

    def __init__(self, label: str) -> None:
        self._is_wanted = bool(sys.stderr and sys.stderr.isatty())
        self._due = time.process_time() + _QUIET_START
        self._bar = progress.Progress(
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
        self._task = self._bar.add_task(printable(label), total=None)

    def advance(self, done: int, total: int | None) -> None:
        if self._is_wanted and time.process_time() >= self._due:
            self._bar.start()
            self._bar.update(self._task, completed=done, total=total, refresh=True)
            self._due = time.process_time() + _REDRAW

    def close(self) -> None:
        """Removes the bar. It reappears if reading continues."""
        self._bar.live.stop()
        self._due = time.process_time() + _QUIET_START


def add_file(parser: Parser, help: str = _FILE_KINDS, nargs: str | None = None) -> None:
    parser.add_argument("file", nargs=nargs, metavar="FILE", help=help)
    protocols = ", ".join(plugins.names("protocols"))
    parser.add_argument(
        "--protocol",
        metavar="P",
        help=f"if the file does not say: {protocols}, any, a FILE.toml or a FILE.py",
    )
    common.add_size_limits(parser)


def add_connections(parser: Parser) -> None:
    number = whole_number(0, 10**9, "connection")
    parser.add_argument(
        "--conn", type=number, action="append", metavar="N", help="only this connection"
    )


@contextlib.contextmanager
def open_input(path: str) -> Iterator[tuple[Source, ReadingBar]]:
    with contextlib.closing(ReadingBar(path)) as bar, open_source(path, bar.advance) as source:
        yield source, bar


@contextlib.contextmanager
def open_timeline(options: argparse.Namespace, say: Say) -> Iterator[tuple[Timeline, ReadingBar]]:
    limits = common.limits_of(options)
    with open_input(options.file) as (source, bar):
        yield Timeline(source, limits, lambda text: say(f"warning: {text}"), options.protocol), bar
