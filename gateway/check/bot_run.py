"""One run of the bot in one game, and the steps that the cases are made of."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import trio

from turnwire.codecs import Message

from .checked_bot import CheckedBot
from .checked_game import CheckedGame, Line

Delivery = Callable[["BotRun", list[Line]], Awaitable[None]]
"""A way to send the bot its lines for one move."""

_MOMENT = 0.3
_TIME_TO_DELIVER = 5.0
_TIME_TO_EXIT = 5.0


class Fault(Exception):
    """Something that the bot did wrong. `diagnosis` puts it into words."""


@dataclass
class Silent(Fault):
    seconds: float


@dataclass
class Left(Fault):
    how: str


@dataclass
class Unasked(Fault):
    move: str


@dataclass
class Refused(Fault):
    move: str
    reason: str


class DidNotExit(Fault):
    """The bot kept running after the end of its input."""


@dataclass
class Crashed(Fault):
    """The bot exited with an error after the end of its input."""

    how: str
    status: int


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
        if waiting.cancelled_caught:
            raise Silent(self.patience)
        if self.bot.refusal:
            raise Left(f"the gateway would leave the game because {self.bot.refusal}")
        if not self.bot.moves:
            raise Left(await self.bot.child.describe_departure())
        self.times.append(max(0.0, self.bot.moved_at - asked_at))
        self.bot.moves -= 1
        return self.bot.move

    async def submit(self, move: Message) -> None:
        self.game.play(move)
        self.lines = self.game.next_lines()
        if self.lines[0].message.type == "ERROR":
            # A bot that moves unasked is one move ahead, which makes good moves look bad.
            await self.expect_quiet(_MOMENT)
            raise Refused(self.bot.quoted(move), self.lines[0].message.data["message"])

    def expect_no_move(self) -> None:
        if self.bot.moves:
            raise Unasked(self.bot.quoted(self.bot.move))

    async def expect_quiet(self, seconds: float) -> None:
        with trio.move_on_after(seconds):
            await self.bot.wait_for_move()
        self.expect_no_move()

    async def expect_exit(self, last: bytes) -> None:
        """Send `last`, end its input, and wait for it to exit."""
        with trio.move_on_after(max(self.patience, _TIME_TO_EXIT)):
            await self.bot.tell(last)
            await self.bot.end_input()
            await self.bot.child.wait()
        status = self.bot.child.exit_status
        if status is None:
            raise DidNotExit
        if status:
            raise Crashed(await self.bot.child.describe_departure(), status)
