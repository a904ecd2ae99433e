"""The course of a match: what was saved, what is still to play, and when to stop."""

import itertools
from collections.abc import Iterator
from typing import Any

import msgspec

from ..log import Say
from . import display, runner
from .entry import say_stderr
from .folder import Description
from .plan import Conditions, Schedule
from .report import Report
from .results import Forfeit, GameResult
from .standings import Standings
from .store import Store
from .tasks import Workers
from .verdict import judge


class Course:
    def __init__(
        self,
        description: Description,
        store: Store,
        sprt_margin: float | None,
        lists_forfeits: bool,
        say: Say,
    ) -> None:
        bots, seats = len(description.bots), len(description.seats)
        self.schedule = Schedule(bots, seats, description.games_each, description.seed)
        self.standings = Standings(bots, self.schedule)
        self._description = description
        self._store = store
        self._sprt_margin = sprt_margin
        self._say = say
        self._forfeits: list[dict[str, Any]] | None = [] if lists_forfeits else None
        self._last_stderr: dict[int, list[str]] = {}
        self._lingering: set[int] = set()
        self._is_decided = False
        self._saved = bytearray()  # 1 at the number of each game from an earlier run
        for result in store.saved_results(description):
            if result.number <= self.schedule.total and not self._was_saved(result.number):
                self._saved += bytes(max(0, result.number + 1 - len(self._saved)))
                self._saved[result.number] = 1
                self._count(result)

    @property
    def is_over(self) -> bool:
        return self._is_decided or self.standings.games == self.schedule.total

    def play(
        self, conditions: Conditions, workers: Workers, interruption: runner.Interruption
    ) -> None:
        done, total = self.standings.games, self.schedule.total
        games = runner.play_all(
            workers, conditions, self._missing(), total - done, self.schedule.fixture, interruption
        )
        if self._sprt_margin:  # where it stops must not depend on which job was faster
            games = runner.in_order(games, self._missing())
        with display.progress_bar(conditions.game, done, total) as advance:
            for played in games:
                # Not sooner, so that a mistyped command does not claim the folder.
                self._store.describe(self._description)
                result = self._store.save(played)
                self._count(result)
                if result.forfeit:
                    self._announce(result, result.forfeit)
                for bot in set(played.lingering) - self._lingering:
                    self._lingering.add(bot)
                    name = self._description.bots[bot].name
                    self._say(f"hint: {name} does not exit at END|Game, which slows the match")
                advance()
                if self._is_decided:
                    return

    def report(self, chosen: int) -> Report:
        names = [bot.name for bot in self._description.bots]
        verdict = judge(self.standings, names, chosen, self._sprt_margin)
        forfeits = self._forfeits or []
        return Report(self._description, self.standings, verdict, self.schedule.total, forfeits)

    def _was_saved(self, number: int) -> bool:
        return number < len(self._saved) and bool(self._saved[number])

    def _missing(self) -> Iterator[int]:
        return itertools.filterfalse(self._was_saved, range(1, self.schedule.total + 1))

    def _count(self, result: GameResult) -> None:
        self.standings.add(result)
        if result.forfeit and self._forfeits is not None:
            fields = msgspec.structs.asdict(result.forfeit)
            recording = self._recording_of(result)
            self._forfeits.append({"game": result.number, **fields, "recording": recording})
        if self._sprt_margin and self.standings.is_between_rounds:
            self._is_decided = bool(self.standings.samples()[0, 1].decision(self._sprt_margin))

    def _recording_of(self, result: GameResult) -> str | None:
        folder = self._store.path
        return str(folder / result.recording) if folder and result.recording else None

    def _announce(self, result: GameResult, forfeit: Forfeit) -> None:
        who = f"{self._description.bots[forfeit.bot].name} as {forfeit.seat}"
        status = "none, as it was stopped" if forfeit.exit_status is None else forfeit.exit_status
        self._say(f"game {result.number}: {who} forfeits ({forfeit.cause}): {forfeit.reason}")
        if forfeit.stderr and forfeit.stderr == self._last_stderr.get(forfeit.bot):
            self._say("  stderr: the same as in its last forfeit")
        else:
            say_stderr(forfeit, self._say)
        self._last_stderr[forfeit.bot] = forfeit.stderr
        self._say(f"  exit status: {status}; recording: {self._recording_of(result)}")
