"""What the ZIP's start script runs: the gateway with its flags, and the bot with all the rest.

    launch [--fallback-after SECONDS] BOT --contest-arguments ARGUMENTS...

BOT is `-- COMMAND...` for a line bot. For the Python API it is `--logic_class MODULE:CLASS`, or
`--script FILE` or `--module NAME` for a program that calls its bot's main().
"""

import os
import runpy
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from ..commands import contest, running
from ..commands.arguments import Parser, split_at_dashes
from ..errors import Failure
from ..log import Log
from .parameters import MARK, sort_arguments

if TYPE_CHECKING:
    from ..bot import Bot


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
    _give_main(flags)
    if bot.script:
        sys.path.insert(0, os.path.dirname(os.path.abspath(name)))
        runpy.run_path(name, run_name="__main__")
    else:
        sys.path.insert(0, os.getcwd())
        runpy.run_module(name, run_name="__main__", alter_sys=True)
    raise Failure(
        f"{name} ended without calling its bot's main(), so no game was played; "
        "call that in any case, or pack again with --logic_class FILE:CLASS"
    )


def _give_main(gateway_flags: Sequence[str]) -> None:
    """main() would look for them in sys.argv, which holds the team's parameters."""
    from ..bot import Bot
    from ..bot.program import run_program

    def main(cls: "type[Bot]", flags: Sequence[str] | None = None) -> NoReturn:
        sys.exit(run_program(cls, gateway_flags))

    Bot.main = classmethod(main)  # type: ignore[method-assign, assignment]


if __name__ == "__main__":
    sys.exit(running.run_command("xml_proxy", lambda log: launch(sys.argv[1:], log)))
