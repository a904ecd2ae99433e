"""The one way to run a child program: a bot in `play`, `match`, `check` or `replay`, or a job."""

import contextlib
import math
import os
import subprocess
import time
from collections import deque
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

import trio

from .. import output
from ..errors import Failure
from ..log import Say
from ..net.transport import READ_SIZE, Transport
from ..recording.tap import Side, Tap, Traffic
from . import launch
from .group import ProcessGroup

PATIENCE_WHEN_BEHIND = 10.0
_PATIENCE = 5.0
_MOMENT = 1.0
_COST_OF_A_CHUNK = 100
_USES_DESCRIPTORS = os.name == "posix"
# A Python bot then needs no flush, and reads UTF-8 on Windows too.
_DEFAULT_ENVIRONMENT = {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}


class CannotStart(Failure):
    """The system does not execute a program. The arguments are the program and the cause."""

    WORDS = "cannot start "

    def __str__(self) -> str:
        return self.WORDS + "{}: {}".format(*self.args)


class StderrTail(Tap):
    """Keeps about the last `limit` bytes of a child's stderr, with the time of each chunk."""

    def __init__(self, limit: int) -> None:
        super().__init__(Traffic(), 0)
        self.chunks: deque[tuple[float, bytes]] = deque()
        self.dropped = 0
        self._room = limit

    def passed(self, sender: Side, data: bytes) -> None:
        self.chunks.append((time.perf_counter(), data))
        self._room -= len(data) + _COST_OF_A_CHUNK
        while self._room < 0 and len(self.chunks) > 1:
            size = len(self.chunks.popleft()[1])
            self._room += size + _COST_OF_A_CHUNK
            self.dropped += size

    def lines(self) -> list[str]:
        data = b"".join(chunk for _, chunk in self.chunks).rstrip()
        return [line.decode(errors="replace") for line in data.splitlines()]


class PipeTransport(Transport):
    """A child's stdin and stdout.

    On POSIX it uses the descriptors directly, which saves two trips through the scheduler for each
    move. Windows' pipes can only be used through trio's streams.
    """

    def __init__(self, stdin: Any, stdout: Any) -> None:
        self._stdin, self._stdout = stdin, stdout
        self._has_writer = True

    def send_now(self, data: bytes) -> int:
        # `send` reports a broken pipe, so that the ending for a crashed bot is still recorded.
        try:
            return os.write(self._stdin.fileno(), data) if _USES_DESCRIPTORS else 0
        except (BlockingIOError, BrokenPipeError):
            return 0

    async def send(self, data: bytes) -> None:
        try:
            await self._stdin.send_all(data)
        except trio.BrokenResourceError as error:
            raise BrokenPipeError from error

    async def receive(self) -> bytes:
        if not _USES_DESCRIPTORS:
            try:
                return bytes(await self._stdout.receive_some(READ_SIZE))
            except trio.BrokenResourceError as error:
                raise BrokenPipeError from error
        if self._has_writer:
            with contextlib.suppress(trio.ClosedResourceError):  # raised by `writer_has_exited`
                await trio.lowlevel.wait_readable(self._stdout)
        else:
            await trio.lowlevel.checkpoint()
        return await self.receive_waiting()

    async def receive_waiting(self) -> bytes:
        """What has arrived already, which may be nothing."""
        try:
            if _USES_DESCRIPTORS:
                return os.read(self._stdout.fileno(), READ_SIZE)
            with trio.CancelScope() as scope:
                scope.deadline = -math.inf  # set afterwards, so that the read still begins
                return await self.receive()
        except OSError:
            pass
        return b""

    def writer_has_exited(self) -> None:
        """The input ends after what is waiting, even if a stray process holds the pipe open."""
        self._has_writer = False
        if _USES_DESCRIPTORS:
            trio.lowlevel.notify_closing(self._stdout)

    async def close_output(self) -> None:
        await self._stdin.aclose()


class ChildBot:
    """A running child program, which a session can use as its bot's endpoint."""

    may_be_script = False
    is_person = False
    longest_stall = PATIENCE_WHEN_BEHIND

    def __init__(self, process: trio.Process, group: ProcessGroup, say: Say, role: str) -> None:
        self.transport = PipeTransport(process.stdin, process.stdout)
        self.wait = process.wait
        self.kill = group.kill
        self._process = process
        self._group = group
        self._say = say
        self._role = role
        self._stderr_ended = trio.Event()
        self._was_described = False

    @property
    def exit_status(self) -> int | None:
        return self._process.returncode

    async def describe_departure(self) -> str:
        self._was_described = True
        await self._wait_for_last_words()
        return f"{self._role} {launch.describe_status(self.exit_status)}"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        with trio.move_on_after(PATIENCE_WHEN_BEHIND if is_behind else _PATIENCE):
            await self.wait()
        if self.exit_status is None:
            self._say("the bot did not exit after END|Game, so it is stopped")
        elif self.exit_status and not self._was_described:
            self._say(f"after the game, {await self.describe_departure()}")

    async def watch(self) -> None:
        """Ends what the child leaves behind, which would hold its pipes open and hide its exit."""
        await self.wait()
        self.kill()
        if self._process.stderr:
            self.transport.writer_has_exited()

    async def pass_on_stderr(self, tap: Tap, is_shown: bool, scope: trio.CancelScope) -> None:
        stream = self._process.stderr or self._process.stdout
        assert stream
        with scope, contextlib.suppress(trio.BrokenResourceError):
            async for data in stream:
                tap.passed("stderr", bytes(data))
                if is_shown:
                    output.stderr.write(bytes(data))
        tap.flush("stderr")
        self._stderr_ended.set()

    async def stop(self) -> None:
        if self.exit_status is None:
            self._group.ask_to_stop()
            with trio.move_on_after(_MOMENT):
                await self.wait()
        self.kill()
        await self._wait_for_last_words()

    async def _wait_for_last_words(self) -> None:
        with trio.move_on_after(_MOMENT):
            await self.wait()
            await self._stderr_ended.wait()


@contextlib.asynccontextmanager
async def open_child(
    command: Sequence[str],
    tap: Tap,
    say: Say = lambda _: None,
    role: str = "the bot",
    *,
    environment: Mapping[str, str] | None = None,
    folder: str = "",
    logs_to_stdout: bool = False,
) -> AsyncIterator[ChildBot]:
    """Run a program until the block ends. Raises CannotStart.

    Its stderr goes to the tap, and unless that is a `StderrTail`, to our own. If it
    `logs_to_stdout`, that goes the same way. `environment` is added to ours.
    """
    group = ProcessGroup()
    async with contextlib.AsyncExitStack() as cleanup:
        cleanup.callback(group.kill)
        try:
            process = await group.start(
                launch.resolve(command, folder),
                {**_DEFAULT_ENVIRONMENT, **os.environ, **(environment or {})},
                cwd=folder or None,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if logs_to_stdout else subprocess.PIPE,
            )
        except OSError as error:
            cause = launch.explain(command[0], error, folder)
            raise CannotStart(f"{role} '{command[0]}'", cause) from None
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            cleanup.push_async_callback(trio.aclose_forcefully, pipe)
        child = ChildBot(process, group, say, role)
        async with trio.open_nursery() as nursery:
            passing = trio.CancelScope(shield=True)
            nursery.start_soon(child.pass_on_stderr, tap, not isinstance(tap, StderrTail), passing)
            nursery.start_soon(child.watch)
            try:
                yield child
            finally:
                with trio.CancelScope(shield=True):
                    await child.stop()
                passing.cancel()
                nursery.cancel_scope.cancel()
