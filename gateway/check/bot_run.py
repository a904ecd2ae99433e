"""One run of the bot in one game, and the steps that the cases are made of."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import trio

from turnwire.adapters.server_check import Verdict
from turnwire.codecs import Message

from .checked_bot import CheckedBot, quote
from .checked_game import CheckedGame, Line

Delivery = Callable[["BotRun", list[Line]], Awaitable[None]]
"""A way to send the bot its lines for one move."""

_MOMENT = 0.3
_TIME_TO_DELIVER = 5.0
_TIME_TO_EXIT = 5.0

TO_STDERR = (
    "Write debug output to stderr: print(..., file=sys.stderr) in Python, fprintf(stderr, ...) in "
    "C, std::cerr in C++, System.err in Java, console.error in JavaScript"
)
FLUSH = (
    "End each move with a newline and flush at once: print(move, flush=True) in Python, "
    "fflush(stdout) in C, std::endl in C++, flush() in Java, $stdout.flush in Ruby. Answer inside "
    "the loop that reads, not after it"
)


@dataclass
class Fault(Exception):
    """What the bot did wrong, and what to change, in words for a beginner."""

    seen: str
    fix: str = ""
    verdict: Verdict = Verdict.FAILED


class Silent(Fault):
    """No move came in time."""


class Unasked(Fault):
    """A move came without a request."""


async def send_lines(run: "BotRun", lines: list[Line]) -> None:
    for line in lines:
        await run.bot.tell(line.data)


class BotRun:
    """A bot in a game. Each step raises a Fault if the bot does wrong."""

    def __init__(
        self, game: CheckedGame, bot: CheckedBot, patience: float, lines: list[Line]
    ) -> None:
        self.game = game
        self.bot = bot
        self.patience = patience
        self.times: list[float] = []
        """Seconds for each answer. The first includes the start of the process."""

        self.lines = lines
        """What the bot is to be told next."""

        self.fault: Fault | None = None
        self.remark: str | None = None

    async def play(self, moves: int, deliver: Delivery = send_lines) -> None:
        for _ in range(moves):
            if self.game.is_playing:
                await self.submit(await self.ask(deliver))

    async def ask(self, deliver: Delivery = send_lines) -> Message:
        self.expect_no_move()
        # A bot that does not read would hold up the delivery for ever.
        with trio.move_on_after(self.patience + _TIME_TO_DELIVER) as waiting:
            await deliver(self, self.lines)
            asked_at = trio.current_time()
            waiting.deadline = asked_at + self.patience
            await self.bot.wait_for_move()
        request = f"request {len(self.times) + 1}"
        if waiting.cancelled_caught:
            raise self._explain_silence(f"No move came within {self.patience:g} s of {request}")
        if self.bot.refusal or not self.bot.moves:
            raise await self._explain_departure(f"Instead of an answer to {request}")
        self.times.append(max(0.0, self.bot.moved_at - asked_at))
        self.bot.moves -= 1
        return self.bot.move

    async def submit(self, move: Message) -> None:
        self.game.play(move)
        self.lines = self.game.next_lines()
        if self.lines[0].message.type == "ERROR":
            # A bot that moves unasked is one move ahead, which makes good moves look bad.
            await self.expect_quiet(_MOMENT)
            reason = self.lines[0].message.data["message"]
            raise Fault(
                f"Move {len(self.times)}, {self.bot.quoted(move)}, was refused: {reason}",
                "Send back one of the moves of the latest LegalMoves as it stands, and forget the "
                "old list when a new one begins. WELCOME says which seat is yours",
            )

    def expect_no_move(self) -> None:
        if self.bot.moves:
            raise Unasked(
                f"The bot wrote {self.bot.quoted(self.bot.move)} without being asked",
                "Write exactly one move for each MOVE_REQUEST, and none after a state, a list or "
                "an ERROR. If you print the lines that you read, print them to stderr",
            )

    async def expect_quiet(self, seconds: float) -> None:
        with trio.move_on_after(seconds):
            await self.bot.wait_for_move()
        self.expect_no_move()

    async def expect_exit(self, last: bytes, has_result: bool) -> None:
        """Send `last`, end its input, and wait for it to exit."""
        with trio.move_on_after(max(self.patience, _TIME_TO_EXIT)):
            await self.bot.tell(last)
            await self.bot.end_input()
            await self.bot.child.wait()
        status = self.bot.child.exit_status
        if status is None:
            raise Fault("The bot did not exit after its input had ended")
        if status:
            departure = await self.bot.child.describe_departure()
            # A shell script ends with the status of its last test, and a bot may mean to complain.
            if 0 < status < 128 and not (has_result and self.bot.last_stderr):
                raise Fault(f"The bot exited with status {status}", verdict=Verdict.WARNED)
            raise Fault(f"At the end, {departure}")

    def _explain_silence(self, seen: str) -> Silent:
        bot = self.bot
        example = f"{quote(self.game.builtin_move().data)} (--format {bot.format.name})"
        if bot.unfinished:
            return Silent(
                f"{seen}. The bot wrote {quote(bot.unfinished)}, but did not finish it",
                f"End each move with a newline (\\n), then flush. A whole move is {example}",
            )
        if bot.stray:
            return Silent(
                f"{seen}. The bot wrote {bot.stray}, which is not a move",
                f"Write the move on a line of its own, such as {example}, and flush. {TO_STDERR}",
            )
        return Silent(
            seen,
            f"Read stdin line by line; after each MOVE_REQUEST write a move such as {example} to "
            "stdout, and flush. A line that you read still has its newline, so strip it before you "
            "compare. If the bot was still thinking, make it faster or give the check a longer "
            "--move-time",
        )

    async def _explain_departure(self, when: str) -> Fault:
        bot, format = self.bot, self.bot.format.name
        if bot.refusal:
            seen = f"{when}, the gateway would leave the game because {bot.refusal}"
            return Fault(seen, f"Write one short line for each move. {TO_STDERR}")
        seen = f"{when}, {await bot.child.describe_departure()}"
        if bot.child.exit_status != 0:
            where = "The bot's stderr, above, says" if bot.last_stderr else "A debugger will say"
            speak = f"It must speak {format} lines on its stdin and stdout"
            return Fault(seen, f"{where} where it stopped. {speak}")
        whole = ", and compare whole lines: END|GameState also starts with END|Game"
        ending = f"END|Game{whole}" if format == "pipe" else "the message END"
        return Fault(seen, f"Keep reading and answering in a loop until {ending}")
