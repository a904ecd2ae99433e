"""The `turnwire replay` command."""

import argparse
import contextlib
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import trio

from turnwire.adapters import conversation
from turnwire.adapters.options import seconds, whole_number
from turnwire.adapters.wording import counted
from turnwire.codecs import Message, raw

from ..errors import Failure, UsageError
from ..files import write_lines
from ..log import Log
from ..net import tcp
from ..replay.bot_script import bot_script, first_seat
from ..replay.comparator import Comparator, MessageComparator, MoveComparator
from ..replay.peers import Language, Peer, Peers
from ..replay.replayer import Pace, Replayer, ReplayOptions
from ..replay.script import Step, wire_script
from ..review import printout
from ..review.timeline import Timeline
from . import common, reviewing, running
from .arguments import Parser, listen_address, server_address

_TIMEOUT = 10.0
_ONLY_FOR_A_BOT = ("from_turn", "seat", "no_legal_moves")


def run(arguments: Sequence[str]) -> int:
    """Play a recording to a client, a server or a bot, and report where it does otherwise."""
    return running.run_command("turnwire", lambda log: _run(arguments, log))


def _milliseconds(text: str) -> float:
    return 0 if text.strip("0. ") == "" and "0" in text else seconds(text) / 1000


def _parser() -> Parser:
    usage = "%(prog)s FILE [OPTIONS] (--listen ADDR | --connect HOST:PORT | -- BOT...)"
    parser = Parser("turnwire replay", run.__doc__ or "", usage)
    reviewing.add_file(parser)
    add = parser.add_argument
    add("--listen", type=listen_address, metavar="[HOST:]PORT", help="stand in for the server")
    add("--connect", type=server_address, metavar="HOST:PORT", help="stand in for the client")
    add("--conn", type=reviewing.connection_number, action="append", metavar="N", help="only it")
    add("--format", metavar="F", help=f"{common.format_choices()} (as recorded)")
    add("--keep-going", action="store_true", help="list every difference")
    add("--secret", action="append", metavar="TEXT", help="to send for a masked password or code")
    common.add_connect_timeout(parser)
    add = parser.add_argument_group("for a bot").add_argument
    add("--leg", choices=("server", "bot"), help="with --listen: bot is for one that connects")
    add("--from-turn", type=reviewing.turn_number, metavar="N", help="go straight to that turn")
    add("--seat", help="whose side to take")
    add("--no-legal-moves", action="store_true", default=None, help="leave out the lists")
    add = parser.add_argument_group("pace").add_argument
    add("--timeout", type=seconds, metavar="SECONDS", help=f"for each message ({_TIMEOUT:g})")
    add("--speed", type=seconds, nargs="?", const=1.0, metavar="FACTOR", help="recorded timing")
    add("--chunk", type=whole_number(1, 2**30, "size"), metavar="N", help="send N bytes at a time")
    add("--delay", type=_milliseconds, metavar="MS", help="wait before each write (1 with --chunk)")
    return parser


@dataclass(frozen=True)
class _Play:
    steps: Sequence[Step]
    comparator: Comparator
    language: Language
    is_verbatim: bool
    name: str
    spell: Callable[[Message], str]
    seeds: Mapping[int, int]


def _run(arguments: Sequence[str], log: Log) -> int:
    parser = _parser()
    options = parser.parse_with_bot(arguments)
    if sum(way is not None for way in (options.listen, options.connect, options.bot)) != 1:
        parser.error("choose one of --listen, --connect and a bot's command after --")
    log.secrets = options.secret or ()
    play = _prepare(options, log)
    delay = 0.001 if options.delay is None and options.chunk else options.delay or 0
    pace = Pace(
        options.timeout or _TIMEOUT,
        options.timeout or math.inf,
        options.speed,
        options.chunk,
        delay,
        options.keep_going,
    )
    return running.run_until_stopped(lambda: _perform(play, pace, options, log))


def _prepare(options: argparse.Namespace, log: Log) -> _Play:
    say_once = functools.lru_cache(log.say)  # the file may be read twice
    with reviewing.open_timeline(options, say_once) as (timeline, _):
        has_bot = options.listen and (options.leg == "bot" or not timeline.has_server_leg)
        if not (options.bot or has_bot):
            return _for_the_wire(timeline, options)
        if timeline.has_clients or options.seat or options.file == "-":
            return _for_a_bot(timeline, options, options.seat)
        if seat := first_seat(timeline):
            log.say(f"the bot takes the side of {seat}; --seat chooses another")
    with reviewing.open_timeline(options, say_once) as (timeline, _):
        return _for_a_bot(timeline, options, seat)


def _for_a_bot(timeline: Timeline, options: argparse.Namespace, seat: str | None) -> _Play:
    recorded = timeline.wires["bot"] if timeline.has_conversation else None
    wire = timeline.wire(options.format or (recorded.name if recorded else "pipe"))
    if wire.codec.only_for:
        raise UsageError(f"the format {wire.name} cannot express the bot's conversation")
    script = bot_script(timeline, options.conn, seat, options.from_turn, not options.no_legal_moves)
    comparator = MoveComparator(script.games.get)
    game = next(filter(None, script.games.values()), None)
    lines = game.lines if game else conversation.catalogue({})
    # A line that only one format has, such as a banner, would be noise in the others.
    steps = [
        step
        for step in script.steps
        if step.action != "send"
        or not (step.message and step.message.type == raw.RAW)
        or step.message.data.get("format") == wire.name
    ]
    language = Language(wire, conversation.FROM_BOT, lines, comparator.matters)
    spell = functools.partial(printout.quote, wire=wire, catalogue=conversation.FROM_BOT)
    is_verbatim = recorded is not None and recorded.name == wire.name
    return _Play(steps, comparator, language, is_verbatim, "the bot", spell, script.seeds)


def _for_the_wire(timeline: Timeline, options: argparse.Namespace) -> _Play:
    for name in _ONLY_FOR_A_BOT:
        if getattr(options, name) is not None:
            raise UsageError(f"--{name.replace('_', '-')} is for a bot: -- BOT, or --leg bot")
    if not timeline.has_clients:
        raise UsageError(f"{timeline.name} holds no client's messages; give it to a bot with --")
    if not timeline.has_server_leg:
        raise UsageError(f"{timeline.name} holds only what a bot was told, and no server")
    protocol, recorded = timeline.protocol, timeline.wires["server"]
    wire = timeline.wire(options.format or recorded.name)
    steps = wire_script(timeline, as_server=not options.connect, connections=options.conn)
    if not steps:
        raise Failure(f"{timeline.name} holds no traffic")
    comparator = MessageComparator(
        timeline.playback, protocol.secret_fields, bool(options.connect), options.secret or ()
    )
    language = Language(wire, protocol.catalogue, protocol.catalogue, comparator.matters)
    spell = functools.partial(printout.quote, wire=wire, catalogue=protocol.catalogue)
    name = "the server" if options.connect else "the client"
    return _Play(steps, comparator, language, wire.name == recorded.name, name, spell, {})


async def _perform(play: _Play, pace: Pace, options: argparse.Namespace, log: Log) -> bool:
    async def open_peer(number: int) -> Peer:
        if options.bot:
            return await peers.start(options.bot, play.seeds.get(number))
        patience, advice = options.connect_timeout, "Start the server"
        return await peers.connect(lambda: tcp.connect(options.connect, patience, log.say, advice))

    async with contextlib.AsyncExitStack() as stack:
        listeners = []
        if options.listen:
            purpose = f"for {play.name}"
            listeners = await stack.enter_async_context(
                tcp.listening(options.listen, purpose, log.say)
            )
        nursery = await stack.enter_async_context(trio.open_nursery())
        peers = Peers(nursery, play.language, play.name, log.say)
        if options.listen:
            nursery.start_soon(tcp.accept_all, listeners, peers.welcome, log.say)
        setup = ReplayOptions(
            peers,
            play.comparator,
            None if options.listen else open_peer,
            play.is_verbatim,
            bool(options.connect),
            play.spell,
            lambda line: write_lines([line]),
        )
        replayer = Replayer(play.steps, setup, pace)
        await replayer.run()
        nursery.cancel_scope.cancel()
    what = "move" if isinstance(play.comparator, MoveComparator) else "message"
    compared = f"{counted(replayer.compared, what)} of {play.name}"
    count = replayer.differences
    if not count or pace.keep_going:
        write_lines([f"Compared {compared}: {count or 'no'} difference{'s' * (count > 1)}."])
    return not count
