"""The `turnwire` command, which hands over to a `turnwire.commands` entry point."""

from collections.abc import Sequence
from importlib import metadata

from .. import plugins
from ..errors import Failure, UsageError
from ..files import write_lines

_PURPOSE = "A gateway between game servers and bots."
_MORE_HELP = "Each command has its own --help. For the Software-Challenge, see xml_proxy --help."


def run(arguments: Sequence[str]) -> int:
    if not arguments:
        choices = ", ".join(plugins.names("commands"))
        raise UsageError(f"name a command: {choices}. See: turnwire --help")
    if arguments[0] in ("-h", "--help"):
        usage = ["usage: turnwire COMMAND [OPTIONS]", "", _PURPOSE, ""]
        commands = [f"  {name:10} {_summary(name)}" for name in plugins.names("commands")]
        write_lines([*usage, *commands, "", _MORE_HELP])
        return 0
    if arguments[0] == "--version":
        write_lines([f"turnwire {metadata.version('turnwire')}"])
        return 0
    return plugins.command(arguments[0])(arguments[1:])


def _summary(name: str) -> str:
    try:
        return (plugins.command(name).__doc__ or "").partition("\n")[0]
    except Failure as failure:
        return f"({failure})"
