"""What a session needs of a bot, and the endpoints for bots on TCP and on our stdin and stdout."""

import math
import os
from typing import TYPE_CHECKING, Protocol

import trio

from ..net.transport import StdioTransport, Transport
from ..process.child import PATIENCE_WHEN_BEHIND

if TYPE_CHECKING:  # a match's jobs use `launch` and `reaper`, and start faster without trio
    import trio

    from ..net.transport import Transport


class BotEndpoint(Protocol):
    @property
    def transport(self) -> "Transport": ...

    @property
    def may_be_script(self) -> bool:
        """Whether its input could be a list of moves that was written beforehand."""

    @property
    def is_person(self) -> bool: ...

    @property
    def longest_stall(self) -> float:
        """How long it may leave the last lines unread before they are dropped."""

    async def describe_departure(self) -> str:
        """Why nothing more comes from it, as a sentence about "the bot"."""

    async def wait_until_done(self, input_ended: "trio.Event", is_behind: bool) -> None:
        """Give it a bounded time to read the end of the game, and more if it `is_behind`."""


# What we sent stays readable after we close, unless the bot writes again before reading it.
_PATIENCE = 2.0


class SocketBot:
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
    longest_stall = math.inf  # like any filter, we wait for whoever reads our output

    def __init__(self) -> None:
        self.transport = StdioTransport()
        self.is_person = os.isatty(0)
        self.may_be_script = not self.is_person

    async def describe_departure(self) -> str:
        return "the bot closed the gateway's stdin or stdout"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        """What we wrote stays readable after we exit."""
