"""Running a command: handling signals, and turning failures into a line and an exit status."""

import contextlib
import functools
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator, Sequence
from threading import current_thread, main_thread

import trio

from ..log import Log, only_failure
from ..output import reserve_standard_streams
from ..process.launch import stop_signals
from ..server import drain

_INTERRUPTED = 128 + signal.SIGINT
# Windows cannot send SIGTERM to another process; Ctrl-Break is the nearest that it has.
_POLITE = (signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGTERM))


def command(body: Callable[[Sequence[str], Log], int]) -> Callable[[Sequence[str]], int]:
    """Make a `turnwire.commands` entry point of a function that also takes the log."""
    return functools.wraps(body)(
        lambda words: run_command("turnwire", lambda log: body(words, log))
    )


def run_command(program: str, command: Callable[[Log], int]) -> int:
    """Turn every ending into a plain line and an exit status."""
    reserve_standard_streams()
    log = Log(program)
    try:
        with _exiting_on_signals():
            return command(log)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        failure = only_failure(error)
        log.say(f"error: {failure}")
        return failure.exit_status
    finally:
        log.close()


@contextlib.contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Like Ctrl-C, the other stop signals unwind the stack, which removes half-written files."""
    with contextlib.ExitStack() as restore:
        for number in stop_signals() if current_thread() is main_thread() else ():
            if signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, lambda number, _: sys.exit(128 + number))
                restore.callback(signal.signal, number, signal.SIG_DFL)
        yield


def run_until_stopped(job: Callable[[], Awaitable[bool | None]]) -> int:
    """Run a job on trio. A signal cancels it; it then closes its connections and children.

    While the job offers a drain, the first SIGTERM begins that instead.
    """
    return trio.run(_run_until_stopped, job)


async def _run_until_stopped(job: Callable[[], Awaitable[bool | None]]) -> int:
    status = 1

    async def work() -> None:
        nonlocal status
        if await job():
            status = 0
        nursery.cancel_scope.cancel()

    with trio.open_signal_receiver(*stop_signals()) as signals:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(work)
            async for number in signals:
                if number in _POLITE and drain.begin():
                    continue
                status = 128 + number
                nursery.cancel_scope.cancel()
    return status
