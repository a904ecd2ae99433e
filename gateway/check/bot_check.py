"""Runs a bot through all the cases, and reports what holds across them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import trio

from turnwire.adapters.game import Game
from turnwire.adapters.server_check import Finding, Verdict

from ..errors import Failure
from ..session.seating import Seating
from . import cases, symptoms
from .candidate import open_candidate
from .cases import Case
from .report import Report
from .table import Told, open_table
from .trial import Fault, Silent, Trial, plainly

_GRACE = 2.0
"""A late move is waited for, so that it can be measured and spoils no other case."""

_LONGEST_SECOND_LOOK = 5.0
_CLOSE_TO_THE_LIMIT = 0.9
_TIME_TO_START = 1.0
_TIME_TO_TRICKLE = 2.0


@dataclass(frozen=True)
class _Outcome:
    trial: Trial
    fault: Fault | None
    remark: str | None


class BotCheck:
    def __init__(
        self, game: Game, seating: Seating, command: Sequence[str], limit: float | None
    ) -> None:
        """`limit` is the game's; the time in `seating`, which the bot is told, may be shorter."""
        assert seating.move_time
        self._game = game
        self._seating = seating
        self._command = command
        self._limit = limit
        self._patience = seating.move_time + _GRACE
        self._report = Report()
        self._slowest: tuple[float, bool] | None = None
        self._stray: str | None = None
        self._was_silent = False

    async def run(self) -> bool:
        """True if nothing failed."""
        first = await self._try(cases.FIRST, self._patience)
        others = cases.after_the_first(self._game.seats)
        if first.fault is None:
            self._add(cases.FIRST, first)
            for case in others:
                self._add(case, await self._try(case, self._patience))
        else:
            culprit = await self._explain(first)
            for case in others:
                if case is not culprit:
                    self._report.add(Finding(case.name, Verdict.NOT_CHECKED))
        self._report.add(self._judge_stdout())
        self._report.add(self._judge_time())
        self._report.sum_up()
        return not self._report.has_failures

    async def _try(self, case: Case, patience: float) -> _Outcome:
        seating = replace(self._seating, seat=case.seat or self._seating.seat)
        async with open_table(self._game, seating) as table:
            lines = await table.next_round()  # first, so that the bot gets no head start
            if table.is_over:
                raise Failure("the game ended before the bot's first move; try another --seed")
            async with open_candidate(self._command, seating.bot_format) as bot:
                trial = Trial(table, bot, patience, lines)
                try:
                    return _Outcome(trial, None, await case.run(trial))
                except Fault as fault:
                    return _Outcome(trial, fault, None)

    def _add(self, case: Case, outcome: _Outcome) -> None:
        trial = outcome.trial
        self._note(trial)
        self._was_silent |= isinstance(outcome.fault, Silent)
        if outcome.fault is None:
            self._report.add(Finding(case.name, Verdict.PASSED, outcome.remark or ""))
        else:
            finding = symptoms.describe(case, outcome.fault, trial, self._seating.bot_format.name)
            self._report.add(finding, *(f"stderr: {line}" for line in trial.bot.last_words))

    def _note(self, trial: Trial) -> None:
        self._stray = self._stray or trial.bot.stray
        for number, seconds in enumerate(trial.times):
            if self._slowest is None or seconds > self._slowest[0]:
                self._slowest = (seconds, number == 0)

    async def _explain(self, first: _Outcome) -> Case:
        """Silence has several causes, which a second look tells apart. Returns the failed case."""
        trial, cures = first.trial, set()

        async def look(cure: Case) -> None:
            # Shorter, so that a bot that is merely slow does not seem cured.
            patience = min(0.75 * self._patience, _LONGEST_SECOND_LOOK)
            if (await self._try(cure, patience)).fault is None:
                cures.add(cure)

        ending = Case("", lambda again: again.play(1, _then_end_input))
        trickling = Case("", lambda again: again.play(len(trial.times) + 1, _line_by_line))
        if isinstance(first.fault, Silent) and not trial.bot.unfinished:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(look, trickling)
                if not trial.times:
                    nursery.start_soon(look, ending)
        if ending in cures:
            self._note(trial)
            seen = "The bot's move came only when its input had ended, so it was not flushed."
            self._report.add(Finding(cases.FIRST.name, Verdict.FAILED, seen, symptoms.FLUSH + "."))
            return cases.FIRST
        if trickling in cures:
            self._report.add(Finding(cases.FIRST.name, Verdict.NOT_CHECKED))
            self._add(cases.RUN_TOGETHER, first)
            return cases.RUN_TOGETHER
        self._add(cases.FIRST, first)
        return cases.FIRST

    def _judge_stdout(self) -> Finding:
        point = "only moves on stdout"
        if self._stray is None:
            return Finding(point, Verdict.PASSED if self._slowest else Verdict.NOT_CHECKED)
        seen = (
            f"The bot wrote {self._stray}. The gateway skips such a line, but one without its "
            "newline destroys the next move."
        )
        return Finding(point, Verdict.FAILED, seen, symptoms.TO_STDERR + ".")

    def _judge_time(self) -> Finding:
        point = "the slowest move"
        if self._slowest is None:
            return Finding(point, Verdict.NOT_CHECKED)
        seconds, is_first = self._slowest
        seen = f"{seconds * 1000:.0f} ms"
        seen += f" of the {self._limit * 1000:.0f} ms allowed" if self._limit else ", with no limit"
        seen += " (a first move, which includes starting the bot)" * is_first
        if self._limit is None or seconds <= _CLOSE_TO_THE_LIMIT * self._limit:
            if self._was_silent:
                return Finding(point, Verdict.NOT_CHECKED, f"{seen}, but one move never came")
            return Finding(point, Verdict.PASSED, seen)
        fix = (
            "Stop thinking well before the timeLimit of WELCOME, because the network and a slower "
            "computer take their share."
        )
        fix += " Do less before the first move, which gets no extra time." * is_first
        verdict = Verdict.FAILED if seconds > self._limit else Verdict.WARNED
        return Finding(point, verdict, seen + ".", fix)


async def _then_end_input(trial: Trial, lines: list[Told]) -> None:
    await plainly(trial, lines)
    await trial.bot.end_input()


async def _line_by_line(trial: Trial, lines: list[Told]) -> None:
    pieces = b"".join(told.data for told in lines).splitlines(keepends=True)
    await trio.sleep(0 if trial.times else _TIME_TO_START)
    for piece in pieces:
        await trio.sleep(_TIME_TO_TRICKLE / len(pieces))
        await trial.bot.tell(piece)
