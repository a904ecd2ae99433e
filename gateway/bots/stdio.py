"""A bot on the gateway's own stdin and stdout.

Threads do the waiting. That works alike for pipes, files and terminals, on Windows too, and
leaves a shared terminal in blocking mode.
"""

import math
import os
from typing import BinaryIO

import trio

from ..errors import Failure, describe
from ..transport import READ_SIZE


def open_standard(descriptor: int) -> BinaryIO:
    """Unbuffered, so that a thread left waiting holds no lock when the program exits."""
    if descriptor == 0:
        return open(descriptor, "rb", buffering=0, closefd=False)
    return open(descriptor, "wb", buffering=0, closefd=False)


async def write_all(file: BinaryIO, data: bytes) -> None:
    while data:
        written = await trio.to_thread.run_sync(file.write, data, abandon_on_cancel=True)
        if written is None:  # whoever started us made it non-blocking
            await trio.lowlevel.wait_writable(file.fileno())
        data = data[written or 0 :]


class StdioTransport:
    def __init__(self) -> None:
        try:
            self._input, self._output = open_standard(0), open_standard(1)
        except OSError as error:
            raise Failure(f"--stdio needs stdin and stdout: {describe(error)}") from None

    def send_now(self, data: bytes) -> int:
        return 0

    async def send(self, data: bytes) -> None:
        await write_all(self._output, data)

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
