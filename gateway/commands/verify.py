"""The `turnwire verify` command."""

from collections.abc import Sequence

from ..files import write_lines
from ..log import Log
from ..review.verification import describe, verify
from . import reviewing, running
from .arguments import Parser


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Check each move, each state and the result of a recorded game with our engine."""
    parser = Parser("turnwire verify", run.__doc__ or "", "%(prog)s FILE [OPTIONS]")
    reviewing.add_file(parser)
    with reviewing.open_timeline(parser.parse_args(arguments), log.say) as (timeline, _):
        tally = verify(timeline)
    gaps = (f"Not checked, {what}: {count}" for what, count in tally.gaps.items())
    write_lines([f"Checked {describe(tally)}. Our engine agrees.", *gaps])
    return 0
