"""The `turnwire replay` command."""

import argparse
import contextlib
import functools
import math
from collections.abc import Sequence

import trio

from turnwire.adapters import conversation
from turnwire.adapters.options import seconds, whole_number
from turnwire.adapters.wording import counted
from turnwire.codecs import raw

from ..errors import Failure, UsageError
from ..files import write_lines
from ..log import Log
from ..net import tcp
from ..net.url import is_websocket
from ..replay.bot_script import bot_script, first_seat
from ..replay.comparator import MessageComparator, MoveComparator
from ..replay.peers import Peer, Peers, PeerSpec
from ..replay.replayer import Plan, Replayer, ReplayOptions
from ..replay.script import wire_script
from ..review.timeline import Timeline
from . import common, remote, reviewing, running
from .arguments import Parser, listen_address

_TIMEOUT = 10.0
_turn = whole_number(0, 10**9, "turn")
_ONLY_FOR_A_BOT = ("from_turn", "seat", "no_legal_moves")


def _milliseconds(text: str) -> float:
    return 0 if text.strip("0. ") == "" and "0" in text else seconds(text) / 1000


def _parser() -> Parser:
    usage = "%(prog)s FILE [OPTIONS] (--listen ADDR | --connect ADDRESS | -- BOT...)"
    parser = Parser("turnwire replay", run.__doc__ or "", usage)
    reviewing.add_file(parser)
    add = parser.add_argument
    add("--listen", type=listen_address, metavar="[HOST:]PORT", help="stand in for the server")
    remote.add_connect(parser, "stand in for the client of")
    reviewing.add_connections(parser)
    add("--format", metavar="F", help=f"{common.format_choices()} (as recorded)")
    add("--keep-going", action="store_true", help="list every difference")
    add("--secret", action="append", metavar="TEXT", help="to send for a masked password or code")
    common.add_connect_timeout(parser)
    add = parser.add_argument_group("for a bot").add_argument
    add("--leg", choices=("server", "bot"), help="with --listen: bot is for one that connects")
    add("--from-turn", type=_turn, metavar="N", help="go straight to that turn")
    add("--seat", help="whose side to take")
    add("--no-legal-moves", action="store_true", default=None, help="leave out the lists")
    add = parser.add_argument_group("pace").add_argument
    add("--timeout", type=seconds, metavar="SECONDS", help=f"for each message ({_TIMEOUT:g})")
    add("--speed", type=seconds, nargs="?", const=1.0, metavar="FACTOR", help="recorded timing")
    add("--chunk", type=whole_number(1, 2**30, "size"), metavar="N", help="send N bytes at a time")
    add("--delay", type=_milliseconds, metavar="MS", help="wait before each write (1 with --chunk)")
    return parser


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Play a recording to a client, a server or a bot, and report the differences."""
    parser = _parser()
    options = parser.parse_with_bot(arguments)
    if sum(way is not None for way in (options.listen, options.connect, options.bot)) != 1:
        parser.error("choose one of --listen, --connect and a bot's command after --")
    log.secrets = options.secret or ()
    plan = _prepare(options, log)
    return running.run_until_stopped(lambda: _replay(plan, options, log))


def _prepare(options: argparse.Namespace, log: Log) -> Plan:
    say_once = functools.lru_cache(log.say)  # the file may be read twice
    with reviewing.open_timeline(options, say_once) as (timeline, _):
        has_bot = options.listen and (options.leg == "bot" or not timeline.has_server_leg)
        if not (options.bot or has_bot):
            return _for_the_wire(timeline, options, log)
        if timeline.has_clients or options.seat or options.file == "-":
            return _for_a_bot(timeline, options, options.seat)
        if seat := first_seat(timeline):
            log.say(f"the bot takes the side of {seat}; --seat chooses another")
    with reviewing.open_timeline(options, say_once) as (timeline, _):
        return _for_a_bot(timeline, options, seat)


def _for_a_bot(timeline: Timeline, options: argparse.Namespace, seat: str | None) -> Plan:
    recorded = timeline.formats["bot"] if timeline.has_conversation else None
    format = timeline.format_named(options.format or (recorded.name if recorded else "pipe"))
    if format.codec.only_for:
        raise UsageError(f"the format {format.name} cannot express the bot's conversation")
    script = bot_script(timeline, options.conn, seat, options.from_turn, not options.no_legal_moves)
    comparator = MoveComparator(script.games)
    game = next(filter(None, script.games.values()), None)
    lines = timeline.playback.lines or (game.lines if game else conversation.catalogue({}))
    # A line that only one format has, such as a banner, would be noise in the others.
    steps = [
        step
        for step in script.steps
        if step.action != "send"
        or not (step.message and step.message.type == raw.RAW)
        or step.message.data.get("format") == format.name
    ]
    spec = PeerSpec(
        "the bot",
        format,
        timeline.playback.from_bot or conversation.FROM_BOT,
        lines,
        comparator.matters,
    )
    is_verbatim = recorded is not None and recorded.name == format.name
    return Plan(steps, comparator, spec, is_verbatim, script.seeds)


def _for_the_wire(timeline: Timeline, options: argparse.Namespace, log: Log) -> Plan:
    for name in _ONLY_FOR_A_BOT:
        if getattr(options, name) is not None:
            raise UsageError(f"--{name.replace('_', '-')} is for a bot: -- BOT, or --leg bot")
    if not timeline.has_clients:
        raise UsageError(f"{timeline.name} has no client messages; replay it to a bot with --")
    if not timeline.has_server_leg:
        raise UsageError(f"{timeline.name} has only the bot's conversation, not the server's side")
    protocol, recorded = timeline.protocol, timeline.formats["server"]
    format = timeline.format_named(options.format or recorded.name)
    steps = wire_script(timeline, as_server=not options.connect, connections=options.conn)
    if not steps:
        raise Failure(f"{timeline.name} contains no traffic")
    comparator = MessageComparator(
        timeline.playback, protocol.secret_fields, bool(options.connect), options.secret or ()
    )
    name = "the server" if options.connect else "the client"
    catalogue, connector = protocol.catalogue, None
    over_websocket = timeline.header.get("transport") == "websocket"
    if options.connect:
        if format.is_described and over_websocket != is_websocket(options.connect):
            kind = "ws:// or wss://" if over_websocket else "HOST:PORT or tls://"
            raise UsageError(f"{timeline.name} was recorded with an address of the form {kind}")
        connector = remote.connector(options.connect, options, protocol, "Start the server", log)
    over_websocket &= format.name == protocol.native_format
    if options.chunk and (over_websocket or is_websocket(options.connect)):
        raise UsageError("--chunk cannot cut the messages of a WebSocket")
    spec = PeerSpec(
        name, format, catalogue, catalogue, comparator.matters, connector, over_websocket
    )
    # Described messages are written anew, so that their length is right with a live secret too.
    return Plan(
        steps, comparator, spec, format.name == recorded.name and not format.is_described, {}
    )


def _replay_options(options: argparse.Namespace) -> ReplayOptions:
    return ReplayOptions(
        timeout=options.timeout or _TIMEOUT,
        first_arrival=options.timeout or math.inf,
        speed=options.speed,
        chunk=options.chunk,
        delay=0.001 if options.delay is None and options.chunk else options.delay or 0,
        keep_going=options.keep_going,
        peer_must_close=bool(options.connect),
    )


async def _replay(plan: Plan, options: argparse.Namespace, log: Log) -> bool:
    async def open_peer(number: int) -> Peer:
        if plan.spec.server:
            return await peers.connect(functools.partial(plan.spec.server.connect, log.say))
        return await peers.start(options.bot, plan.seeds.get(number))

    async with contextlib.AsyncExitStack() as stack:
        listeners = []
        if options.listen:
            listening = tcp.listening(options.listen, f"for {plan.spec.name}", log.say)
            listeners = await stack.enter_async_context(listening)
        nursery = await stack.enter_async_context(trio.open_nursery())
        peers = Peers(nursery, plan.spec, log.say)
        if options.listen:
            nursery.start_soon(tcp.accept_all, listeners, peers.accept, log.say)
        replayer = Replayer(plan, _replay_options(options), peers, None if listeners else open_peer)
        await replayer.run()
        nursery.cancel_scope.cancel()
    what = "move" if isinstance(plan.comparator, MoveComparator) else "message"
    compared = f"{counted(replayer.compared, what)} of {plan.spec.name}"
    count = replayer.differences
    if not count or options.keep_going:
        write_lines([f"Compared {compared}: {count or 'no'} difference{'s' * (count > 1)}."])
    return not count
