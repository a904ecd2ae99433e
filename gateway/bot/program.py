"""`Bot.main()`: runs a bot's file as a line bot, or with a gateway of its own."""

import contextlib
import importlib
import itertools
import os
import stat
import sys
import threading
from collections.abc import Sequence
from types import ModuleType
from typing import BinaryIO

from .. import plugins
from ..errors import Failure
from ..log import Log
from .driver import BotMethods, bot_traceback, new_bot, play_game

_HINT_DELAY = 3.0
_NO_INPUT_HINT = (
    "hint: waiting for a gateway's lines on stdin. "
    "To join a server instead, give any flag, such as: -h localhost"
)


def seating_command() -> ModuleType:
    """The command behind `Bot.main()` and `Gateway`, and the only way from here into `commands`.

    Like a plugin, it is loaded by name when it is needed, so a line bot does not import trio.
    """
    return importlib.import_module("turnwire.gateway.commands.bot_api")


def run_program(bot_class: type[BotMethods], flags: Sequence[str]) -> int:
    program = os.path.basename(sys.argv[0]) or bot_class.__name__
    if list(flags) == ["--stdio"] or (not flags and _stdin_is_redirected()):
        return _run_line_bot(bot_class, Log(program))
    if flags and plugins.is_rules_file(str(flags[0])):
        plugins.allow_rules_file(str(flags[0]))  # the gateway is a child, and the bot stays here
    return int(seating_command().run_main(bot_class, program, flags))


def _stdin_is_redirected() -> bool:
    """Whether stdin is a pipe, a socket or a file, rather than a terminal or nothing."""
    try:
        return not stat.S_ISCHR(os.fstat(0).st_mode)
    except OSError:
        return False


def _run_line_bot(bot_class: type[BotMethods], log: Log) -> int:
    lines, answers = _take_standard_streams()
    hint = threading.Timer(_HINT_DELAY, log.say, [_NO_INPUT_HINT])
    hint.daemon = True

    def answer(line: bytes) -> None:
        with contextlib.suppress(OSError):  # the game's result may still be waiting on stdin
            answers.write(line)

    try:
        bot = new_bot(bot_class)
        # An IDE also gives its programs a pipe, on which nothing ever arrives.
        hint.start()
        first = lines.readline()
        hint.cancel()
        if first.startswith((b"{", b"<")):
            raise Failure("a Python bot reads the pipe format; leave out --format")
        answer(b"\n")  # ends whatever was printed before main()
        play_game(bot, itertools.chain([first], lines), answer)
    except Failure as failure:
        print(bot_traceback(failure.__cause__), end="", file=sys.stderr)
        log.say(f"error: {failure}")
        return failure.exit_status
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        print(bot_traceback(error), end="", file=sys.stderr)
        return 1
    return 0


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Reserve stdin and stdout for the gateway. Whatever the bot prints goes to stderr."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return streams
