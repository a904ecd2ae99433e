"""Runs a bot through all the cases, and then judges its stdout and its slowest move."""

from collections.abc import Sequence

import trio

from turnwire.adapters.server_check import Finding, Verdict

from ..errors import Failure
from . import cases
from .bot_run import FLUSH, TO_STDERR, BotRun, Fault, Silent, Unasked, send_lines
from .cases import Case
from .checked_bot import CheckedBot, open_bot
from .checked_game import CheckedGame, GameSetup, Line
from .report import Report

_GRACE = 2.0
"""A late move is waited for, so that it can be measured and spoils no other case."""

_LONGEST_RETRY = 5.0
_CLOSE_TO_THE_LIMIT = 0.9
_TIME_TO_START = 1.0
_TIME_TO_TRICKLE = 2.0


class BotCheck:
    """The whole check of one bot."""

    def __init__(self, setup: GameSetup, command: Sequence[str], limit: float | None) -> None:
        """`limit` is the game's; the time in `setup`, which the bot is told, may be shorter."""
        self._setup = setup
        self._command = command
        self._limit = limit
        self._patience = setup.move_time + _GRACE
        self._report = Report()
        self._slowest: tuple[float, bool] | None = None
        self._stray: str | None = None
        self._was_silent = False
        self._seats = list(filter(self._gets_a_move, setup.game.seats))

    async def run(self) -> bool:
        """True if nothing failed."""
        if not self._seats:
            raise Failure("the game ended before the bot's first move; try another --seed")
        first = await self._try(cases.FIRST, self._patience)
        others = cases.after_the_first(self._seats)
        if first.fault is None:
            self._add(cases.FIRST, first)
            for case in others:
                self._add(case, await self._try(case, self._patience))
        else:
            failed = await self._explain(first)
            for case in others:
                if case is not failed:
                    self._report.add(Finding(case.name, Verdict.NOT_CHECKED))
        for seat in self._setup.game.seats:
            if seat not in self._seats:
                seen = "the game ends before its first move"
                self._report.add(Finding(f"playing as {seat}", Verdict.NOT_CHECKED, seen))
        self._report.add(self._judge_stdout())
        self._report.add(self._judge_time())
        self._report.sum_up()
        return not self._report.has_failures

    def _gets_a_move(self, seat: str) -> bool:
        game = CheckedGame(self._setup, seat)
        game.next_lines()
        return game.is_playing

    async def _try(self, case: Case, patience: float) -> BotRun:
        game = CheckedGame(self._setup, case.seat or self._seats[0])
        lines = game.next_lines()  # first, so that the bot gets no head start
        async with open_bot(self._command, self._setup.bot_format, CheckedBot) as bot:
            run = BotRun(game, bot, patience, lines)
            try:
                run.remark = await case.steps(run)
            except Fault as fault:
                run.fault = fault
        return run

    def _add(self, case: Case, run: BotRun) -> None:
        self._note(run)
        if (fault := run.fault) is None:
            self._report.add(Finding(case.name, Verdict.PASSED, run.remark or ""))
            return
        self._was_silent |= isinstance(fault, Silent)
        fix = case.fix or fault.fix
        if case.fix and isinstance(fault, Unasked):
            fix += f". {fault.fix}"
        finding = Finding(case.name, fault.verdict, fault.seen.rstrip(".") + ".", fix + ".")
        self._report.add(finding, *(f"stderr: {line}" for line in run.bot.last_stderr))

    def _note(self, run: BotRun) -> None:
        self._stray = self._stray or run.bot.stray
        for number, seconds in enumerate(run.times):
            if self._slowest is None or seconds > self._slowest[0]:
                self._slowest = (seconds, number == 0)

    async def _explain(self, run: BotRun) -> Case:
        """Find out by further runs why the bot was silent. Returns the case that has failed."""
        working = set()

        async def retry(variant: Case) -> None:
            # Shorter, so that a bot that is merely slow does not pass now.
            patience = min(0.75 * self._patience, _LONGEST_RETRY)
            if (await self._try(variant, patience)).fault is None:
                working.add(variant)

        ending = Case("", lambda again: again.play(1, _then_end_input))
        trickling = Case("", lambda again: again.play(len(run.times) + 1, _line_by_line))
        if isinstance(run.fault, Silent) and not run.bot.unfinished:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(retry, trickling)
                if not run.times:
                    nursery.start_soon(retry, ending)
        if ending in working:
            self._note(run)
            seen = "The bot's move came only when its input had ended, so it was not flushed."
            self._report.add(Finding(cases.FIRST.name, Verdict.FAILED, seen, FLUSH + "."))
            return cases.FIRST
        if trickling in working:
            self._report.add(Finding(cases.FIRST.name, Verdict.NOT_CHECKED))
            self._add(cases.RUN_TOGETHER, run)
            return cases.RUN_TOGETHER
        self._add(cases.FIRST, run)
        return cases.FIRST

    def _judge_stdout(self) -> Finding:
        point = "only moves on stdout"
        if self._stray is None:
            return Finding(point, Verdict.PASSED if self._slowest else Verdict.NOT_CHECKED)
        seen = (
            f"The bot wrote {self._stray}. The gateway skips such a line, but one without its "
            "newline destroys the next move."
        )
        return Finding(point, Verdict.FAILED, seen, TO_STDERR + ".")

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


async def _then_end_input(run: BotRun, lines: list[Line]) -> None:
    await send_lines(run, lines)
    await run.bot.end_input()


async def _line_by_line(run: BotRun, lines: list[Line]) -> None:
    pieces = b"".join(line.data for line in lines).splitlines(keepends=True)
    await trio.sleep(0 if run.times else _TIME_TO_START)
    for piece in pieces:
        await trio.sleep(_TIME_TO_TRICKLE / len(pieces))
        await run.bot.tell(piece)
