"""Runs a bot's own code: creates the bot, calls its methods as lines arrive, reports its errors."""

import contextlib
import importlib
import os
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Protocol

from ..errors import Failure, UsageError
from .view import Result, View, read_result

_OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_OUR_FILES = (_OUR_FOLDER, "<frozen importlib", "<frozen runpy", importlib.__file__)


class BotMethods(Protocol):
    """The part of `Bot` that is called from here."""

    _turnwire_view: View | None

    def game_started(self) -> None: ...
    def move_requested(self) -> object: ...
    def game_ended(self, result: Result) -> None: ...
    def rules_requested(self) -> Iterable[tuple[object, Mapping[str, object]]]: ...


def new_bot(bot_class: type[BotMethods]) -> BotMethods:
    if missing := sorted(getattr(bot_class, "__abstractmethods__", ())):
        raise UsageError(f"{bot_class.__name__} has no method {' or '.join(missing)}")
    with running_bot_code(f"calling {bot_class.__name__}()"):
        return bot_class()


def play_game(bot: BotMethods, lines: Iterable[bytes], send: Callable[[bytes], None]) -> None:
    """Play until the game or the lines end. The bot's exceptions pass through."""
    view = bot._turnwire_view = View()
    has_started = False
    for line in lines:
        match view.read(line):
            case "GameState" if not has_started:
                has_started = True
                bot.game_started()
            case "MOVE_REQUEST":
                send(view.encode_move(bot.move_requested()))
                view.refusal = None
            case "RULES_REQUEST":
                legal = (view.legal_line(*option) for option in bot.rules_requested())
                send(b"".join(legal) + b"RULES_END|\n")
            case "Result":
                bot.game_ended(read_result(view.block("Result")))
            case "Game":
                return


@contextlib.contextmanager
def running_bot_code(action: str) -> Iterator[None]:
    """Turn an exception in the bot's start-up code into a Failure that has it as its cause."""
    try:
        yield
    except SystemExit as error:
        if isinstance(error.code, int) and error.code > 128:
            raise  # a signal has stopped us
        advice = "A call of main() belongs under: if __name__ == '__main__'"
        raise Failure(f"{action} ended the program. {advice}") from None
    except Exception as error:
        raise Failure(f"{action} raised {type(error).__name__}") from error


def bot_traceback(error: BaseException | None) -> str:
    """The traceback as Python prints it, without the frames that lead to the bot's code."""
    if error is None:
        return ""
    report = traceback.TracebackException.from_exception(error)
    while report.stack and report.stack[0].filename.startswith(_OUR_FILES):
        del report.stack[0]
    return "".join(report.format())
