"""The `turnwire proxy` command."""

import argparse
import functools
from collections.abc import Awaitable, Callable, Sequence

import trio

from turnwire.adapters.game import GameProtocol

from .. import plugins
from ..errors import Failure, UsageError
from ..formats import Format
from ..log import Log, only_failure
from ..net import tcp
from ..net.transport import Connect, SocketTransport, StdioTransport, Transport
from ..net.url import accept_websocket, is_websocket
from ..process.child import open_child
from ..proxy.relay import Relay
from ..recording.tap import Tap, Traffic
from ..server.admission import Admission, refusal_in, refusal_message
from ..server.drain import SHUTTING_DOWN, Drain, GuessFromTraffic
from . import any_flags, common, listening, remote, running, web_option
from .arguments import Parser, split_at_dashes
from .remote import xmpp_guest

_EXIT_TIMEOUT = 2.0


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Pass every message between clients and a server, each side in its own format."""
    usage = "%(prog)s PROTOCOL --connect ADDRESS [OPTIONS] [-- CLIENT...]"
    parser = Parser("turnwire proxy", run.__doc__ or "", usage)
    add = parser.add_argument
    names = plugins.names("protocols")
    add("protocol", metavar="PROTOCOL", help=f"{', '.join(names)}, any, or a FILE.toml")
    if named := next((word for word in split_at_dashes(arguments)[0] if word in names), None):
        remote.add_guest_options(parser, plugins.protocol(named))
    remote.add_connect(parser, "the server")
    add("--name", help="what {name} in the address stands for (Bot)")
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
    any_flags.add_flags(parser)
    common.add_logging(parser)
    common.add_size_limits(parser)
    options = parser.parse_with_bot(arguments)
    address = remote.guest_address(options) or options.connect
    if address is None:
        parser.error("the following arguments are required: --connect")
    common.check_attachment(options, log)
    protocol, client_format, server_format = _protocol_and_formats(options)
    connect: Connect
    guest = None
    if protocol.xmpp and options.jid:
        if server_format.name != protocol.native_format:
            raise UsageError("over XMPP, the server's format is always native")
        guest = xmpp_guest(address, options, protocol.xmpp)
        connect = functools.partial(guest.connect, log.say)
    else:
        connector = remote.connector(address, options, protocol, "Start the server", log)
        connect = functools.partial(connector.connect, log.say)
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
                await _relay_many(relay, admission, options, traffic, log)
        return True

    with common.open_traffic(options, protocol, log, server_format, bot_format) as traffic:
        status = running.run_until_stopped(relay_all)
    return status or int(guest is not None and guest.has_failed)


def _protocol_and_formats(options: argparse.Namespace) -> tuple[GameProtocol, Format, Format]:
    """The client's format comes before the server's."""
    client, server = options.format, options.server_format
    table = any_flags.table(options, options.protocol)
    if options.protocol == plugins.ANY and server in any_flags.SYNTAXES:
        client = "native" if client == server and not table else client  # a tap, as ever
        table, server = table | {"format": server}, "native"

    def load(over_websocket: bool) -> GameProtocol:
        if options.protocol == plugins.ANY:
            return plugins.any_protocol(table, over_websocket)
        return plugins.protocol(options.protocol, over_websocket)

    protocol = load(is_websocket(options.connect))
    # Only a client that connects can open a WebSocket. Others get each message with a delimiter.
    is_like_server = not is_websocket(options.connect) or _listens_for_websockets(options)
    return (
        protocol,
        common.format_named(client, options, protocol if is_like_server else load(False)),
        common.format_named(server, options, protocol),
    )


def _listens_for_websockets(options: argparse.Namespace) -> bool:
    is_native = options.format == "native" and is_websocket(options.connect)
    return is_native and not (options.stdio or options.bot)


async def _relay_many(
    relay: Relay, admission: Admission, options: argparse.Namespace, traffic: Traffic, log: Log
) -> None:
    async def relay_one_of_many(client: SocketTransport) -> None:
        def say(text: str) -> None:
            log.say(f"[{tap.number}] {text}")

        tap = traffic.new_tap(bot_leg=True)
        try:
            with trio.CancelScope() as stay, drain.watching(GuessFromTraffic(client), stay.cancel):
                near: Transport = client
                if over_websocket:
                    near = await accept_websocket(client, relay.client_format.limits, say)
                await relay.run(near, tap, say, trio.Event())
            if stay.cancelled_caught:
                say(f"closed both sides: {SHUTTING_DOWN}, and they seem to be in no game")
        except (Failure, ExceptionGroup) as error:
            say(f"error: {only_failure(error)}")

    drain, over_websocket = Drain(log.say), _listens_for_websockets(options)
    purpose = "for WebSocket clients" if over_websocket else "for clients"
    async with tcp.listening(options.listen or common.USUAL_ADDRESS, purpose, log.say) as listeners:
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
