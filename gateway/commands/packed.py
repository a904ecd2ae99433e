"""The program that a ZIP's start script runs. It starts the gateway and the packed bot.

    packed [--fallback-after SECONDS] BOT --contest-arguments ARGUMENTS...

BOT is `-- COMMAND...` for a line bot. For the Python API it is `--logic_class MODULE:CLASS`, or
`--script FILE` or `--module NAME` for a program that calls its bot's main().
"""

import functools
import sys
from collections.abc import Sequence

from ..bot.runner import run_script
from ..log import Log
from ..pack.parameters import MARK, sort_arguments
from ..session.python_class import open_in_child
from . import contest, running
from .arguments import Parser, split_at_dashes
from .caller import Caller


def launch(arguments: Sequence[str], log: Log) -> int:
    mark = arguments.index(MARK)
    packed, command = split_at_dashes(arguments[:mark])
    parser = Parser("start.sh", "", "", add_help=False)
    for flag in ("--logic_class", "--script", "--module"):
        parser.add_argument(flag)
    bot, flags = parser.parse_known_args(packed)
    given, parameters = sort_arguments(arguments[mark + 1 :])
    flags += given
    if command:
        return contest.execute([*flags, "--", *command, *parameters], log)
    name = bot.script or bot.module or bot.logic_class.rpartition(":")[0]
    sys.argv[:] = [name, *parameters]
    if bot.logic_class:
        return contest.execute([*flags, "--logic_class", bot.logic_class], log)
    open_bot = functools.partial(open_in_child, run_script, (name, bool(bot.module)))
    return contest.execute(flags, log, Caller(open_bot=open_bot))


if __name__ == "__main__":
    sys.exit(running.run_command("xml_proxy", lambda log: launch(sys.argv[1:], log)))
