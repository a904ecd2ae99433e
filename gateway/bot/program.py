"""A bot's file as a program: with a gateway of its own, or as a line bot for somebody else's."""

import contextlib
import itertools
import os
import stat
import sys
import threading
from collections.abc import Sequence
from typing import BinaryIO

from ..errors import Failure
from ..log import Log
from .base import Bot
from .loading import cause_of, new_bot
from .talk import own_traceback, talk

_SILENCE = 3.0
_NO_LINES = (
    "hint: waiting for a gateway's lines on stdin. "
    "To join a server instead, give any flag, such as: -h localhost"
)


def run_program(bot_class: type[Bot], flags: Sequence[str]) -> int:
    program = os.path.basename(sys.argv[0]) or bot_class.__name__
    if list(flags) == ["--stdio"] or (not flags and _is_fed()):
        return _run_line_bot(bot_class, Log(program))
    # Imported here because a line bot starts on the clock, and needs no trio.
    from ..commands.running import run_command
    from .own_gateway import play_with_gateway

    return run_command(program, lambda log: play_with_gateway(bot_class, program, flags, log))


def _is_fed() -> bool:
    """Whether stdin is a pipe, a socket or a file, rather than a terminal or nothing."""
    try:
        return not stat.S_ISCHR(os.fstat(0).st_mode)
    except OSError:
        return False


def _run_line_bot(bot_class: type[Bot], log: Log) -> int:
    lines, answers = _take_standard_streams()

    def answer(line: bytes) -> None:
        with contextlib.suppress(OSError):  # the ending may still be there to read
            answers.write(line)

    try:
        bot = new_bot(bot_class)
        first = _first_line(lines, log)
        if first.startswith((b"{", b"<")):
            raise Failure("a Python bot reads the pipe format; leave out --format")
        answer(b"\n")  # ends whatever was printed before main()
        talk(bot, itertools.chain([first], lines), answer)
    except Failure as failure:
        print(cause_of(failure), end="", file=sys.stderr)
        log.say(f"error: {failure}")
        return failure.exit_status
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        print(own_traceback(error), end="", file=sys.stderr)
        return 1
    return 0


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """From here on, whatever the bot or its libraries print goes to stderr."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return streams


def _first_line(lines: BinaryIO, log: Log) -> bytes:
    # An IDE gives its programs a pipe as well, on which nothing ever comes.
    hint = threading.Timer(_SILENCE, log.say, [_NO_LINES])
    hint.start()
    try:
        return lines.readline()
    finally:
        hint.cancel()
