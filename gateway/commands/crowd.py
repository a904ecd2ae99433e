"""What the commands share that listen for any number of clients."""

import argparse
import gc
from collections.abc import Callable

from turnwire.adapters.options import whole_number

from ..log import Say
from ..server.admission import USUAL_CONNECTIONS, Admission, make_room
from .arguments import Parser

# A full search for garbage stops every game. Python's usual first threshold is crossed by the
# objects of a few moves, which need no search; this one only by games that come and go.
_COLLECTOR_THRESHOLDS = (25_000, 1, 2)


def add_max_connections(parser: Parser) -> None:
    parser.add_argument(
        "--max-connections",
        type=whole_number(1, 1_000_000, "number"),
        metavar="N",
        help=f"refuse more clients at once ({USUAL_CONNECTIONS}, or what open files allow)",
    )


def new_admission(
    options: argparse.Namespace,
    files_each: int,
    refusal: Callable[[str], bytes],
    say: Say,
    hesitation: float = 0.0,
) -> Admission:
    """Also prepares this process for so many clients."""
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    return Admission(make_room(options.max_connections, files_each, say), refusal, hesitation)
