"""The `turnwire list` command."""

from collections.abc import Callable, Sequence

from turnwire.adapters.game import SetupError
from turnwire.adapters.wording import counted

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


def _family(prefix: str, log: Log) -> str:
    try:
        family = plugins.family(prefix)
        games = counted(len(family.games()), "game")
    except SetupError as error:
        return f"games {family.summary}; {error}"
    except Failure as failure:
        log.say(f"warning: {failure}")
        return "broken"
    return f"{games} {family.summary}; see: turnwire list {prefix}"


def _members(prefix: str) -> list[str]:
    try:
        games = plugins.family(prefix).games()
    except SetupError as error:
        raise Failure(f"cannot list {prefix}: {error}") from None
    width = max(map(len, games), default=0)
    return [f"{prefix}:{name:{width}}  {title}" for name, title in games.items()]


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
    parser = Parser("turnwire list", run.__doc__ or "", "%(prog)s [FAMILY]")
    prefixes = plugins.names("game_families")
    purpose = f"list the games of one family instead: {', '.join(prefixes)}"
    parser.add_argument("family", nargs="?", metavar="FAMILY", help=purpose)
    if prefix := parser.parse_args(arguments).family:
        write_lines(_members(prefix.removesuffix(":")))
        return 0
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
        if group == "games":
            lines += (f"  {prefix}:NAME  {_family(prefix, log)}" for prefix in prefixes)
        if group == "protocols":
            lines.append(f"  {plugins.ANY:10} any other server, described by flags or a FILE.toml")
    write_lines(lines)
    return 0
