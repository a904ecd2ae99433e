"""The `turnwire proxy` command."""

import argparse
import functools
from collections.abc import Awaitable, Callable, Sequence

import trio

from .. import plugins
from ..errors import Failure, UsageError
from ..log import Log, only_failure
from ..net import tcp
from ..net.transport import Connect, SocketTransport, StdioTransport, Transport
from ..process.child import open_child
from ..proxy.relay import Relay
from ..recording.tap import Tap, Traffic
from ..server.admission import Admission, refusal_in, refusal_message
from ..server.drain import SHUTTING_DOWN, Drain, GuessFromTraffic
from . import common, listening, remote, running, web_option
from .arguments import Parser, server_address, split_at_dashes
from .remote import xmpp_guest

_EXIT_TIMEOUT = 2.0


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Pass every message between clients and a server, each side in its own format."""
    usage = "%(prog)s PROTOCOL --connect HOST:PORT [OPTIONS] [-- CLIENT...]"
    parser = Parser("turnwire proxy", run.__doc__ or "", usage)
    add = parser.add_argument
    names = plugins.names("protocols")
    add("protocol", metavar="PROTOCOL", help=f"one of: {', '.join(names)}")
    if named := next((word for word in split_at_dashes(arguments)[0] if word in names), None):
        remote.add_guest_options(parser, plugins.protocol(named))
    add("--connect", type=server_address, metavar="HOST:PORT", help="the server")
    common.add_connect_timeout(parser)
    add(
        "--format",
        default="pipe",
        metavar="F",
        help=f"the client's: {common.format_choices()} (pipe)",
    )
    add("--server-format", default="native", metavar="F", help="the server's (native)")
    common.add_listen(parser, "where any number of clients connect")
    listening.add_max_connections(parser)
    add("--stdio", action="store_true", help="speak on this program's stdin and stdout")
    common.add_logging(parser)
    common.add_size_limits(parser)
    options = parser.parse_with_bot(arguments)
    address = remote.guest_address(options) or options.connect
    if address is None:
        parser.error("the following arguments are required: --connect")
    common.check_attachment(options, log)
    protocol = plugins.protocol(options.protocol)
    client_format, server_format = (
        common.format_named(name, options, protocol)
        for name in (options.format, options.server_format)
    )
    connect: Connect = functools.partial(
        tcp.connect, address, options.connect_timeout, log.say, "Start the server"
    )
    guest = None
    if protocol.xmpp and options.jid:
        if server_format.name != protocol.native_format:
            raise UsageError("over XMPP, the server's format is always native")
        guest = xmpp_guest(address, options, protocol.xmpp)
        connect = functools.partial(guest.connect, log.say)
    refusal = refusal_message(protocol, client_format)
    relay = Relay(protocol.catalogue, client_format, server_format, connect, refusal)
    bot_format = None if relay.is_tap else client_format

    async def relay_all() -> bool:
        is_one = bool(options.stdio or options.bot)
        async with web_option.showing(options, traffic, log.say, may_stay=is_one):
            if is_one:
                await _relay_one(relay, options, traffic, log)
            else:
                admission = listening.new_admission(
                    options, 2, refusal_in(protocol, client_format), log.say
                )
                await _relay_many(
                    relay, admission, options.listen or common.USUAL_ADDRESS, traffic, log
                )
        return True

    with common.open_traffic(options, protocol, log, server_format, bot_format) as traffic:
        status = running.run_until_stopped(relay_all)
    return status or int(guest is not None and guest.has_failed)


async def _relay_many(
    relay: Relay, admission: Admission, address: tcp.Address, traffic: Traffic, log: Log
) -> None:
    async def relay_one_of_many(client: SocketTransport) -> None:
        def say(text: str) -> None:
            log.say(f"[{tap.number}] {text}")

        tap = traffic.new_tap(bot_leg=True)
        try:
            with trio.CancelScope() as stay, drain.watching(GuessFromTraffic(client), stay.cancel):
                await relay.run(client, tap, say, trio.Event())
            if stay.cancelled_caught:
                say(f"closed both sides: {SHUTTING_DOWN}, and they seem to be in no game")
        except (Failure, ExceptionGroup) as error:
            say(f"error: {only_failure(error)}")

    drain = Drain(log.say)
    async with tcp.listening(address, "for clients", log.say) as listeners:
        await admission.admit_all(listeners, relay_one_of_many, drain, log.say)


async def _relay_one(relay: Relay, options: argparse.Namespace, traffic: Traffic, log: Log) -> None:
    async def relay_until(
        client: Transport, tap: Tap, *endings: Callable[[], Awaitable[object]]
    ) -> None:
        """These clients cannot be told of a half-close, or may never act on it."""

        async def end_after(ending: Callable[[], Awaitable[object]]) -> None:
            await ending()
            nursery.cancel_scope.cancel()

        async with trio.open_nursery() as nursery:
            for ending in (*endings, lambda: relay.run(client, tap, log.say, server_done)):
                nursery.start_soon(end_after, ending)

    server_done = trio.Event()
    if options.stdio:
        await relay_until(StdioTransport(), traffic.new_tap(bot_leg=True), server_done.wait)
    else:
        tap = traffic.new_tap(bot_leg=True)
        async with open_child(options.bot, tap, log.say, "the client") as child:

            async def child_is_gone() -> None:
                await child.wait()
                await trio.sleep(_EXIT_TIMEOUT)

            async def child_is_late() -> None:
                await server_done.wait()
                await trio.sleep(child.longest_stall)

            await relay_until(child.transport, tap, child_is_gone, child_is_late)
            with trio.move_on_after(_EXIT_TIMEOUT):
                await child.wait()
            if child.exit_status:
                raise Failure(await child.describe_departure())
