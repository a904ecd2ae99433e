"""The `turnwire play` command."""

from collections.abc import Sequence

from .. import plugins
from ..log import Log
from ..seating import Local, Remote
from . import common, seat_command
from .arguments import Parser, listen_address, server_address


def run(arguments: Sequence[str]) -> int:
    """Seat a bot in a game, on a server or against our own engine."""
    return common.run_command("turnwire", lambda log: _run(arguments, log))


def _run(arguments: Sequence[str], log: Log) -> int:
    parser = Parser("turnwire play", run.__doc__ or "", "%(prog)s GAME [OPTIONS] [-- BOT...]")
    if named := common.add_game(parser, arguments):
        named.protocol.add_seat_options(parser)
    add = parser.add_argument
    add("--connect", type=server_address, metavar="HOST:PORT", help="the server (our own engine)")
    add(
        "--listen",
        type=listen_address,
        metavar="[HOST:]PORT",
        help=f"where any number of bots connect ({seat_command.DEFAULT_ADDRESS})",
    )
    seat_command.add_seating_options(parser)
    options = parser.parse_with_bot(arguments)
    game = plugins.game(options.game)
    server: Local | Remote
    if options.connect:
        advice = "Start the server" + (
            ", or leave out --connect for our engine" if game.host else ""
        )
        server = seat_command.remote_server(options.connect, options, advice)
    else:
        server = seat_command.local_table(game, options, "; name a server with --connect HOST:PORT")
    return seat_command.seat_bots(options, log, game.protocol, game, server, many=True)
