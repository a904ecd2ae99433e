"""The `turnwire play` command."""

import argparse
import socket
from collections.abc import Sequence
from dataclasses import replace

from turnwire.adapters.game import Game

from .. import plugins
from ..errors import UsageError
from ..log import Log
from ..net.tcp import Address
from ..net.url import Url, is_websocket
from ..session.seating import Local, Remote
from . import common, listening, remote, running, seat_command
from .arguments import Parser, server_port
from .caller import SHELL, Caller
from .remote import remote_server


def run(arguments: Sequence[str]) -> int:
    """Seat a bot or yourself in a game, on a server or against our own engine."""
    return running.run_command("turnwire", lambda log: execute(arguments, log))


def execute(arguments: Sequence[str], log: Log, caller: Caller = SHELL) -> int:
    usage = "%(prog)s GAME [OPTIONS] [-- BOT...]"
    parser = Parser(caller.program or "turnwire play", run.__doc__ or "", usage, add_help=False)
    add = parser.add_argument
    add("--help", action="help", help="show this help, with the options of GAME")
    if named := common.add_game(parser, arguments):
        named.protocol.add_seat_options(parser)
        named.add_host_options(parser)
        remote.add_guest_options(parser, named.protocol)
    remote.add_connect(parser, "the server (our own engine)")
    add("-h", "--host", help="the server's host")
    add("-p", "--port", type=server_port, help="the server's port")
    for version, family in ((4, socket.AF_INET), (6, socket.AF_INET6)):
        add(
            f"-{version}",
            dest="family",
            action="store_const",
            const=family,
            help=f"IPv{version} only",
        )
    common.add_listen(parser, "where any number of bots connect")
    listening.add_max_connections(parser)
    add("--human", action="store_true", help="play yourself, here or with --web")
    add("-a", "--auto", action="store_true", help="let the built-in player play")
    seat_command.add_seating_options(parser)
    # -h names the host, as the games' own clients have it; with nothing after it, it is help.
    wants_help = list(arguments[-1:]) == ["-h"] and "--" not in arguments
    options = parser.parse_with_bot(["--help"] if wants_help else arguments)
    game = plugins.game(options.game, is_websocket(options.connect))
    if game.protocol.described and (options.human or options.auto):
        raise UsageError("a description has no board and no player; to type its lines, use --stdio")
    server: Local | Remote
    if address := remote.guest_address(options) or _address(game, options):
        advice = "Start the server" + (", or name none to use our engine" if game.host else "")
        server = remote_server(address, options, game.protocol, advice, log)
    elif options.ca_file:
        raise UsageError(
            "--ca-file is for another server; name it with --connect, or --jid for XMPP"
        )
    else:
        # A person should not lose on time against our own engine, unless they ask for a clock.
        options.no_timeout |= options.human and not options.move_time
        if game.seats_with:
            game = replace(game, seats=game.seats_with(vars(options)))
        server = seat_command.local_server(
            game, options, "; name a server with --connect HOST:PORT", log.say
        )
    return seat_command.seat_bots(
        options, log, game.protocol, game, server, many=True, caller=caller
    )


def _address(game: Game, options: argparse.Namespace) -> Address | Url | None:
    named: Address | Url | None = options.connect
    if not (options.host or options.port):
        return named
    if named:
        raise UsageError("name the server either with --connect or with -h and -p")
    if not (options.port or game.protocol.port):
        raise UsageError(f"{game.name} has no usual port; name one with -p")
    return Address(options.host or "localhost", options.port or game.protocol.port)
