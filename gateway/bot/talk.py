"""Calling a bot's methods as its conversation goes on."""

import importlib
import os
import traceback
from collections.abc import Callable, Iterable

from .base import Bot
from .view import View, read_result

_OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep


def talk(bot: Bot, lines: Iterable[bytes], answer: Callable[[bytes], None]) -> None:
    """Until the game or the lines end. The bot's exceptions pass through."""
    view = bot._turnwire_view = View()
    has_started = False
    for line in lines:
        match view.read(line):
            case "GameState" if not has_started:
                has_started = True
                bot.game_started()
            case "MOVE_REQUEST":
                answer(view.spell(bot.move_requested()))
                view.refusal = None
            case "Result":
                bot.game_ended(read_result(view.block("Result")))
            case "Game":
                return


def own_traceback(error: BaseException) -> str:
    """As Python would print it, without the frames that only lead to the bot's code."""
    report = traceback.TracebackException.from_exception(error)
    while report.stack and _is_machinery(report.stack[0].filename):
        del report.stack[0]
    return "".join(report.format())


def _is_machinery(file: str) -> bool:
    return (
        file.startswith((_OUR_FOLDER, "<frozen importlib", "<frozen runpy"))
        or file == importlib.__file__
    )
