"""The `turnwire serve` command."""

import contextlib
import math
from collections.abc import Sequence

import trio

from .. import plugins
from ..log import Log, Say
from ..net import tcp
from ..net.traffic_log import open_traffic_log
from ..net.xmpp.account import Account
from ..server.admission import Admission, refusal_in
from ..server.server import Server, new_host, open_server
from . import common, listening, remote, running, web_option
from .arguments import Parser, listen_address


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Run our engine as a game server."""
    parser = Parser("turnwire serve", run.__doc__ or "", "%(prog)s GAME [OPTIONS]")
    if named := common.add_game(parser, arguments):
        named.add_host_options(parser)
    xmpp = named.protocol.xmpp if named else None
    if xmpp:
        remote.add_host_options(parser, xmpp)
    add = parser.add_argument
    is_taken = xmpp and any("-p" in flags for flags in xmpp.flags.values())
    add(
        *(["--listen"] if is_taken else ["--listen", "-p"]),
        type=listen_address,
        metavar="[HOST:]PORT",
        help="where clients connect (on loopback, the protocol's usual port or a free one)",
    )
    listening.add_max_connections(parser)
    add("--format", default="native", metavar="F", help=f"{common.format_choices()} (native)")
    common.add_seed(add)
    common.add_position(add)
    common.add_clock(parser)
    common.add_logging(parser)
    common.add_size_limits(parser)
    options = parser.parse_args(arguments)
    game = plugins.game(options.game)
    protocol, host_options = game.protocol, common.host_options(game, options, "", log.say)
    format = common.format_named(options.format, options, protocol)
    host = new_host(game, host_options)
    login = remote.host_login(options, protocol.xmpp)
    address = options.listen or tcp.Address(None, protocol.port)
    purpose = f"for {game.name} players (seed {host_options.seed})"

    async def serve() -> bool:
        async with (
            open_traffic_log(common.traffic_log_encoder(protocol, options), log.say) as traffic_log,
            open_server(host, format, protocol.catalogue, traffic, log.say, traffic_log) as server,
        ):
            if options.no_timeout:
                server.handshake_time = math.inf
            with trio.CancelScope() as pages:
                async with web_option.showing(
                    options, traffic, log.say, host=(game, server, format)
                ):
                    if login:
                        await _serve_over_xmpp(server, *login, purpose, log.say)
                    else:
                        admission = listening.new_admission(
                            options, 1, refusal_in(protocol, format), log.say
                        )
                        await _serve_over_tcp(server, admission, address, purpose, log.say)
                    if server.drain.wanted.is_set():  # the pages must not wait for a visitor
                        pages.cancel()
                        await trio.lowlevel.checkpoint()
        server.check_outcome()
        return True

    header = common.game_header(game, host_options, host_options.move_time)
    with common.open_traffic(options, protocol, log, format, None, **header) as traffic:
        return running.run_until_stopped(serve)


async def _serve_over_tcp(
    server: Server, admission: Admission, address: tcp.Address, purpose: str, say: Say
) -> None:
    async def end_with_the_host() -> None:
        await server.wait_until_stopped()
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery, tcp.listening(address, purpose, say) as listeners:
        nursery.start_soon(end_with_the_host)
        server.start_waiting()
        await admission.admit_all(listeners, server.handle, server.drain, say)
        nursery.cancel_scope.cancel()


async def _serve_over_xmpp(
    server: Server, account: Account, audience: str, purpose: str, say: Say
) -> None:
    from ..net.xmpp.login import connect
    from ..server.xmpp import Hosting  # these need an extra

    with contextlib.closing(await connect(account, say)) as stream:
        say(f"logged in at {account.server} as {account.name}, waiting {purpose}")
        server.start_waiting()
        await Hosting(stream, account, audience, server).run()
