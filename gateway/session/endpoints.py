"""What a session needs of a bot, and the endpoints for bots on TCP and on our stdin and stdout."""

import math
import os
from typing import Protocol

import trio

from ..net.transport import StdioTransport, Transport
from ..process.child import PATIENCE_WHEN_BEHIND

# What we sent stays readable after we close, unless the bot writes again before reading it.
_PATIENCE = 2.0


class BotEndpoint(Protocol):
    """The way that a bot is attached: its transport, and how to treat it at the end."""

    may_be_script: bool
    """Whether its input could be a list of moves that was written beforehand."""

    is_person: bool
    longest_stall: float
    """How many seconds it may leave the last lines unread before they are dropped."""

    @property
    def transport(self) -> Transport: ...

    async def describe_departure(self) -> str:
        """Why nothing more comes from it, as a sentence about "the bot"."""

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        """Give it a bounded time to read the end of the game, and more if it `is_behind`."""


class SocketBot:
    """A bot that has connected over TCP."""

    may_be_script = False
    is_person = False
    longest_stall = PATIENCE_WHEN_BEHIND

    def __init__(self, transport: Transport) -> None:
        self.transport = transport

    async def describe_departure(self) -> str:
        return "the bot closed its connection"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        with trio.move_on_after(PATIENCE_WHEN_BEHIND if is_behind else _PATIENCE):
            await input_ended.wait()


class StdioBot:
    """A bot, a file of moves or a person on our own stdin and stdout."""

    longest_stall = math.inf  # like any filter, we wait for whoever reads our output

    def __init__(self) -> None:
        self.transport = StdioTransport()
        self.is_person = os.isatty(0)
        self.may_be_script = not self.is_person

    async def describe_departure(self) -> str:
        return "the bot closed the gateway's stdin or stdout"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        """What we wrote stays readable after we exit."""
