"""The `turnwire check` command."""

import argparse
import os
from collections.abc import Sequence

from turnwire.adapters import Rules, testing
from turnwire.adapters.game import Game
from turnwire.adapters.options import seconds

from .. import plugins
from ..check.bot_check import BotCheck
from ..check.checked_game import GameSetup
from ..check.rules_check import RulesSetup, check_rules
from ..check.server_check import Target, check_server, points_named
from ..errors import Failure, UsageError
from ..files import write_lines
from ..formats import Format
from ..log import Log
from . import common, running
from .arguments import Parser, server_address

_LONGEST_USUAL_MOVE = 10.0
_TIME_FOR_RULES = 10.0
_CONTRACT_GAMES = 20
_BOT_FLAGS = ("format", "move-time", "seed", "position", "from-turn")
_SERVER_FLAGS = ("timeout", "skip")


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Put a bot, or a server of your own, through awkward cases, and say what to fix."""
    usage = "%(prog)s GAME [OPTIONS] (-- BOT... | --connect HOST:PORT)\n       %(prog)s FILE.py"
    parser = Parser("turnwire check", run.__doc__ or "", usage)
    common.add_game(parser, arguments)
    add = parser.add_argument_group("a bot").add_argument
    add("--format", metavar="F", help="pipe (the default), json or xml")
    add("--move-time", type=seconds, metavar="SECONDS", help="time for a move (the game's own)")
    common.add_seed(add)
    common.add_position(add)
    add("--rules", action="store_true", default=None, help="compare its own rules with our engine")
    add = parser.add_argument_group("a server").add_argument
    add(
        "--connect", type=server_address, metavar="HOST:PORT", help="a server that has just started"
    )
    add("-t", "--timeout", type=seconds, metavar="SECONDS", help="the server's own (the usual one)")
    add("--skip", action="append", metavar="POINT", help="do not try the points with these words")
    add("--recordings", metavar="DIR", help="where failures are saved, also with --rules (here)")
    common.add_connect_timeout(parser)
    common.add_size_limits(parser)
    options = parser.parse_with_bot(arguments)
    game = plugins.game(options.game)
    if game.rules and not (options.bot or options.connect):
        if flag := _first_given(options, _BOT_FLAGS):
            parser.error(f"--{flag} is only for checking a bot; name its command after --")
        return _check_contract(game.name, game.rules)
    if bool(options.bot) == bool(options.connect):
        parser.error("name either a bot's command after --, or a server with --connect")
    if flag := _first_given(options, _SERVER_FLAGS if options.bot else (*_BOT_FLAGS, "rules")):
        parser.error(f"--{flag} is only for checking {'a server' if options.bot else 'a bot'}")
    if options.rules:
        return _check_rules(game, options, log)
    if options.bot and options.recordings is not None:
        parser.error("--recordings is only for checking a server, or a bot's --rules")
    return (_check_bot if options.bot else _check_server)(game, options, log)


def _first_given(options: argparse.Namespace, flags: Sequence[str]) -> str | None:
    given = (flag for flag in flags if getattr(options, flag.replace("-", "_")) is not None)
    return next(given, None)


def _check_contract(name: str, rules: type[Rules]) -> int:
    try:
        testing.check_rules(rules, _CONTRACT_GAMES)
    except AssertionError as fault:
        raise Failure(str(fault)) from None
    lines = [f"The rules of {name} kept their contract in {_CONTRACT_GAMES} random games."]
    if rules.hides_nothing():  # a misspelt `view` breaks no contract
        lines.append("They hide nothing: each seat sees the whole position.")
    write_lines(lines)
    return 0


def _check_server(game: Game, options: argparse.Namespace, log: Log) -> int:
    if game.protocol.server_check is None:
        raise UsageError(
            f"there is no check for {game.name} servers; a bot's command goes after --"
        )
    check = game.protocol.server_check()
    timeout, folder = options.timeout or check.usual_timeout, _folder(options)
    skipped = points_named(check, ",".join(options.skip).split(",") if options.skip else ())
    target = Target(
        game.protocol, options.connect, timeout, options.connect_timeout, folder, skipped
    )
    log.say(f"checking the server at {target.address}, taking its --timeout to be {timeout:g} s")
    return running.run_until_stopped(lambda: check_server(check, target, log.say))


def _check_bot(game: Game, options: argparse.Namespace, log: Log) -> int:
    bot_format = _bot_format(game, options)
    # The engine runs with its usual options and no clock, because the check times the moves.
    usual = argparse.ArgumentParser(add_help=False)
    game.add_host_options(usual)
    given = {name: getattr(options, name) for name in ("seed", "position", "from_turn")}
    engine = usual.parse_args([], argparse.Namespace(**given, no_timeout=True))
    host_options = common.host_options(game, engine, "", log.say)
    limit = options.move_time or game.protocol.move_time
    move_time = options.move_time or min(limit or _LONGEST_USUAL_MOVE, _LONGEST_USUAL_MOVE)
    setup = GameSetup(game, host_options, bot_format, move_time)
    log.say(f"checking the bot in {game.name}, with --seed {host_options.seed}")
    return running.run_until_stopped(BotCheck(setup, options.bot, limit).run)


def _check_rules(game: Game, options: argparse.Namespace, log: Log) -> int:
    if game.rules_check is None:
        games = [name for name in plugins.games_with_engines() if plugins.game(name).rules_check]
        raise UsageError(f"there is no check of {game.name} rules, only of {', '.join(games)}")
    seed, patience = common.seed_of(options), options.move_time or _TIME_FOR_RULES
    bot_format = _bot_format(game, options)
    rules = game.rules_check()
    if position := common.position_of(game, options, log.say):
        rules = rules.starting_at(position)
    setup = RulesSetup(game, rules, bot_format, seed, patience, _folder(options))
    log.say(f"checking the bot's rules of {game.name}, with --seed {seed}")
    return running.run_until_stopped(lambda: check_rules(setup, options.bot, log.say))


def _bot_format(game: Game, options: argparse.Namespace) -> Format:
    bot_format = common.format_named(options.format or "pipe", options, game.protocol)
    if bot_format.codec.only_for:
        raise UsageError(f"the format {bot_format.name} cannot express the bot's conversation")
    return bot_format


def _folder(options: argparse.Namespace) -> str:
    folder: str = options.recordings or os.curdir
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise UsageError(f"--recordings takes a folder, and {folder} is not one")
    return folder
