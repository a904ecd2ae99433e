"""The `turnwire list` command."""

from collections.abc import Callable, Sequence

from .. import plugins
from ..errors import Failure
from ..files import write_lines
from ..log import Log
from . import running
from .arguments import Parser


def _game(name: str) -> str:
    game = plugins.game(name)
    engine = f"seats {', '.join(game.seats)}" if game.host else "no engine"
    return f"{game.summary} (protocol {game.protocol.name}; {engine})"


def _protocol(name: str) -> str:
    protocol = plugins.protocol(name)
    return f"native format {protocol.native_format}" + (
        f", port {protocol.port}" if protocol.port else ""
    )


def _format(name: str) -> str:
    only_for = plugins.codec(name).only_for
    return f"only for the protocol {only_for}" if only_for else "for every protocol"


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Show the games, protocols and formats that are installed."""
    Parser("turnwire list", run.__doc__ or "", "%(prog)s").parse_args(arguments)
    sections: list[tuple[str, str, Callable[[str], str]]] = [
        ("Games", "games", _game),
        ("Protocols", "protocols", _protocol),
        ("Formats", "codecs", _format),
    ]
    lines = []
    for title, group, describe in sections:
        lines.append(title)
        for name in plugins.names(group):
            try:
                description = describe(name)
            except Failure as failure:
                description = "broken"
                log.say(f"warning: {failure}")
            lines.append(f"  {name:10} {description}")
        if group == "protocols":
            lines.append(f"  {plugins.ANY:10} any other server, described by flags or a FILE.toml")
    write_lines(lines)
    return 0
