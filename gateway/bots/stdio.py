"""A bot on the gateway's own stdin and stdout.

Threads do the waiting. That works alike for pipes, files and terminals, on Windows too, and
leaves a shared terminal in blocking mode.
"""

import math
import os
import sys

import trio

from ..errors import Failure
from ..output import open_standard, write_all
from ..transport import READ_SIZE


class StdioTransport:
    def __init__(self) -> None:
        if not (sys.__stdin__ and sys.__stdout__):
            raise Failure("stdin or stdout is closed, so there is nobody to play with")
        self._input, self._output = open_standard(0), open_standard(1)

    def send_now(self, data: bytes) -> int:
        return 0

    async def send(self, data: bytes) -> None:
        await trio.to_thread.run_sync(write_all, self._output, data, abandon_on_cancel=True)

    async def receive(self) -> bytes:
        while True:
            data = await trio.to_thread.run_sync(
                self._input.read, READ_SIZE, abandon_on_cancel=True
            )
            if data is not None:
                return data
            await trio.lowlevel.wait_readable(self._input.fileno())

    def expect_more(self) -> None:
        pass

    async def close_output(self) -> None:
        """The program exits next, which closes it."""

    def close(self) -> None:
        """The descriptors belong to the program."""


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
