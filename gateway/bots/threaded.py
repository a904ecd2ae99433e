"""A Python bot on a thread of its own, so that the gateway's timers run while it thinks.

It reads and writes real lines on a socket pair, and so is late, or behind, like any other bot.
"""

import contextlib
import ctypes
import sys
import threading
from collections.abc import AsyncIterator

import trio

from .. import bot as api
from ..bot.talk import own_traceback, talk
from ..log import Say
from ..traffic import Tap
from ..transport import SocketTransport
from . import PATIENCE_WHEN_BEHIND
from .pair import socket_pair

_MOMENT = 0.5


class ThreadedBot:
    may_be_script = False
    is_person = False
    longest_stall = PATIENCE_WHEN_BEHIND

    def __init__(self, logic: api.Bot, tap: Tap, say: Say) -> None:
        ours, self._its_end = socket_pair()
        self.transport = SocketTransport(ours)
        self._logic = logic
        self._tap = tap
        self._say = say
        self._thread = threading.Thread(target=self._run, name="turnwire bot", daemon=True)
        self._fault: BaseException | None = None
        self._is_talking = True

    def start(self) -> None:
        self._thread.start()

    async def describe_departure(self) -> str:
        fault, self._fault = self._fault, None
        if fault is None or isinstance(fault, SystemExit):
            return "the bot exited" + (f" ({fault})" if fault and str(fault) else "")
        text = own_traceback(fault)
        self._tap.passed("stderr", text.encode(errors="backslashreplace"))
        self._tap.flush("stderr")
        with contextlib.suppress(OSError, ValueError):
            print(text, end="", file=sys.stderr)
        return f"the bot crashed with {type(fault).__name__}"

    async def wait_until_done(self, input_ended: trio.Event, is_behind: bool) -> None:
        with trio.move_on_after(PATIENCE_WHEN_BEHIND):
            await input_ended.wait()
        if not input_ended.is_set():
            self._say("the bot is still busy after the game, so it is stopped")
        elif self._fault:
            self._say(f"after the game, {await self.describe_departure()}")

    async def stop(self) -> None:
        """A thread left thinking would slow the program, and spoil its exit if it prints."""
        self.transport.close()
        if self._is_talking:
            thread = ctypes.c_ulong(self._thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(SystemExit))
        await trio.to_thread.run_sync(self._thread.join, _MOMENT)

    def _run(self) -> None:
        with self._its_end, self._its_end.makefile("rb") as lines:
            try:
                talk(self._logic, lines, self._its_end.sendall)
            except BaseException as fault:
                self._fault = fault
            self._is_talking = False


@contextlib.asynccontextmanager
async def open_threaded(logic: api.Bot, tap: Tap, say: Say) -> AsyncIterator[ThreadedBot]:
    bot = ThreadedBot(logic, tap, say)
    bot.start()
    try:
        yield bot
    finally:
        with trio.CancelScope(shield=True):
            await bot.stop()
