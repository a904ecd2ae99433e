"""Runs `xml_proxy` or `turnwire play` for the Python API: for `Bot.main()` and for `Gateway`.

`Bot.main()` keeps the bot in its process and starts the gateway as a child. That way, no part of
the user's program runs twice, and a debugger stays attached to the bot.
"""

import contextlib
import functools
import subprocess
import sys
import threading
from collections.abc import Awaitable, Callable, Sequence
from typing import TextIO

import trio

from turnwire.codecs import Message

from ..bot.driver import BotMethods, new_bot
from ..bot.runner import process_runner
from ..errors import Failure
from ..log import Log, only_failure
from ..output import write_text
from ..process import launch
from ..process.python_call import Sockets, python_call
from ..session.python_class import open_in_parent, open_in_thread
from . import contest, play, running
from .caller import Caller

_STOP_TIMEOUT = 5.0


def run_main(bot_class: type[BotMethods], program: str, flags: Sequence[str]) -> int:
    """Play one game for `Bot.main()`, and return the exit status."""
    make_bot, flags = functools.partial(new_bot, bot_class), [str(flag) for flag in flags]
    if getattr(sys, "frozen", False):  # sys.executable is the bot itself, and not a Python
        caller = Caller(program=program, open_bot=functools.partial(open_in_thread, make_bot))
        return running.run_command(program, lambda log: _seat(flags, log, caller))
    return running.run_command(program, lambda _: _play_with_child(make_bot, program, flags))


def run_child(sockets: Sockets, program: str, flags: Sequence[str]) -> int:
    """The main function of the gateway that `run_main` starts."""
    caller = Caller(program=program, open_bot=functools.partial(open_in_parent, sockets))
    return running.run_command(program, lambda log: _seat(flags, log, caller))


def run_embedded(
    flags: Sequence[str],
    bot: BotMethods | None,
    should_stop: threading.Event,
    on_ready: Callable[[int | None], None],
    watch: Callable[[Message], None],
) -> None:
    """Play one game for a `Gateway`, without signal handlers. Raises Failure."""

    async def run_until_stopped(job: Callable[[], Awaitable[bool]]) -> int:
        async def play_and_stop() -> None:
            try:
                await job()
            finally:
                should_stop.set()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(play_and_stop)
            await trio.to_thread.run_sync(should_stop.wait, abandon_on_cancel=True)
            nursery.cancel_scope.cancel()
        return 0

    caller = Caller(
        open_bot=functools.partial(open_in_thread, lambda: bot) if bot else None,
        wants_one_game=True,
        run=lambda job: trio.run(run_until_stopped, job),
        on_ready=on_ready,
        watch=watch,
    )
    with contextlib.closing(Log("turnwire")) as log:
        try:
            _seat(flags, log, caller)
        except ExceptionGroup as errors:
            raise only_failure(errors) from None


def _seat(flags: Sequence[str], log: Log, caller: Caller) -> int:
    """`turnwire play` if the flags begin with a game's name, and otherwise `xml_proxy`."""
    execute = play.execute if flags and not flags[0].startswith("-") else contest.execute
    return execute(flags, log, caller)


def _play_with_child(make_bot: Callable[[], BotMethods], program: str, flags: Sequence[str]) -> int:
    ours, theirs = Sockets.pair()
    command, options = python_call(run_child, theirs, program, flags)
    if sys.stderr is not sys.__stderr__:  # the window of IDLE or a notebook
        options |= {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with contextlib.closing(theirs):
        gateway = subprocess.Popen(command, text=True, errors="replace", **options)
    copying = threading.Thread(target=_copy_to_stderr, args=[gateway.stdout], daemon=True)
    copying.start()
    try:
        with contextlib.closing(ours), process_runner(ours) as runner:
            if runner.wait_for_gateway():
                runner.play(make_bot)
        status = gateway.wait()
    finally:
        with contextlib.suppress(subprocess.TimeoutExpired):
            gateway.wait(_STOP_TIMEOUT)  # the closed sockets have asked it to stop
        gateway.kill()
        copying.join(_STOP_TIMEOUT)
    if status < 0:
        raise Failure(f"the gateway {launch.describe_status(status)}")
    return status


def _copy_to_stderr(pipe: TextIO | None) -> None:
    with pipe or contextlib.nullcontext(()) as lines:
        for line in lines:
            write_text(line)
