"""The run around a command: signals, and turning failures into a line and an exit status."""

import signal
import sys
from collections.abc import Awaitable, Callable

import trio

from ..errors import Failure
from ..log import Log

_INTERRUPTED = 128 + signal.SIGINT


def run_command(program: str, command: Callable[[Log], int]) -> int:
    """Turn every expected ending into a plain line and an exit status."""
    log = Log(program)
    try:
        return command(log)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (Failure, ExceptionGroup) as error:
        failure = only_failure(error)
        log.say(f"error: {failure}")
        return failure.exit_status
    finally:
        log.close()


def only_failure(error: Exception) -> Failure:
    inner = error
    while isinstance(inner, ExceptionGroup) and inner.split(Failure)[1] is None:
        inner = inner.exceptions[0]
    if not isinstance(inner, Failure):
        raise error
    return inner


def run_until_stopped(job: Callable[[], Awaitable[bool | None]]) -> int:
    """A signal cancels the job, which then says goodbye and ends its child processes."""
    return trio.run(_run_until_stopped, job)


async def _run_until_stopped(job: Callable[[], Awaitable[bool | None]]) -> int:
    stops = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        stops.append(signal.SIGBREAK)
    elif signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as nohup leaves it
        stops.append(signal.SIGHUP)
    status = 1

    async def work() -> None:
        nonlocal status
        if await job():
            status = 0
        nursery.cancel_scope.cancel()

    with trio.open_signal_receiver(*stops) as signals:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(work)
            async for number in signals:
                status = 128 + number
                nursery.cancel_scope.cancel()
    return status
