"""`Bot.main()` with flags: the bot stays in its process, and starts the gateway as a child.

This way round, nothing of the program runs twice or has to be copied, and a debugger keeps the bot.
"""

import contextlib
import functools
import subprocess
import sys
import threading
from collections.abc import Sequence

from ..commands.caller import Caller, OpenBot, seat_one_bot
from ..commands.running import run_command
from ..errors import Failure
from ..log import Log
from ..process import launch
from ..process.python_call import Sockets, python_call
from ..session.python_class import open_in_parent, open_in_thread
from .base import Bot
from .loading import new_bot
from .runner import process_runner

_TIME_TO_STOP = 5.0


def play_with_gateway(bot_class: type[Bot], program: str, flags: Sequence[str], log: Log) -> int:
    make_bot = functools.partial(new_bot, bot_class)
    if getattr(sys, "frozen", False):  # sys.executable is the bot itself, and not a Python
        return _seat(program, flags, log, functools.partial(open_in_thread, make_bot))
    ours, theirs = Sockets.pair()
    command, options = python_call(run_gateway, theirs, program, [str(flag) for flag in flags])
    if sys.stderr is not sys.__stderr__:  # the window of IDLE or a notebook
        options |= {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with contextlib.closing(theirs):
        gateway = subprocess.Popen(command, text=True, errors="replace", **options)
    copying = threading.Thread(target=_copy_messages, args=[gateway], daemon=True)
    copying.start()
    try:
        with contextlib.closing(ours), process_runner(ours) as runner:
            if runner.hear_gateway():
                runner.play(make_bot)
        status = gateway.wait()
    except BaseException:
        _stop(gateway)
        raise
    finally:
        copying.join(_TIME_TO_STOP)
    if status < 0:
        raise Failure(f"the gateway {launch.describe_status(status)}")
    return status


def run_gateway(sockets: Sockets, program: str, flags: Sequence[str]) -> int:
    """The main function of the child process."""
    open_bot = functools.partial(open_in_parent, sockets)
    return run_command(program, lambda log: _seat(program, flags, log, open_bot))


def _seat(program: str, flags: Sequence[str], log: Log, open_bot: OpenBot) -> int:
    return seat_one_bot(flags, log, Caller(program=program, open_bot=open_bot, wants_one_game=True))


def _copy_messages(gateway: "subprocess.Popen[str]") -> None:
    if gateway.stdout:
        with gateway.stdout, contextlib.suppress(OSError, ValueError):
            for line in gateway.stdout:
                sys.stderr.write(line)


def _stop(gateway: "subprocess.Popen[str]") -> None:
    """The closed sockets have asked it to."""
    try:
        gateway.wait(_TIME_TO_STOP)
    except subprocess.TimeoutExpired:
        gateway.kill()
        gateway.wait()
