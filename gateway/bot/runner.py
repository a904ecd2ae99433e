"""Runs a bot class for a gateway, which is usually another process.

Two sockets connect them. One carries the bot's lines. On the other, the runner sends one report
when the bot is ready and one when it has ended, and the gateway closes it when it is done.
A report is a traceback, which may be empty, then NUL and a line of JSON: [status, reason].
"""

import contextlib
import ctypes
import faulthandler
import functools
import json
import os
import runpy
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NoReturn

from .. import output
from ..errors import Failure
from ..process.python_call import Sockets
from .base import Bot
from .driver import BotMethods, bot_traceback, new_bot, play_game
from .loading import load_bot

_STOP_TIMEOUT = 0.5
_FLUSH_TIMEOUT = 0.1


class Runner:
    """Plays a bot on a thread, so that the main thread can end the program while it thinks."""

    def __init__(self, sockets: Sockets) -> None:
        self._sockets = sockets
        self._thread: threading.Thread | None = None
        self._is_playing = False

    def start(self, make_bot: Callable[[], BotMethods]) -> None:
        try:
            bot = make_bot()
        except Failure as failure:
            self.report_failure(failure)
            return
        self._report()
        self._is_playing = True
        self._thread = threading.Thread(
            target=self._run_bot, args=[bot], name="turnwire bot", daemon=True
        )
        self._thread.start()

    def report_failure(self, failure: Failure) -> None:
        self._report(bot_traceback(failure.__cause__), failure.exit_status, str(failure))

    def stop(self) -> None:
        """End the bot's thread, which would slow the program and could print during its exit."""
        if self._thread:
            if self._is_playing:
                thread = ctypes.c_ulong(self._thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(SystemExit))
            self._thread.join(_STOP_TIMEOUT)

    def play(self, make_bot: Callable[[], BotMethods]) -> None:
        """Start the bot, and stop it when the gateway disconnects."""
        try:
            self.start(make_bot)
            self.wait_for_gateway()
        finally:
            # This comes first, or the gateway would take the bot's end for a crash and play on.
            with contextlib.suppress(OSError):
                self._sockets.reports.shutdown(socket.SHUT_WR)
            self.stop()

    def wait_for_gateway(self) -> bool:
        """Wait for a byte from the gateway. False if it disconnects instead."""
        with contextlib.suppress(ConnectionError):
            return bool(self._sockets.reports.recv(1))
        return False

    def _run_bot(self, bot: BotMethods) -> None:
        connection = self._sockets.lines
        with connection, connection.makefile("rb") as lines:
            try:
                play_game(bot, lines, connection.sendall)
                self._report()
            except SystemExit as error:
                self._report("", 1, "exited" + (f" ({error})" if str(error) else ""))
            except BaseException as error:
                self._report(bot_traceback(error), 1, f"crashed with {type(error).__name__}")
            self._is_playing = False

    def _report(self, traceback: str = "", status: int = 0, reason: str = "") -> None:
        text = traceback.replace("\0", "\\0") + f"\0{json.dumps([status, reason])}\n"
        with contextlib.suppress(OSError):
            self._sockets.reports.sendall(text.encode(errors="backslashreplace"))


def run_class(sockets: Sockets, logic_class: str) -> int:
    """The main function of the gateway's child process for `--logic_class`."""
    # If called on import, main() would find our flags in sys.argv and start gateways endlessly.
    _replace_main(lambda _: None)
    with process_runner(sockets) as runner:
        runner.play(lambda: load_bot(logic_class))
    return 0


def run_script(sockets: Sockets, name: str, is_module: bool) -> int:
    """The child's main function for a packed program, whose `main()` plays for our gateway."""
    with process_runner(sockets) as runner:
        _replace_main(lambda bot_class: runner.play(lambda: new_bot(bot_class)))
        try:
            if is_module:
                sys.path.insert(0, os.getcwd())
                runpy.run_module(name, run_name="__main__", alter_sys=True)
            else:
                sys.path.insert(0, os.path.dirname(os.path.abspath(name)))
                runpy.run_path(name, run_name="__main__")
            failure = Failure(
                f"{name} ended without calling its bot's main(), so no game was played; "
                "always call it, or pack again with --logic_class FILE:CLASS"
            )
        except Exception as error:
            failure = Failure(f"{name} raised {type(error).__name__}")
            failure.__cause__ = error
        runner.report_failure(failure)
    return 1


def _replace_main(action: Callable[[type[Bot]], None]) -> None:
    def main(cls: type[Bot], flags: Sequence[str] | None = None) -> NoReturn:
        action(cls)
        sys.exit(0)

    Bot.main = classmethod(main)  # type: ignore[method-assign, assignment]


@contextlib.contextmanager
def process_runner(sockets: Sockets) -> Iterator[Runner]:
    """A runner with output queues and crash reports, for a process that has no gateway in it."""
    with _queued_output(), _reporting_crashes(sockets):
        yield Runner(sockets)


@contextlib.contextmanager
def _queued_output() -> Iterator[None]:
    """Keep `print` from waiting for a pipe that nobody reads. A terminal is not changed.

    This replaces the raw stream's write, because log handlers may already hold sys.stdout.
    """
    queues = {}
    for stream, queue in ((sys.__stdout__, output.stdout), (sys.__stderr__, output.stderr)):
        with contextlib.suppress(ValueError):  # the bot has closed or detached it
            if stream and not stream.isatty():
                queues[getattr(stream.buffer, "raw", stream.buffer)] = queue

    def write(queue: output.Output, data: bytes) -> int:
        queue.write(bytes(data), wait=True)
        return len(data)

    for raw, queue in queues.items():
        vars(raw)["write"] = functools.partial(write, queue)
        _after_fork(functools.partial(vars(raw).pop, "write", None))  # a fork copies no threads
    try:
        yield
    finally:
        for text_stream in filter(None, (sys.stdout, sys.stderr)):
            with contextlib.suppress(OSError, ValueError):
                text_stream.flush()
        for raw, queue in queues.items():
            if queue.flush(_FLUSH_TIMEOUT):  # otherwise Python's last flush could hang
                vars(raw).pop("write", None)


@contextlib.contextmanager
def _reporting_crashes(sockets: Sockets) -> Iterator[None]:
    """Send a traceback before a fatal signal or os._exit ends the process.

    A gateway that is not our parent has no other way to tell a crash from being killed.
    """
    exit_now = os._exit

    def report_and_exit(status: int) -> NoReturn:
        with contextlib.suppress(OSError):
            sockets.reports.sendall(f"The bot called os._exit({status}).\n".encode())
        exit_now(status)

    def stop_reporting() -> None:
        os._exit = exit_now
        faulthandler.disable()

    def close_sockets() -> None:
        """If a forked worker kept them open, the gateway would not notice the bot's exit."""
        stop_reporting()
        for end in sockets:
            if end.fileno() != -1:
                os.close(end.detach())

    os._exit = report_and_exit
    if sys.platform != "win32":  # there, it cannot write to a socket
        faulthandler.enable(sockets.reports.fileno(), all_threads=False)
    _after_fork(close_sockets)
    try:
        yield
    finally:
        stop_reporting()


def _after_fork(action: Callable[[], object]) -> None:
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=action)
