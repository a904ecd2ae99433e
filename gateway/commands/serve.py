"""The `turnwire serve` command."""

from collections.abc import Sequence

import trio

from .. import plugins, tcp
from ..journal import open_journal
from ..log import Log
from ..server import new_host, open_server
from . import common, running
from .arguments import Parser, listen_address


def run(arguments: Sequence[str]) -> int:
    """Run our engine as a game server."""
    return running.run_command("turnwire", lambda log: _run(arguments, log))


def _run(arguments: Sequence[str], log: Log) -> int:
    parser = Parser("turnwire serve", run.__doc__ or "", "%(prog)s GAME [OPTIONS]")
    if named := common.add_game(parser, arguments):
        named.add_host_options(parser)
    add = parser.add_argument
    add(
        *("--listen", "-p"),
        type=listen_address,
        metavar="[HOST:]PORT",
        help="where clients connect (on loopback, the protocol's usual port or a free one)",
    )
    add("--format", default="native", metavar="F", help=f"{common.format_choices()} (native)")
    common.add_seed(add)
    common.add_clock(parser)
    common.add_logging(parser)
    common.add_size_limits(parser)
    options = parser.parse_args(arguments)
    game = plugins.game(options.game)
    protocol, host_options = game.protocol, common.host_options(game, options, "")
    wire = common.wire_of(options.format, options, protocol)
    host = new_host(game, host_options)
    address = options.listen or tcp.Address(None, protocol.port)
    purpose = f"for {game.name} players (seed {host_options.seed})"

    async def serve() -> bool:
        async with (
            open_journal(common.journal_encoder(protocol, options), log.say) as journal,
            tcp.listening(address, purpose, log.say) as listeners,
            open_server(host, wire, protocol.catalogue, traffic, log.say, journal) as server,
            trio.open_nursery() as accepting,
        ):
            accepting.start_soon(tcp.accept_all, listeners, server.handle, log.say)
            await server.wait_until_stopped()
            accepting.cancel_scope.cancel()
        return True

    header = common.game_header(game, host_options, host_options.move_time)
    with common.open_traffic(options, protocol, log, wire, None, **header) as traffic:
        return running.run_until_stopped(serve)
