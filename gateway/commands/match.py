"""The `turnwire match` command."""

import argparse
import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from turnwire.adapters.game import Game
from turnwire.adapters.options import seconds, whole_number

from .. import plugins
from ..errors import Failure, UsageError
from ..files import write_output
from ..log import Log, Say
from ..match import display, folder, resuming
from ..match.cluster import open_cluster
from ..match.entrants import Entrant, Program, line_up, read_command
from ..match.match_state import MatchState, find_broken
from ..match.pool import free_cores, open_pool
from ..match.report import Report
from ..match.roster import is_roster, read_roster
from ..match.schedule import Conditions, count_pairings
from ..match.store import Store
from ..match.submissions import UNPACKED, read_submissions
from ..match.workers import Workers
from ..server.server import new_host
from . import common, running
from .arguments import Parser

_USUAL_GAMES = 100
_USUAL_GAMES_WITH_SPRT = 20_000
_USUAL_SPRT_MARGIN = 20
_LIMIT_WHERE_NONE = 10.0


@running.command
def run(arguments: Sequence[str], log: Log) -> int:
    """Play many games between bots, and tell which is better."""
    options = parse(arguments, log.say)
    _check_outputs(options)
    match = _Match(options, log)
    with contextlib.closing(match.store):
        match.store.open()
        status = running.run_until_stopped(match.play)
        if match.state:
            chosen = len(match.playing(match.state.description.skipped))
            _publish(match.state.report(chosen), options)
    if status:
        advice = "the same command resumes" if options.out else "to resume next time, add --out DIR"
        log.say(f"stopped; {advice}")
    return status or int(bool(match.state and match.state.standings.faults))


def _check_outputs(options: argparse.Namespace) -> None:
    out = options.out and os.path.abspath(options.out)
    for flag, path in (("--csv", options.csv), ("--export", options.export)):
        parent = os.path.dirname(os.path.abspath(path or "."))
        if path and parent != out and not os.path.isdir(parent):
            raise Failure(f"cannot write {path}: its folder does not exist")
        if path and is_roster(path):
            raise Failure(f"{path} lists bots; give {flag} another name")
    if export := options.export:
        own = (folder.DESCRIPTION, folder.RESULTS, folder.STANDINGS) if out else ()
        taken = [os.path.join(out, name) for name in own] + [options.csv or os.curdir]
        if os.path.realpath(export) in map(os.path.realpath, taken):
            raise UsageError(f"the match needs {export} itself; give --export another name")
        is_special = os.path.exists(export) and not os.path.isfile(export)
        if is_special or export == "-" or export.endswith(".gz"):
            raise UsageError("--export needs a plain file, such as positions.jsonl")


class _Match:
    """One run of the command."""

    def __init__(self, options: argparse.Namespace, log: Log) -> None:
        self.store = Store(options.out, options.export)
        self.state: MatchState | None = None
        """None until it is known which bots take part."""

        self._options = options
        self._say = log.say
        self._game = plugins.game(options.game)
        self._conditions = conditions_of(self._game, options, log.say)
        self._entrants = line_up(options.bots, 0)

    async def play(self) -> bool:
        earlier = self.store.earlier
        skipped = earlier.skipped if earlier and self._options.skip_broken else []
        unusable = [bot for bot in self._entrants if bot.problem and not bot.is_among(skipped)]
        for bot in unusable:
            self._say(f"{bot.name} cannot play: {bot.problem}")
        skipped = self._checked([*skipped, *unusable])
        state = self._new_state(skipped)
        if earlier:
            rest = "name a new folder to play again" if state.is_over else "resuming"
            self._say(f"{self.store.path} holds {state.standings.games} of the games; {rest}")
        if state.is_over:
            self.state = state
            return True
        async with self._open_workers() as workers:
            if broken := await self._find_broken(skipped, workers):
                skipped = self._checked([*skipped, *broken])
                self._say(f"playing without {', '.join(bot.name for bot in skipped)}")
            self.state = self._new_state(skipped) if broken else state
            await self.state.play(self._conditions_without(skipped), workers)
        return True

    def playing(self, skipped: Sequence[Entrant]) -> list[Entrant]:
        return [bot for bot in self._entrants if not bot.is_among(skipped)]

    def _checked(self, skipped: list[Entrant]) -> list[Entrant]:
        if not self.playing(skipped):
            raise Failure("none of the bots starts")
        if self._options.gauntlet and self._entrants[0].is_among(skipped):
            raise Failure(f"a gauntlet needs its first bot, {self._entrants[0].name}")
        return skipped

    def _conditions_without(self, skipped: Sequence[Entrant]) -> Conditions:
        bots = line_up(self.playing(skipped), len(self._conditions.seats))
        return msgspec.structs.replace(self._conditions, bots=tuple(bots))

    def _new_state(self, skipped: list[Entrant]) -> MatchState:
        options, earlier = self._options, self.store.earlier
        settings = _settings_of(self._game, self._conditions, options.gauntlet)
        description = folder.Description(
            game=self._game.name,
            seats=list(self._conditions.seats),
            bots=list(self._conditions_without(skipped).bots),
            skipped=skipped,
            games_each=options.games,
            seed=earlier.seed if earlier and options.seed is None else common.seed_of(options),
            settings=settings,
            file_digests=resuming.file_digests(settings),
            working_folders=resuming.working_folders(options.out),
        )
        return MatchState(description, self.store, options.sprt_elo, options.json, self._say)

    def _open_workers(self) -> contextlib.AbstractAsyncContextManager[Workers]:
        if self._options.scheduler is not None:
            return open_cluster(self._options.scheduler, self._say)
        bots, seats = len(self._entrants), len(self._conditions.seats)
        pairings = max(1, count_pairings(bots, seats, self._options.gauntlet))
        return open_pool(min(self._options.jobs or free_cores(), self._options.games * pairings))

    async def _find_broken(self, skipped: list[Entrant], workers: Workers) -> list[Entrant]:
        """The bots to leave out. If all play in every game, the first game is the test."""
        conditions = self._conditions_without(skipped)
        must_move = self._options.skip_broken or any(bot.folder for bot in conditions.bots)
        if not must_move and len(conditions.bots) == len(self._conditions.seats):
            return []
        if not (broken := await find_broken(conditions, must_move, workers, self._say)):
            return []
        names = ", ".join(bot.name for bot in broken)
        if self.store.earlier:
            raise Failure(f"the match cannot resume until these bots start: {names}")
        if not self._options.skip_broken:
            raise Failure(f"these bots do not start: {names}. Fix them, or add --skip-broken")
        return broken


def _publish(report: Report, options: argparse.Namespace) -> None:
    try:
        if options.json:
            write_output(None, [msgspec.json.encode(report.as_json()), b"\n"])
        else:
            write_output(None, [display.render(report)])
    finally:  # also if nobody reads stdout
        if options.out and report.standings.games:
            write_output(os.path.join(options.out, folder.STANDINGS), [report.as_csv()])
        if options.csv:
            write_output(options.csv, [report.as_csv()])


def parse(arguments: Sequence[str], say: Say = lambda _: None) -> argparse.Namespace:
    usage = "%(prog)s GAME --bot CMD --bot CMD... [OPTIONS]"
    parser = Parser("turnwire match", run.__doc__ or "", usage)
    if named := common.add_game(parser, arguments):
        named.add_host_options(parser)
    add = parser.add_argument_group("bots").add_argument
    kinds = "a command, builtin:random, builtin:greedy, or socha:CMD for a contest client"
    add("--bot", dest="bots", action="append", type=_bot, default=[], metavar="CMD", help=kinds)
    roster = "a CSV file with the columns name, command, folder and move_time"
    roster += "; or a folder of contest ZIPs and bot folders"
    add("--bots", dest="bots", action="append", metavar="FILE|DIR", help=roster)
    add("--skip-broken", action="store_true", help="leave out bots that fail a trial start")
    add("--format", default="pipe", metavar="F", help="pipe (the default), json or xml")
    add("--no-legal-moves", action="store_true", help="leave out the lists of legal moves")
    add = parser.add_argument_group("games").add_argument
    games = f"for each pairing ({_USUAL_GAMES}; with --sprt, at most {_USUAL_GAMES_WITH_SPRT})"
    add("--games", type=whole_number(1, 10**9, "number"), metavar="N", help=games)
    common.add_seed(add)
    common.add_position(add)
    opening = "begin each round with N random moves, the same in all its games"
    add("--opening-moves", type=whole_number(0, 1000, "number"), metavar="N", help=opening)
    add("--gauntlet", action="store_true", help="only the first bot against each of the others")
    add("--sprt", action="store_true", help="stop once it is clear which of two bots is better")
    margin = f"the smallest difference that --sprt is to find ({_USUAL_SPRT_MARGIN})"
    add("--sprt-elo", type=whole_number(1, 400, "Elo difference"), metavar="N", help=margin)
    add = parser.add_argument_group("where they run").add_mutually_exclusive_group().add_argument
    add("--jobs", type=whole_number(1, 1024, "number"), metavar="N", help="at once (one a core)")
    add("--scheduler", metavar="ADDRESS", help="on the workers of this Dask scheduler")
    common.add_clock(parser)
    startup = "extra time for a bot to start (%(default)g)"
    parser.add_argument("--startup-time", type=seconds, default=10, metavar="SECONDS", help=startup)
    grace = "how late a move may be before it forfeits (0)"
    parser.add_argument("--time-margin", type=_margin, metavar="SECONDS", help=grace)
    add = parser.add_argument_group("results").add_argument
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--csv", metavar="FILE", help="write the standings for a spreadsheet")
    add("--export", metavar="FILE", help="write each position, move and outcome as JSON Lines")
    add("--out", metavar="DIR", help="save each result there, and resume from it")
    add("--record-all", action="store_true", help="with --out, record every game")
    options = parser.parse_args(arguments)
    if not options.bots:
        parser.error("name a bot with --bot CMD, or several with --bots FILE")
    if options.record_all and not options.out:
        parser.error("--record-all needs --out DIR")
    options.bots = [bot for source in options.bots for bot in _bots_in(source, options, say)]
    options.sprt_elo = options.sprt_elo or (_USUAL_SPRT_MARGIN if options.sprt else None)
    if options.sprt_elo and len(options.bots) > 2:
        parser.error(f"--sprt compares two bots, not {len(options.bots)}")
    options.games = options.games or (_USUAL_GAMES_WITH_SPRT if options.sprt_elo else _USUAL_GAMES)
    return options


def _margin(text: str) -> float:
    return 0.0 if text in ("0", "0.0") else seconds(text)


def _bots_in(source: Entrant | str, options: argparse.Namespace, say: Say) -> list[Entrant]:
    """The bot of a `--bot`, or those of a `--bots`. A folder implies `--skip-broken`."""
    if isinstance(source, Entrant):
        return [source]
    if not os.path.isdir(source):
        return read_roster(source, say)
    protocol = plugins.game(options.game).protocol
    if not protocol.client_arguments:
        raise UsageError(
            f"a folder is for contest clients, which cannot play {options.game}; "
            "give --bots a CSV file with the columns name, command and folder"
        )
    options.skip_broken = True
    from ..pack.missing_python import MissingPythons  # slow to import

    pythons = MissingPythons(Path(os.path.abspath(source), UNPACKED), say)
    return read_submissions(source, protocol.name, pythons.launcher_for)


def _bot(command: str) -> Entrant:
    try:
        command.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("the command is not valid UTF-8") from None
    return Entrant(command.strip(), command)


def conditions_of(game: Game, options: argparse.Namespace, say: Say = lambda _: None) -> Conditions:
    """Checks all that can be checked without starting a bot."""
    host_options = common.host_options(game, options, "", say)
    new_host(game, host_options)
    client_limits = []
    for bot in options.bots:
        try:
            player = None if bot.problem else read_command(bot.command, game)
        except UsageError as error:
            raise UsageError(f"{bot.name}: {error}" if bot.folder else str(error)) from None
        if isinstance(player, Program) and player.is_client and host_options.move_time:
            client_limits.append(bot.move_time or host_options.move_time)
    if (usual := game.protocol.move_time) and min(client_limits, default=usual) < usual:
        say(
            f"warning: a {game.protocol.name} client cannot be told its move time, so one that "
            f"counts on the usual {usual:g} s will forfeit"
        )
    if plugins.codec(options.format).only_for:
        raise UsageError(f"the format {options.format} cannot express the bot's conversation")
    if options.sprt_elo and len(game.seats) == 1:
        raise UsageError(f"--sprt needs bots that meet, and {game.name} has only one seat")
    return Conditions(
        game=game.file or game.name,
        seats=game.seats_with(vars(options)) if game.seats_with else game.seats,
        bots=tuple(options.bots),
        move_time=host_options.move_time,
        time_limit=None if options.no_timeout else host_options.move_time or _LIMIT_WHERE_NONE,
        startup_time=options.startup_time,
        options={name: getattr(options, name) for name in [*_host_defaults(game), "no_timeout"]},
        bot_format=options.format,
        legal_moves=not options.no_legal_moves,
        records_all=options.record_all,
        time_margin=options.time_margin or 0.0,
        opening_moves=options.opening_moves or 0,
        exports_positions=bool(options.export),
        usual_folder=os.getcwd(),
        position=host_options.position,
    )


def _settings_of(game: Game, conditions: Conditions, is_gauntlet: bool) -> dict[str, Any]:
    """What must stay the same when a match is resumed."""
    settings = {
        "move_time": conditions.time_limit,
        "startup_time": conditions.startup_time,
        "format": conditions.bot_format,
        "legal_moves": conditions.legal_moves,
    }
    optional = {
        "time_margin": conditions.time_margin,
        "opening_moves": conditions.opening_moves,
        "gauntlet": is_gauntlet,
        "export": conditions.exports_positions,
    }
    settings |= {name: value for name, value in optional.items() if value}
    if game.file:
        settings["rules_digest"] = resuming.file_digest(game.file)
    if conditions.position:
        settings["position"] = conditions.position
    for name, default in _host_defaults(game).items():
        if conditions.options[name] != default and name not in game.protocol.secret_fields:
            settings[name] = conditions.options[name]
    return msgspec.json.decode(msgspec.json.encode(settings, enc_hook=str), type=dict[str, Any])


def _host_defaults(game: Game) -> dict[str, Any]:
    parser = argparse.ArgumentParser(add_help=False)
    game.add_host_options(parser)
    return vars(parser.parse_args([]))
