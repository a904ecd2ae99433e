"""The state of a running match: what is saved, what is still to play, and when to stop."""

import itertools
from collections.abc import Iterator
from typing import Any

import msgspec
import trio

from ..errors import Failure
from ..log import Say
from ..process.child import CannotStart
from . import display
from .entrants import RANDOM_BOT, Entrant, Problem
from .folder import Description, Forfeit, GameResult
from .game_runner import GameRunner, PlayedGame
from .report import Report, compare
from .schedule import Conditions
from .standings import Standings
from .store import Store
from .workers import Task, Workers, play_games


class MatchState:
    """Counts the saved games of a match, and plays, saves and announces the missing ones."""

    def __init__(
        self,
        description: Description,
        store: Store,
        sprt_margin: float | None,
        lists_forfeits: bool,
        say: Say,
    ) -> None:
        self.description = description
        self.schedule = description.schedule()
        self.standings = Standings(len(description.bots), self.schedule)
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

    async def play(self, conditions: Conditions, workers: Workers) -> None:
        done, total = self.standings.games, self.schedule.total
        early: dict[int, PlayedGame] = {}
        order = self._missing()
        due = next(order)

        def add(played: PlayedGame) -> bool:
            nonlocal due
            early[played.result.number] = played
            # Where an SPRT stops must not depend on which job was faster, so it counts in order.
            due = due if self._sprt_margin else played.result.number
            while due in early and not self._is_decided:
                self._save(early.pop(due))
                due = next(order, 0)
                advance()
            return self._is_decided

        with display.progress_bar(self.description.game, done, total) as advance:
            fixtures = map(self.schedule.fixture, self._missing())
            await play_games(workers, conditions, fixtures, total - done, add)

    def report(self, chosen: int) -> Report:
        """`chosen` counts the bots that the user named, without those that fill seats."""
        names = [bot.name for bot in self.description.bots]
        comparison = compare(self.standings, names, chosen, self._sprt_margin)
        return Report(self.description, self.standings, comparison, self._forfeits or [])

    def _was_saved(self, number: int) -> bool:
        return number < len(self._saved) and bool(self._saved[number])

    def _missing(self) -> Iterator[int]:
        return itertools.filterfalse(self._was_saved, range(1, self.schedule.total + 1))

    def _save(self, played: PlayedGame) -> None:
        result = self._store.save(
            self.description, played.result, played.recording, played.positions
        )
        self._count(result)
        if result.forfeit:
            self._announce(result, result.forfeit)
        if played.fault:
            saved = f"; recording: {path}" if (path := self._recording_of(result)) else ""
            self._say(f"game {result.number} counts for nobody, after {played.fault}{saved}")
        for bot in set(played.lingering) - self._lingering:
            self._lingering.add(bot)
            name = self.description.bots[bot].name
            self._say(f"hint: {name} does not exit at END|Game, which slows the match")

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
        name = self.description.bots[forfeit.bot].name
        status = "none, as it was stopped" if forfeit.exit_status is None else forfeit.exit_status
        self._say(f"game {result.number}: {forfeit.for_review().in_words(name)}")
        is_repeated = forfeit.stderr and forfeit.stderr == self._last_stderr.get(forfeit.bot)
        for line in ["the same as in its last forfeit"] if is_repeated else forfeit.stderr:
            self._say(f"  stderr: {line}")
        self._last_stderr[forfeit.bot] = forfeit.stderr
        self._say(f"  exit status: {status}; recording: {self._recording_of(result)}")


async def find_broken(
    conditions: Conditions, must_move: bool, workers: Workers, say: Say
) -> list[Entrant]:
    """Give each bot a trial start, and return those that fail it, each with its problem."""
    faults: dict[Entrant, Failure | Forfeit | None] = {}

    async def try_out(bot: Entrant) -> None:
        alone = msgspec.structs.replace(
            conditions,
            bots=(bot, RANDOM_BOT),
            records_all=False,
            opening_moves=0,
            exports_positions=False,
        )
        faults[bot] = await workers.run(Task(alone, GameRunner.try_first_bot, (must_move,)))

    async with trio.open_nursery() as nursery:
        for bot in conditions.bots:
            nursery.start_soon(try_out, bot)
    broken = []
    for bot in conditions.bots:
        if isinstance(fault := faults[bot], Forfeit):
            say(f"{bot.name} fails its trial start ({fault.cause}): {fault.reason}")
            for line in fault.stderr:
                say(f"  stderr: {line}")
            problem = Problem(fault.reason, tuple(fault.stderr))
        elif isinstance(fault, CannotStart):
            say(str(fault))
            problem = Problem("it cannot be started", (str(fault),))
        elif fault:
            raise fault
        else:
            continue
        broken.append(msgspec.structs.replace(bot, problem=problem))
    return broken
