"""The `turnwire` command, which hands over to a `turnwire.commands` entry point."""

import sys
from collections.abc import Sequence

from .. import plugins
from ..errors import Failure, UsageError
from .loading import loading_for_good
from .running import run_command


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    return run_command("turnwire", lambda _: _run(words))


def _run(arguments: Sequence[str]) -> int:
    if not arguments:
        choices = ", ".join(plugins.names("commands"))
        raise UsageError(f"name a command: {choices}. See: turnwire --help")
    if arguments[0] in ("-h", "--help"):
        print("usage: turnwire COMMAND [OPTIONS]\n\nA gateway between game servers and bots.\n")
        for name in plugins.names("commands"):
            print(f"  {name:10} {_summary(name)}")
        print(
            "\nEach command has its own --help. For the Software-Challenge, see xml_proxy --help."
        )
        return 0
    if arguments[0] == "--version":
        from importlib import metadata

        print(f"turnwire {metadata.version('turnwire')}")
        return 0
    with loading_for_good():
        command = plugins.command(arguments[0])
    return command(arguments[1:])


def _summary(name: str) -> str:
    try:
        return (plugins.command(name).__doc__ or "").partition("\n")[0]
    except Failure as failure:
        return f"({failure})"
