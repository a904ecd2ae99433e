"""One run of the bot in one game, and the steps that the cases are made of."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import trio

from .candidate import Candidate
from .table import Table, Told

Delivery = Callable[["Trial", list[Told]], Awaitable[None]]
"""Brings the lines of one round to the bot."""

_MOMENT = 0.3
_TIME_TO_DELIVER = 5.0
_TIME_TO_EXIT = 5.0


class Fault(Exception):
    """The bot did wrong."""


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


class Lingers(Fault):
    """It runs on after the end of its input."""


@dataclass
class Crashed(Fault):
    """After the end of its input."""

    how: str
    status: int


async def plainly(trial: "Trial", lines: list[Told]) -> None:
    for told in lines:
        await trial.bot.tell(told.data)


class Trial:
    def __init__(self, table: Table, bot: Candidate, patience: float, lines: list[Told]) -> None:
        self.table = table
        self.bot = bot
        self.patience = patience
        self.times: list[float] = []
        """Seconds for each answer. The first includes the start of the process."""

        self.lines = lines
        """What the bot is to be told next."""

    async def play(self, moves: int, deliver: Delivery = plainly) -> None:
        for _ in range(moves):
            if not self.table.is_over:
                await self.submit(await self.ask(deliver))

    async def ask(self, deliver: Delivery = plainly) -> bytes:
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
        return self.bot.take_move()

    async def submit(self, answer: bytes) -> None:
        move = self.bot.move
        self.table.play(answer)
        self.lines = await self.table.next_round()
        if self.lines[0].message.type == "ERROR":
            # A bot that moves unasked is one move ahead, which makes good moves look bad.
            await self.expect_quiet(_MOMENT)
            raise Refused(move, self.lines[0].message.data["message"])

    def expect_no_move(self) -> None:
        if self.bot.moves:
            raise Unasked(self.bot.move)

    async def expect_quiet(self, seconds: float) -> None:
        with trio.move_on_after(seconds):
            await self.bot.wait_for_move()
        self.expect_no_move()

    async def expect_exit(self, last: bytes) -> None:
        """Once it has been told `last`, its input ends."""
        with trio.move_on_after(max(self.patience, _TIME_TO_EXIT)):
            await self.bot.tell(last)
            await self.bot.end_input()
            await self.bot.child.wait()
        status = self.bot.child.exit_status
        if status is None:
            raise Lingers
        if status:
            raise Crashed(await self.bot.child.describe_departure(), status)
