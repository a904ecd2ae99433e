"""The flags of `turnwire match`, and what they stand for."""

import argparse
import os
from collections.abc import Sequence
from typing import Any

import msgspec

from turnwire.adapters.game import Game
from turnwire.adapters.options import seconds, whole_number

from .. import plugins
from ..commands import common
from ..commands.arguments import Parser
from ..errors import UsageError
from ..server.server import new_host
from .commands import read_command
from .plan import Conditions, Entrant
from .roster import read_roster

_USUAL_GAMES = 100
_USUAL_GAMES_WITH_SPRT = 20_000
_USUAL_SPRT_MARGIN = 20
_LIMIT_WHERE_NONE = 10.0


def parse(arguments: Sequence[str], description: str) -> argparse.Namespace:
    parser = Parser("turnwire match", description, "%(prog)s GAME --bot CMD --bot CMD... [OPTIONS]")
    if named := common.add_game(parser, arguments):
        named.add_host_options(parser)
    add = parser.add_argument_group("bots").add_argument
    kinds = "a command, builtin:random, builtin:greedy, or socha:CMD for a contest client"
    add("--bot", dest="bots", action="append", type=_bot, default=[], metavar="CMD", help=kinds)
    roster = "a CSV file with the columns name, command and folder"
    add("--bots", dest="bots", action="append", type=read_roster, metavar="FILE", help=roster)
    add("--skip-broken", action="store_true", help="leave out bots that fail a trial start")
    add("--format", default="pipe", metavar="F", help="pipe (the default), json or xml")
    add("--no-legal-moves", action="store_true", help="leave out the lists of legal moves")
    add = parser.add_argument_group("games").add_argument
    games = f"for each pairing ({_USUAL_GAMES}; with --sprt, at most {_USUAL_GAMES_WITH_SPRT})"
    add("--games", type=whole_number(1, 10**9, "number"), metavar="N", help=games)
    common.add_seed(add)
    add("--sprt", action="store_true", help="stop once it is clear which of two bots is better")
    margin = f"the smallest difference that --sprt is to find ({_USUAL_SPRT_MARGIN})"
    add("--sprt-elo", type=whole_number(1, 400, "Elo difference"), metavar="N", help=margin)
    add = parser.add_argument_group("where they run").add_mutually_exclusive_group().add_argument
    add("--jobs", type=whole_number(1, 1024, "number"), metavar="N", help="at once (one a core)")
    add("--scheduler", metavar="ADDRESS", help="on the workers of this Dask scheduler")
    common.add_clock(parser)
    startup = "extra time for a bot to start (%(default)g)"
    parser.add_argument("--startup-time", type=seconds, default=10, metavar="SECONDS", help=startup)
    add = parser.add_argument_group("results").add_argument
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--csv", metavar="FILE", help="write the standings for a spreadsheet")
    add("--out", metavar="DIR", help="save each result there, and resume from it")
    add("--record-all", action="store_true", help="with --out, record every game")
    options = parser.parse_args(arguments)
    if not options.bots:
        parser.error("name a bot with --bot CMD, or several with --bots FILE")
    if options.record_all and not options.out:
        parser.error("--record-all needs --out DIR")
    options.bots = [bot for group in options.bots for bot in group]
    options.sprt_elo = options.sprt_elo or (_USUAL_SPRT_MARGIN if options.sprt else None)
    if options.sprt_elo and len(options.bots) > 2:
        parser.error(f"--sprt compares two bots, not {len(options.bots)}")
    options.games = options.games or (_USUAL_GAMES_WITH_SPRT if options.sprt_elo else _USUAL_GAMES)
    return options


def _bot(command: str) -> list[Entrant]:
    try:
        command.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("the command is not valid UTF-8") from None
    return [Entrant(command.strip(), command)]


def conditions_of(game: Game, options: argparse.Namespace) -> Conditions:
    """Checks all that can be checked without starting a bot."""
    host_options = common.host_options(game, options, "")
    new_host(game, host_options)
    for bot in options.bots:
        try:
            read_command(bot.command, game)
        except UsageError as error:
            raise UsageError(f"{bot.name}: {error}" if bot.folder else str(error)) from None
    if plugins.codec(options.format).only_for:
        raise UsageError(f"the format {options.format} cannot express the bot's conversation")
    return Conditions(
        game=game.name,
        seats=game.seats_with(vars(options)) if game.seats_with else game.seats,
        bots=tuple(options.bots),
        move_time=host_options.move_time,
        time_limit=None if options.no_timeout else host_options.move_time or _LIMIT_WHERE_NONE,
        startup_time=options.startup_time,
        options={name: getattr(options, name) for name in [*_host_defaults(game), "no_timeout"]},
        bot_format=options.format,
        legal_moves=not options.no_legal_moves,
        records_all=options.record_all,
        usual_folder=os.getcwd(),
    )


def settings_of(game: Game, conditions: Conditions) -> dict[str, Any]:
    """What must stay the same when a match is resumed."""
    settings = {
        "move_time": conditions.time_limit,
        "startup_time": conditions.startup_time,
        "format": conditions.bot_format,
        "legal_moves": conditions.legal_moves,
    }
    for name, default in _host_defaults(game).items():
        if conditions.options[name] != default and name not in game.protocol.secret_fields:
            settings[name] = conditions.options[name]
    return msgspec.json.decode(msgspec.json.encode(settings, enc_hook=str), type=dict[str, Any])


def _host_defaults(game: Game) -> dict[str, Any]:
    parser = argparse.ArgumentParser(add_help=False)
    game.add_host_options(parser)
    return vars(parser.parse_args([]))
