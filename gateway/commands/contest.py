"""The `xml_proxy` command, which has the flags of the Ruby proxy of 2011."""

from collections.abc import Sequence
from importlib import metadata

from turnwire.adapters.game import GameProtocol

from .. import plugins
from ..errors import UsageError
from ..files import write_lines
from ..log import Log
from ..net.tcp import Address
from ..session.seating import Local, Remote
from . import common, seat_command
from .arguments import Parser, server_port
from .caller import SHELL, Caller
from .remote import remote_server

_PURPOSE = (
    "Seats a bot in one Software-Challenge game: XML to the server, simple lines to the bot. "
    "The bot connects over TCP, uses --stdio, or is started by the command after --."
)


def new_parser(protocol: GameProtocol, program: str) -> Parser:
    parser = Parser(program, _PURPOSE, "%(prog)s [OPTIONS] [-- BOT...]", add_help=False)
    add = parser.add_argument
    add("--help", action="help", help="show this help")
    add("-i", "--info", action="store_true", help="say what this program is")
    add("-h", "--host", help="the server's host (localhost)")
    add("-p", "--port", type=server_port, help=f"the server's port ({protocol.port})")
    protocol.add_seat_options(parser)
    common.add_listen(parser, "where the bot connects", "-pp", "--pp", "--proxy_port")
    add("--engine", metavar="GAME", help="play against our own engine instead of a server")
    add("--game", help=f"whose lines the bot gets; {protocol.name} always gives the generic ones")
    seat_command.add_seating_options(parser)
    return parser


def execute(arguments: Sequence[str], log: Log, caller: Caller = SHELL) -> int:
    protocol = plugins.protocol("socha")
    options = new_parser(protocol, caller.program or "xml_proxy").parse_with_bot(arguments)
    if options.info:
        write_lines([f"xml_proxy, part of turnwire {metadata.version('turnwire')}.", _PURPOSE])
        return 0
    engine, game = (plugins.game(name) if name else None for name in (options.engine, options.game))
    for named in filter(None, (engine, game)):
        if named.protocol is not protocol:
            raise UsageError(f"{named.name} is not a Software-Challenge game; use: turnwire play")
    server: Local | Remote
    if engine:
        server = seat_command.local_server(engine, options, "", log.say)
        if options.host or options.port or options.reservation:
            log.say("warning: --engine plays here, so host, port and reservation are not used")
    else:
        address = Address(options.host or "localhost", options.port or protocol.port)
        advice = "Start the server, or play without one: --engine GAME (turnwire list shows them)"
        server = remote_server(address, options, protocol, advice)
    return seat_command.seat_bots(
        options, log, protocol, game or engine, server, many=False, caller=caller
    )
