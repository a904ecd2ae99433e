"""What the ZIP's start script runs: `xml_proxy`, with arguments it does not know sent to the bot.

The contest mixes its own flags with the parameters that a team has entered for its bot.
"""

import sys
from collections.abc import Sequence

from .. import plugins
from ..commands import contest, running
from ..commands.arguments import split_at_dashes


class _Word(str):
    """An object of its own, so that the 3 of `-p 3` differs from the 3 of `--depth 3`."""


def sort_arguments(arguments: Sequence[str]) -> list[str]:
    mixed, bot = split_at_dashes(arguments)
    words = list(map(_Word, mixed))
    _, unknown = contest.new_parser(plugins.protocol("socha"), "xml_proxy").parse_known_args(words)
    known = [word for word in words if not any(word is other for other in unknown)]
    return [*known, "--", *(bot or []), *unknown]


if __name__ == "__main__":
    sys.exit(
        running.run_command(
            "xml_proxy", lambda log: contest.execute(sort_arguments(sys.argv[1:]), log)
        )
    )
