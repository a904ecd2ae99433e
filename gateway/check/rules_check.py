"""Asks a bot what its own rules say in a game's test positions, and reports the first mistake."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import trio

from turnwire.adapters import conversation, rules_check
from turnwire.adapters.game import Game, Position
from turnwire.adapters.rules_check import Mistake, RulesCase, RulesCheck
from turnwire.adapters.server_check import Finding, Verdict
from turnwire.adapters.wording import counted
from turnwire.codecs import Message

from ..errors import describe
from ..formats import Format
from ..log import Say
from .checked_bot import CheckedBot, open_bot, quote
from .report import Report, save_evidence

_MOST_LINES = 100_000
_TIME_TO_EXIT = 1.0
_HOW_TO_ANSWER = (
    "When the bot reads RULES_REQUEST, it must write one LEGAL line for each legal move of the "
    "last state, then RULES_END, and flush. A LEGAL line has the keys of the move, and these for "
    "what it leads to: {keys}. specs/rules-check.md describes them, and each starter of "
    "`turnwire new LANGUAGE --game blokus` has such a function. A class of the Python API defines "
    "rules_requested. If the bot was still working, give the check a longer --move-time."
)


@dataclass(frozen=True)
class RulesSetup:
    """What to check, and how."""

    game: Game
    rules: RulesCheck
    bot_format: Format
    seed: int
    patience: float
    """Seconds for the answer about one position."""

    folder: str
    """Where the input that led to a failure is saved."""


class _NoAnswer(Exception):
    """The text says what the bot did instead."""


class _AskedBot(CheckedBot):
    """Collects the answers to RULES_REQUEST."""

    lines: list[Message]
    is_complete = True

    async def ask(self, request: bytes, patience: float) -> list[Message]:
        """The LEGAL lines. Raises _NoAnswer."""
        self.lines, self.is_complete = [], False
        with trio.move_on_after(patience):
            await self.tell(request)
            while not (self.is_complete or self.is_gone or len(self.lines) > _MOST_LINES):
                await self._output_changed.park()
        if self.is_complete:
            return self.lines
        if self.refusal:
            raise _NoAnswer(f"The bot's answer cannot be read: {self.refusal}")
        if self.is_gone:
            raise _NoAnswer(f"Instead of answering, {await self.child.describe_departure()}")
        if self.lines:
            lines = counted(len(self.lines), "LEGAL line")
            raise _NoAnswer(f"After {lines}, no RULES_END came within {patience:g} s")
        raise _NoAnswer(f"No answer to RULES_REQUEST came within {patience:g} s")

    def _note(self, message: Message) -> None:
        kind = message.type.upper()
        if self.is_complete or kind not in (rules_check.LEGAL, rules_check.END):
            self.stray = self.stray or self.quoted(message)
            return
        if kind == rules_check.END:
            self.is_complete = True
        else:
            self.lines.append(message)
        self._output_changed.unpark_all()


class _Run:
    """One bot process, which is asked about all positions in turn."""

    def __init__(self, setup: RulesSetup, bot: _AskedBot, report: Report, say: Say) -> None:
        self._setup = setup
        self._bot = bot
        self._report = report
        self._say = say
        self._encoder = setup.bot_format.codec.encoder(setup.game.lines, lambda _: None)
        welcome = conversation.welcome(setup.game.name, setup.game.seats[0], None)
        self._opening = self._encoded(conversation.BEGIN_GAME, welcome)
        self._repeats = 0

    async def try_cases(self) -> None:
        await self._bot.tell(self._opening)
        for case in self._setup.rules.cases:
            # One mistake would fail most later cases too.
            if self._report.has_failures:
                self._report.add(Finding(case.name, Verdict.NOT_CHECKED))
            else:
                await self._try(case)
        if self._repeats:
            seen = f"{counted(self._repeats, 'LEGAL line')} named a move that was listed already."
            fix = "List each move once, however it can be spelled, or a search does it twice."
            self._report.add(Finding("each move once", Verdict.WARNED, seen, fix))
        with trio.move_on_after(_TIME_TO_EXIT):
            await self._bot.tell(self._encoded(conversation.END_GAME) + self._encoder.finish())
            await self._bot.end_input()
            await self._bot.child.wait()

    async def _try(self, case: RulesCase) -> None:
        rules, positions, moves = self._setup.rules, 0, 0
        for position in case.positions(Random(f"{self._setup.seed} {case.name}")):
            request = self._encoded(rules.state(position), rules_check.REQUEST)
            try:
                answer = await self._bot.ask(request, self._setup.patience)
            except _NoAnswer as error:
                self._fail(case, str(error), self._how_to_answer(), [], request)
                return
            outcome = rules.compare(position, answer, self._bot.quoted)
            if isinstance(outcome, Mistake):
                drawing = rules.draw(position, outcome.move)
                spec = f"specs/{self._setup.game.name}.md has all the rules."
                fix = f"{case.rule}. {spec}" if case.rule else spec
                self._fail(case, outcome.text, fix, drawing, request)
                return
            self._repeats += outcome
            positions, moves = positions + 1, moves + len(answer) - outcome
        seen = f"{counted(positions, 'position')}, {counted(moves, 'move')}"
        self._report.add(Finding(case.name, Verdict.PASSED, seen))

    def _fail(
        self, case: RulesCase, seen: str, fix: str, drawing: Sequence[str], request: bytes
    ) -> None:
        bot, folder = self._bot, self._setup.folder
        evidence = [*drawing, *(f"stderr: {line}" for line in bot.last_stderr)]
        if bot.stray:
            evidence.append(f"Ignored on stdout: {bot.stray}")
        if bot.unfinished:
            evidence.append(f"Without a newline on stdout: {quote(bot.unfinished)}")
        if drawing or bot.is_gone:
            try:
                name = f"{self._setup.game.name} {case.name}"
                path = save_evidence([self._opening, request], folder, name, ".txt")
                evidence.append(f"To debug it, give the bot this file as its stdin: {path}")
            except OSError as error:
                self._say(f"warning: cannot save the position in {folder}: {describe(error)}")
        self._report.add(Finding(case.name, Verdict.FAILED, f"{seen}.", fix), *evidence)

    def _how_to_answer(self) -> str:
        rules = self._setup.rules
        start: Position = next(iter(rules.cases[0].positions(Random(0))))
        keys = rules.result(start, start.after(start.legal_moves()[0]))
        return _HOW_TO_ANSWER.format(keys=", ".join(keys))

    def _encoded(self, *messages: Message) -> bytes:
        return b"".join(map(self._encoder.encode, messages))


async def check_rules(setup: RulesSetup, command: Sequence[str], say: Say) -> bool:
    """True if nothing failed."""
    report = Report()
    async with open_bot(command, setup.bot_format, _AskedBot) as bot:
        await _Run(setup, bot, report, say).try_cases()
    report.sum_up()
    return not report.has_failures
