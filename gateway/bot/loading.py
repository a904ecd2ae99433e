"""From `--logic_class module:Class` to a bot."""

import contextlib
import importlib
import inspect
import os
import sys
from collections.abc import Iterator
from types import ModuleType

from ..errors import Failure, UsageError
from .base import Bot
from .talk import own_traceback


def load_class(text: str) -> type[Bot]:
    """`module:Class` or `folder/file.py:Class`."""
    where, _, name = (part.strip() for part in text.rpartition(":"))
    if not (where and name.isidentifier()):
        raise UsageError(f"--logic_class needs module:Class, as in my_bot:MyBot, not '{text}'")
    module = _import(where)
    found = getattr(module, name, None)
    if found is None:
        bots = [key for key, value in vars(module).items() if _is_bot(value) and value is not Bot]
        origin = getattr(module, "__file__", None) or "which is built into Python"
        choices = f"; it has {', '.join(bots)}" if bots else ""
        raise UsageError(f"there is no class {name} in {where} ({origin}){choices}")
    if not _is_bot(found):
        raise UsageError(f"{name} in {where} is no subclass of turnwire.gateway.bot.Bot")
    bot_class: type[Bot] = found
    return bot_class


def new_bot(bot_class: type[Bot]) -> Bot:
    name = bot_class.__name__
    if inspect.isabstract(bot_class):
        missing = " or ".join(sorted(bot_class.__abstractmethods__))
        raise UsageError(f"{name} has no method {missing}")
    with _running_bot_code(f"calling {name}()"):
        return bot_class()


def cause_of(failure: Failure) -> str:
    """The bot's traceback, if its code caused the failure."""
    return own_traceback(failure.__cause__) if failure.__cause__ else ""


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot)


def _import(where: str) -> ModuleType:
    folder, file = os.path.split(os.path.abspath(where))
    name = file.removesuffix(".py")
    if folder not in sys.path:
        sys.path.insert(0, folder)
    with _running_bot_code(f"importing {where}"):
        try:
            if not name.startswith("."):
                return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise  # something that the bot itself imports
    raise UsageError(f"there is no module {name}, neither in {folder} nor installed")


@contextlib.contextmanager
def _running_bot_code(what: str) -> Iterator[None]:
    try:
        yield
    except SystemExit as error:
        if isinstance(error.code, int) and error.code > 128:
            raise  # a signal has stopped us
        advice = "A call of main() belongs under: if __name__ == '__main__'"
        raise Failure(f"{what} ended the program. {advice}") from None
    except Exception as error:
        raise Failure(f"{what} raised {type(error).__name__}") from error
