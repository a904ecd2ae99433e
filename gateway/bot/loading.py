"""Imports the bot class that `--logic_class` names."""

import importlib
import os
import sys
from types import ModuleType

from ..errors import UsageError
from .base import Bot
from .driver import BotMethods, new_bot, running_bot_code


def load_bot(text: str) -> BotMethods:
    return new_bot(load_class(text))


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
        raise UsageError(f"{name} in {where} is not a subclass of turnwire.gateway.bot.Bot")
    bot_class: type[Bot] = found
    return bot_class


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot)


def _import(where: str) -> ModuleType:
    folder, file = os.path.split(os.path.abspath(where))
    name = file.removesuffix(".py")
    if folder not in sys.path:
        sys.path.insert(0, folder)
    with running_bot_code(f"importing {where}"):
        try:
            if not name.startswith("."):
                return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise  # something that the bot itself imports
    raise UsageError(f"there is no module {name} in {folder}, and none is installed")
