"""The gateway's side of a bot class, which runs in a child process, the parent, or a thread.

In each case the bot reads and writes lines on a socket, so it is timed like any other bot.
`bot.runner` is the other side, and describes the reports.
"""

import contextlib
import json
import os
import re
import sys
from collections.abc import AsyncIterator, Callable

import trio

from turnwire.codecs.text import to_text

from ..bot.driver import BotMethods
from ..bot.loading import load_bot
from ..bot.runner import Runner, run_class
from ..errors import Failure, describe
from ..log import Say
from ..net.transport import SocketTransport
from ..output import write_text
from ..process import launch
from ..process.child import PATIENCE_WHEN_BEHIND
from ..process.group import ProcessGroup
from ..process.python_call import Sockets, python_call
from ..recording.tap import Tap

_EXIT_TIMEOUT = 1.0
# In faulthandler's traceback, the frames that only lead to the bot's code come last.
_OUR_FRAMES = re.compile(rb'  File "[^\n]*gateway.bot.(driver|loading|runner)\.py".*', re.DOTALL)


class ClassBot:
    """The endpoint of a bot class: its lines, and the reports of its runner."""

    may_be_script = False
    is_person = False
    longest_stall = PATIENCE_WHEN_BEHIND

    def __init__(self, sockets: Sockets, tap: Tap, say: Say) -> None:
        self.transport = SocketTransport(sockets.lines)
        self.reports = SocketTransport(sockets.reports)
        self.process: trio.Process | None = None
        self.has_ended = trio.Event()
        self._tap = tap
        self._say = say
        self._unread = b""
        self._end_reason = ""
        self._was_described = False

    async def wait_until_ready(self) -> None:
        status, reason = await self._next_report() or await self._describe_crash()
        if status:
            failure = Failure(reason)
            failure.exit_status = status
            raise failure

    async def watch(self, on_kill: Callable[[], None] | None = None) -> None:
        """Wait for the bot's end. Calls `on_kill` if the runner disappears without a crash."""
        if report := await self._next_report():
            self._end_reason = report[1] and f"the bot {report[1]}"
            self.has_ended.set()
            await self._next_report()
        if on_kill and not self._unread:
            on_kill()
        elif not report:
            self._end_reason = (await self._describe_crash())[1]
            self.has_ended.set()

    async def describe_departure(self) -> str:
        self._was_described = True
        with trio.move_on_after(2 * _EXIT_TIMEOUT):
            await self.has_ended.wait()
        return self._end_reason or "the bot exited"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        with trio.move_on_after(PATIENCE_WHEN_BEHIND):
            await self.has_ended.wait()
        if not self.has_ended.is_set():
            self._say("the bot is still busy after the game, so it is stopped")
        elif self._end_reason and not self._was_described:
            self._say(f"after the game, {self._end_reason}")

    def close(self) -> None:
        self.transport.close()
        self.reports.close()

    async def _next_report(self) -> tuple[int, str] | None:
        """The next status and reason; None if the runner has disconnected."""
        while b"\n" not in self._unread.partition(b"\0")[2]:
            data = b""
            with contextlib.suppress(OSError):
                data = await self.reports.receive()
            if not data:
                return None
            self._unread += data
        traceback, _, rest = self._unread.partition(b"\0")
        line, _, self._unread = rest.partition(b"\n")
        self._show(traceback)
        status, reason = json.loads(line)
        return status, reason

    async def _describe_crash(self) -> tuple[int, str]:
        self._show(_OUR_FRAMES.sub(b"", self._unread))
        if self.process is None:
            return 1, "the bot crashed" if self._unread else "the bot was stopped"
        with trio.move_on_after(_EXIT_TIMEOUT):
            await self.process.wait()
        status = self.process.returncode
        return max(status or 1, 1), f"the bot {launch.describe_status(status)}"

    def _show(self, traceback: bytes) -> None:
        if traceback:
            self._tap.passed("stderr", traceback)
            self._tap.flush("stderr")
            write_text(to_text(traceback), wait=False)


@contextlib.asynccontextmanager
async def _watching(
    bot: ClassBot, on_kill: Callable[[], None] | None = None
) -> AsyncIterator[None]:
    await bot.wait_until_ready()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(bot.watch, on_kill)
        yield
        nursery.cancel_scope.cancel()


@contextlib.asynccontextmanager
async def open_in_child(
    main: Callable[..., int], arguments: tuple[object, ...], tap: Tap, say: Say
) -> AsyncIterator[ClassBot]:
    """Start a child that runs `main(sockets, *arguments)` on our stdin, stdout and stderr."""
    ours, theirs = Sockets.pair()
    bot, group = ClassBot(ours, tap, say), ProcessGroup()
    try:
        command, options = python_call(main, theirs, *arguments)
        try:
            bot.process = await group.start(command, os.environ, **options)
        except OSError as error:
            raise Failure(f"cannot start Python for the bot: {describe(error)}") from None
        finally:
            theirs.close()
        async with _watching(bot):
            yield bot
        bot.close()
        if bot.has_ended.is_set():
            with trio.move_on_after(PATIENCE_WHEN_BEHIND):  # it may save its work at exit
                await bot.process.wait()
    finally:
        bot.close()
        with trio.move_on_after(_EXIT_TIMEOUT, shield=True):
            if bot.process:
                await bot.process.wait()
        group.kill()
        with trio.move_on_after(_EXIT_TIMEOUT, shield=True):
            if bot.process:
                await bot.process.wait()


@contextlib.asynccontextmanager
async def open_in_parent(sockets: Sockets, tap: Tap, say: Say) -> AsyncIterator[ClassBot]:
    """Ask the parent to create its bot. If the parent is stopped, the block is cancelled."""
    with contextlib.closing(ClassBot(sockets, tap, say)) as bot, trio.CancelScope() as scope:
        with contextlib.suppress(OSError):
            await bot.reports.send(b"\n")
        async with _watching(bot, scope.cancel):
            yield bot


@contextlib.asynccontextmanager
async def open_in_thread(
    make_bot: Callable[[], BotMethods], tap: Tap, say: Say
) -> AsyncIterator[ClassBot]:
    """Run the bot in our interpreter, where it delays our timers while it holds the GIL."""
    ours, theirs = Sockets.pair()
    bot, runner = ClassBot(ours, tap, say), Runner(theirs)
    try:
        runner.start(make_bot)
        async with _watching(bot):
            yield bot
    finally:
        bot.close()
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(runner.stop)
        theirs.close()


def open_logic_class(
    name: str, tap: Tap, say: Say
) -> contextlib.AbstractAsyncContextManager[ClassBot]:
    """Start the bot that `--logic_class` names, in a child process where possible."""
    # A debugger may not follow into a child process, and a child has another __main__.
    if sys.gettrace() or "pydevd" in sys.modules or name.startswith("__main__:"):
        return open_in_thread(lambda: load_bot(name), tap, say)
    return open_in_child(run_class, (name,), tap, say)
