"""The `turnwire serve` command."""

from collections.abc import Sequence

from turnwire.adapters.host import HostOptions

from .. import plugins, tcp
from ..log import Log
from ..server import open_server
from . import common
from .arguments import Parser, listen_address


def run(arguments: Sequence[str]) -> int:
    """Run our engine as a game server, in the game's own protocol."""
    return common.run_command("turnwire", lambda log: _run(arguments, log))


def _run(arguments: Sequence[str], log: Log) -> int:
    parser = Parser("turnwire serve", run.__doc__ or "", "%(prog)s GAME [OPTIONS]")
    common.add_game(parser, arguments)
    parser.add_argument(
        "--listen",
        type=listen_address,
        metavar="[HOST:]PORT",
        help="where clients connect (the protocol's usual port on loopback)",
    )
    common.add_seed(parser.add_argument)
    common.add_common_options(parser)
    options = parser.parse_args(arguments)
    game = plugins.game(options.game)
    protocol, seed = game.protocol, common.seed_of(options)
    host = common.host_of(game, "")(HostOptions(seed, common.move_time_of(options, protocol)))
    wire = common.wire_of("native", options, protocol)
    address = options.listen or tcp.Address(None, protocol.port)

    async def serve() -> None:
        async with (
            tcp.listening(address, f"for {game.name} players (seed {seed})", log.say) as listeners,
            open_server(host, wire, protocol.catalogue, traffic, log.say) as server,
        ):
            await tcp.accept_all(listeners, server.handle, log.say)

    with common.open_traffic(options, protocol, log, game=game.name, seed=seed) as traffic:
        return common.run_until_stopped(serve)
