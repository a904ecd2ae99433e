"""The `turnwire check` command."""

import argparse
from collections.abc import Sequence

from turnwire.adapters.options import seconds
from turnwire.adapters.plugins import Game

from .. import plugins
from ..checks.bot_check import BotCheck
from ..errors import UsageError
from ..log import Log
from ..seating import Seating
from . import common, running, seat_command
from .arguments import Parser

_LONGEST_USUAL_MOVE = 10.0


def run(arguments: Sequence[str]) -> int:
    """Put a bot, or a server of your own, through awkward cases, and say what to fix."""
    return running.run_command("turnwire", lambda log: _run(arguments, log))


def _run(arguments: Sequence[str], log: Log) -> int:
    usage = "%(prog)s GAME [OPTIONS] -- BOT..."
    parser = Parser("turnwire check", run.__doc__ or "", usage)
    common.add_game(parser, arguments)
    add = parser.add_argument_group("a bot").add_argument
    add("--format", metavar="F", help="pipe (the default), json or xml")
    add("--move-time", type=seconds, metavar="SECONDS", help="time for a move (the game's own)")
    common.add_seed(add)
    common.add_size_limits(parser)
    options = parser.parse_with_bot(arguments)
    game = plugins.game(options.game)
    if not options.bot:
        parser.error("name the bot's command after --")
    return _check_bot(game, options, log)


def _check_bot(game: Game, options: argparse.Namespace, log: Log) -> int:
    protocol = game.protocol
    wire = common.wire_of(options.format or "pipe", options, protocol)
    if wire.codec.only_for:
        raise UsageError(f"the format {wire.format} cannot express the bot's conversation")
    # The engine runs with its usual options and no clock, because the check times the moves.
    usual = argparse.ArgumentParser(add_help=False)
    game.add_host_options(usual)
    engine = argparse.Namespace(seed=options.seed, no_timeout=True, move_time=None, opponent=None)
    local = seat_command.local_table(game, usual.parse_args([], engine), "")
    limit = options.move_time or protocol.move_time
    seating = Seating(
        protocol,
        game.seat,
        seat=game.seats[0],
        seat_options={},
        legal_moves=True,
        move_time=options.move_time or min(limit or _LONGEST_USUAL_MOVE, _LONGEST_USUAL_MOVE),
        bot_wire=wire,
        inside_wire=common.wire_of("pipe", options, protocol),
        server_wire=common.wire_of("native", options, protocol),
        server=local,
    )
    log.say(f"checking the bot in {game.name}, with --seed {local.host_options.seed}")
    return running.run_until_stopped(BotCheck(game, seating, options.bot, limit).run)
