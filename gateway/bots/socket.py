"""A bot that has connected over TCP."""

import trio

from ..transport import Transport
from . import PATIENCE_WHEN_BEHIND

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
