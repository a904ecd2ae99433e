"""The `turnwire match` command."""

import argparse
import contextlib
import math
import os
from collections.abc import Sequence

import msgspec

from .. import plugins
from ..errors import Failure
from ..files import write_output
from ..log import Log
from ..match import display, entry, folder, resuming
from ..match import options as flags
from ..match.cluster import open_cluster
from ..match.cores import free_cores
from ..match.course import Course
from ..match.plan import Conditions, Entrant
from ..match.pool import open_pool
from ..match.report import Report
from ..match.roster import is_roster
from ..match.runner import Interruption
from ..match.store import Store
from ..match.tasks import Workers
from . import common, running


def run(arguments: Sequence[str]) -> int:
    """Play many games between bots, and tell which is better."""
    return running.run_command("turnwire", lambda log: _run(arguments, log))


def _run(arguments: Sequence[str], log: Log) -> int:
    options = flags.parse(arguments, run.__doc__ or "")
    if options.csv and not os.path.isdir(os.path.dirname(options.csv) or "."):
        raise Failure(f"cannot write {options.csv}: its folder does not exist")
    if options.csv and is_roster(options.csv):
        raise Failure(f"{options.csv} lists bots; give --csv another name for the standings")
    match = _Match(options, log)
    with contextlib.closing(match.store):
        match.store.open()
        with match.interruption.noted():
            report = match.play()
        if report:
            _publish(report, options)
    if not match.interruption.signal:
        return 0
    advice = "the same command resumes" if options.out else "to resume next time, add --out DIR"
    log.say(f"stopped; {advice}")
    return 128 + match.interruption.signal


class _Match:
    def __init__(self, options: argparse.Namespace, log: Log) -> None:
        self.store = Store(options.out)
        self.interruption = Interruption()
        self._options = options
        self._say = log.say
        self._game = plugins.game(options.game)
        self._conditions = flags.conditions_of(self._game, options)
        self._entrants = entry.line_up(options.bots, 0)

    def play(self) -> Report | None:
        """None if it is stopped before the bots are known."""
        earlier = self.store.earlier
        skipped = earlier.skipped if earlier and self._options.skip_broken else []
        course = self._course(skipped)
        if earlier:
            rest = "name a new folder to play again" if course.is_over else "resuming"
            self._say(f"{self.store.path} holds {course.standings.games} of the games; {rest}")
        if not course.is_over:
            with self._open_workers() as workers:
                if broken := self._find_broken(skipped, workers):
                    skipped = broken
                    course = self._course(skipped)
                if self.interruption.signal:
                    return None
                course.play(self._conditions_without(skipped), workers, self.interruption)
        return course.report(chosen=len(self._entrants) - len(skipped))

    def _conditions_without(self, skipped: Sequence[Entrant]) -> Conditions:
        playing = [bot for bot in self._entrants if bot not in skipped]
        bots = entry.line_up(playing, len(self._conditions.seats))
        return msgspec.structs.replace(self._conditions, bots=tuple(bots))

    def _course(self, skipped: list[Entrant]) -> Course:
        options, earlier = self._options, self.store.earlier
        settings = flags.settings_of(self._game, self._conditions)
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
        return Course(description, self.store, options.sprt_elo, options.json, self._say)

    def _open_workers(self) -> contextlib.AbstractContextManager[Workers]:
        if self._options.scheduler is not None:
            return open_cluster(self._options.scheduler, self._say)
        pairings = max(1, math.comb(len(self._entrants), len(self._conditions.seats)))
        return open_pool(min(self._options.jobs or free_cores(), self._options.games * pairings))

    def _find_broken(self, skipped: list[Entrant], workers: Workers) -> list[Entrant]:
        """Those to leave out. Where all sit at one table, its first game is the test."""
        conditions = self._conditions_without(skipped)
        must_move = self._options.skip_broken or any(bot.folder for bot in conditions.bots)
        if not must_move and len(conditions.bots) == len(self._conditions.seats):
            return []
        broken = entry.find_broken(conditions, must_move, workers, self.interruption, self._say)
        if not broken or self.interruption.signal:
            return []
        names = ", ".join(bot.name for bot in broken)
        if self.store.earlier:
            raise Failure(f"the match cannot resume until these bots start: {names}")
        if not self._options.skip_broken:
            raise Failure(f"these bots do not start: {names}. Mend them, or add --skip-broken")
        if len(broken) == len(self._entrants):
            raise Failure("none of the bots starts")
        self._say(f"playing without {names}")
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
