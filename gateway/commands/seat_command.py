"""What `xml_proxy` and `turnwire play` share: seating bots as the options say."""

import argparse
import contextlib
import functools
from collections.abc import Callable
from dataclasses import replace
from random import Random

from turnwire.adapters.game import Game, GameProtocol
from turnwire.adapters.options import seconds

from ..errors import UsageError
from ..log import Log, Say
from ..match.entrants import read_command
from ..net import tcp
from ..net.traffic_log import open_traffic_log
from ..process.child import open_child
from ..process.launch import split_command
from ..recording.tap import Traffic
from ..server.server import new_host
from ..session.builtin import BuiltinBot
from ..session.endpoints import BotEndpoint, SocketBot, StdioBot
from ..session.python_class import open_logic_class
from ..session.seating import Local, Remote, Seating
from ..session.terminal import Person
from . import common, web_option
from .arguments import Parser
from .caller import SHELL, Caller, OpenBot
from .listening import seat_many


def add_seating_options(parser: Parser) -> None:
    parser.set_defaults(human=False, auto=False, family=None)
    common.add_connect_timeout(parser)
    add = parser.add_argument_group("the bot").add_argument
    add("--stdio", action="store_true", help="speak on this program's stdin and stdout")
    add(
        "--logic_class",
        "--logic-class",
        metavar="MODULE:CLASS",
        help="play with this subclass of turnwire.gateway.bot.Bot",
    )
    add("--format", default="pipe", metavar="F", help="pipe (the default), json or xml")
    add("--no-legal-moves", action="store_true", help="leave out the lists of legal moves")
    add(
        "--fallback-after",
        type=seconds,
        metavar="SECONDS",
        help="play a legal move for a bot that takes longer, or has crashed (never)",
    )
    add = parser.add_argument_group("with our engine").add_argument
    common.add_seed(add)
    common.add_position(add)
    add("--seat", help="the bot's seat (the first)")
    add("--opponent", metavar="CMD", help="another bot, or builtin:NAME as in a match")
    common.add_clock(parser)
    common.add_logging(parser)
    common.add_size_limits(parser)


def local_server(game: Game, options: argparse.Namespace, advice: str, say: Say) -> Local:
    host_options = common.host_options(game, options, advice, say)
    new_host(game, host_options)  # so that wrong options are reported before a bot connects
    if (options.opponent or "").strip().startswith("builtin:"):
        player = read_command(options.opponent, game)
        assert callable(player)
        return Local(replace(game, player=player), host_options, None)
    opponent = None if options.opponent is None else split_command(options.opponent)
    return Local(game, host_options, opponent)


def seat_bots(
    options: argparse.Namespace,
    log: Log,
    protocol: GameProtocol,
    game: Game | None,
    server: Remote | Local,
    many: bool,
    caller: Caller = SHELL,
) -> int:
    """Run the command. Without `game`, the seat detects it. `many` lets any number connect."""
    common.check_attachment(options, log)
    logic = _python_bot(options, log, caller)
    local = server if isinstance(server, Local) else None
    if not local:
        common.refuse_position(options)
    new_seat = game.seat if game else protocol.seat
    assert new_seat
    is_in_process = options.human or options.auto
    builtin_format = common.format_named("pipe", options, protocol)
    bot_format = common.format_named(
        "pipe" if is_in_process or logic else options.format, options, protocol
    )
    if bot_format.codec.only_for:
        raise UsageError(
            f"the format {bot_format.name} cannot express the bot's conversation; "
            "for a client that speaks it, use: turnwire proxy"
        )
    seating = Seating(
        protocol=protocol,
        new_seat=new_seat,
        seat=_seat(options.seat, local.game if local else game, is_needed=bool(local)),
        seat_options={} if local else vars(options),
        legal_moves=is_in_process or not options.no_legal_moves,
        move_time=common.move_time_of(options, protocol),
        bot_format=bot_format,
        builtin_format=builtin_format,
        server_format=common.format_named("native", options, protocol),
        server=server,
        fallback_after=options.fallback_after,
        bot_writes_lines=not logic,
        watch=caller.watch,
    )
    _check_fallback(seating, log)
    header = common.game_header(game, local.host_options if local else None, seating.move_time)
    if protocol.described and options.name:
        header["options"]["name"] = options.name  # a pattern may need it to retell the game
    with common.open_traffic(
        options, protocol, log, seating.server_format, bot_format, **header
    ) as traffic:
        is_attached = logic or is_in_process or options.stdio or options.bot
        is_for_many = many and not (is_attached or caller.wants_one_game)

        async def play() -> bool:
            is_at_a_page = options.human and options.web
            person = web_option.page_person(game, builtin_format) if game and is_at_a_page else None
            async with web_option.showing(
                options,
                traffic,
                log.say,
                person=person,
                may_stay=caller is SHELL and not is_for_many,
            ):
                if is_for_many:
                    await seat_many(seating, options, traffic, log.say)
                    return True
                if person is None:
                    return await _play_one(
                        seating, game, logic, options, traffic, log, caller.on_ready
                    )
                caller.on_ready(None)
                await person.wait_for_page()
                watched = replace(seating, watch_opponent=person.hear_of_opponent)
                return await watched.play(person, traffic.new_tap(bot_leg=True), log.say)

        return caller.run(play)


def _python_bot(options: argparse.Namespace, log: Log, caller: Caller) -> OpenBot | None:
    """How to start the bot class, if one plays."""
    if options.logic_class is not None:
        return functools.partial(open_logic_class, options.logic_class)
    if caller.open_bot is None:
        return None
    if options.stdio or options.human or options.auto or options.bot:
        raise UsageError(
            "a Python class is the bot, so leave out --stdio, --human, -a and a command after --"
        )
    if options.listen:
        log.say(f"warning: not listening on {options.listen}, because a Python class is the bot")
    return caller.open_bot


def _check_fallback(seating: Seating, log: Log) -> None:
    # No error: another server's clock may be off, and a crash is covered at once anyway.
    after, limit = seating.fallback_after, seating.move_time
    if after and limit and after >= limit:
        log.say(
            f"warning: --fallback-after {after:g} is not below the {limit:g} s for a move, "
            f"so a slow bot still runs out of time; try {limit * 0.8:g}"
        )


def _seat(wanted: str | None, game: Game | None, is_needed: bool) -> str | None:
    if game is None or wanted is None:
        return game.seats[0] if game and is_needed else None
    for seat in game.seats:
        if seat.casefold() == wanted.casefold():
            return seat
    raise UsageError(f"{game.name} has no seat '{wanted}', only {', '.join(game.seats)}")


async def _play_one(
    seating: Seating,
    game: Game | None,
    logic: OpenBot | None,
    options: argparse.Namespace,
    traffic: Traffic,
    log: Log,
    on_ready: Callable[[int | None], None],
) -> bool:
    """Attach the bot in the way that the options say, and play its game."""
    tap = traffic.new_tap(bot_leg=True)
    bot: BotEndpoint
    async with contextlib.AsyncExitStack() as stack:
        if logic:
            bot = await stack.enter_async_context(logic(tap, log.say))
        elif options.bot:
            bot = await stack.enter_async_context(open_child(options.bot, tap, log.say))
        elif options.stdio:
            bot = StdioBot()
        elif game and options.human:
            bot = Person(game, seating.builtin_format)
        elif game and options.auto:
            bot = BuiltinBot(game, seating.builtin_format, Random(options.seed))
            if isinstance(seating.server, Remote):
                opening = open_traffic_log(
                    common.traffic_log_encoder(game.protocol, options), log.say
                )
                seating = replace(seating, traffic_log=await stack.enter_async_context(opening))
        else:
            address = options.listen or common.USUAL_ADDRESS
            async with tcp.listening(address, "for the bot", log.say) as listeners:
                on_ready(listeners[0].socket.getsockname()[1])
                bot = SocketBot(await tcp.accept_one(listeners))
        if not isinstance(bot, SocketBot):
            on_ready(None)
        return await seating.play(bot, tap, log.say)
    return False  # the program of a bot class was stopped
