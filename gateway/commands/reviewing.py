"""What the commands that read a recording share."""

import argparse
import contextlib
from collections.abc import Iterator

from turnwire.adapters.options import whole_number

from .. import plugins
from ..log import Say
from ..recording.source import open_source
from ..review.timeline import Timeline
from . import common
from .arguments import Parser
from .progress import ReadingBar

connection_number = whole_number(0, 10**9, "connection")
turn_number = whole_number(0, 10**9, "turn")


def add_file(parser: Parser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a recording, a contest's replay file or a traffic log")
    protocols = ", ".join(plugins.names("protocols"))
    add("--protocol", metavar="P", help=f"of a file that does not say: {protocols}")
    common.add_size_limits(parser)


@contextlib.contextmanager
def open_timeline(options: argparse.Namespace, say: Say) -> Iterator[tuple[Timeline, ReadingBar]]:
    with (
        contextlib.closing(ReadingBar(options.file)) as bar,
        open_source(options.file, bar.advance) as source,
    ):
        limits = common.limits_of(options)
        yield (
            Timeline(source, limits, lambda text: say(f"warning: {text}"), options.protocol),
            bar,
        )
