"""The options of every command that plays games, and the run around them."""

import argparse
import contextlib
import random
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

import trio

from turnwire.adapters.host import Host, HostOptions
from turnwire.adapters.plugins import Game, GameProtocol
from turnwire.codecs import Limits

from .. import plugins
from ..channel import Wire
from ..errors import Failure, UsageError
from ..log import Log
from ..recording.writer import Recorder
from ..traffic import Traffic
from .arguments import Parser, seconds, split_at_dashes, whole_number

_INTERRUPTED = 128 + signal.SIGINT
# Python's own stack is the ceiling for depth.
_DEEPEST = 200


def add_common_options(parser: Parser) -> None:
    add = parser.add_argument_group("recording and logging").add_argument
    add("--record", metavar="FILE", help="record all traffic; a name in .gz is compressed")
    add("-l", "--logfile", metavar="FILE", help="append the log to FILE as well")
    add("-v", "--verbose", action="store_true", help="log all traffic")
    group = parser.add_argument_group("limits")
    clock = group.add_mutually_exclusive_group().add_argument
    clock("--move-time", type=seconds, metavar="SECONDS", help="time for a move (the game's own)")
    clock("--no-timeout", action="store_true", help="no time limit, for a debugger")
    group.add_argument(
        "--max-message-size",
        type=whole_number(1, 2**30, "size"),
        default=Limits.size,
        metavar="BYTES",
        help="of one message (%(default)s)",
    )
    group.add_argument(
        "--max-depth",
        type=whole_number(1, _DEEPEST, "depth"),
        default=Limits.depth,
        metavar="LEVELS",
        help="of one message (%(default)s)",
    )


def add_seed(add: Callable[..., object]) -> None:
    add("--seed", type=int, metavar="N", help="the same seed gives the same set-up and dice")


def add_game(parser: Parser, arguments: Sequence[str]) -> Game | None:
    """Declare GAME, and find it early, because a game brings options of its own."""
    names = plugins.names("games")
    parser.add_argument("game", metavar="GAME", help=f"one of: {', '.join(names)}")
    named = next((word for word in split_at_dashes(arguments)[0] if word in names), None)
    return plugins.game(named) if named else None


def host_of(game: Game, advice: str) -> Callable[[HostOptions], Host]:
    if game.host is None:
        engines = ", ".join(plugins.games_with_engines())
        raise UsageError(f"there is no engine for {game.name}, only for {engines}{advice}")
    return game.host


def seed_of(options: argparse.Namespace) -> int:
    return int(random.randrange(1_000_000) if options.seed is None else options.seed)


def move_time_of(options: argparse.Namespace, protocol: GameProtocol) -> float | None:
    return None if options.no_timeout else options.move_time or protocol.move_time


def wire_of(format: str, options: argparse.Namespace, protocol: GameProtocol) -> Wire:
    name = protocol.native_format if format == "native" else format
    return Wire(name, plugins.codec(name), Limits(options.max_message_size, options.max_depth))


@contextlib.contextmanager
def open_traffic(
    options: argparse.Namespace, protocol: GameProtocol, log: Log, **header: Any
) -> Iterator[Traffic]:
    given = (getattr(options, name, None) for name in protocol.secret_fields)
    log.secrets = [secret for secret in given if secret]
    if options.logfile:
        log.copy_to(options.logfile)
    recorder = None
    if options.record:
        known = {key: value for key, value in header.items() if value is not None}
        header = {"protocol": protocol.name, "format": "native", **known}
        recorder = Recorder(options.record, header, lambda text: log.say(f"warning: {text}"))
    try:
        verbose = log.detail if options.verbose else None
        yield Traffic(recorder, verbose, protocol.secret_fields, log.secrets)
    finally:
        if recorder:
            recorder.close()


def run_command(program: str, command: Callable[[Log], int]) -> int:
    """Turn every expected ending into a plain line and an exit status."""
    log = Log(program)
    try:
        return command(log)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (Failure, ExceptionGroup) as error:
        failure = _only_failure(error)
        log.say(f"error: {failure}")
        return failure.exit_status
    finally:
        log.close()


def _only_failure(error: Exception) -> Failure:
    inner = error
    while isinstance(inner, ExceptionGroup) and len(inner.exceptions) == 1:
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
