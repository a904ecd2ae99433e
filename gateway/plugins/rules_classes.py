"""Makes a game of a `Rules` class, which comes from a file, a family or an entry point."""

import contextlib
import functools
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from turnwire.adapters.game import Game, SetupError
from turnwire.adapters.rules import GameFamily, Rules, RulesFault

from ..errors import Failure, UsageError, describe
from .entry_points import load_as, names

RULES_FILES = "TURNWIRE_RULES"
"""The variable that lists the rules files which the user has named, for our child processes."""


def family(prefix: str) -> GameFamily:
    return load_as("game_families", prefix, GameFamily)


def family_of(name: str) -> str | None:
    prefix, colon, _ = name.partition(":")
    return prefix if colon and prefix in names("game_families") else None


def family_rules(name: str) -> type[Rules]:
    prefix, _, member = name.partition(":")
    found = family(prefix)
    try:
        if found.may_crash(member):
            from .trial import check_game  # most commands need no subprocess

            check_game(name)
        return found.rules(member)
    except SetupError as error:
        raise UsageError(f"{name} cannot be served: {error}") from None


def is_rules_file(name: str) -> bool:
    return name.lower().endswith(".py")


def allow_rules_file(name: str) -> str:
    """Note that the user has named this file, so that bots may run it too. Returns its path."""
    path = os.path.abspath(name)
    os.environ[RULES_FILES] = os.pathsep.join(dict.fromkeys([path, *_allowed_files()]))
    return path


def allowed_file(name: str) -> str | None:
    """The path of the file of that name, if the user has named one."""
    paths = (path for path in _allowed_files() if os.path.basename(path) == name)
    return next(map(os.path.abspath, paths), None)


def file_game(path: str) -> Game:
    try:
        return _game_in(path, Path(path).read_bytes())
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None


@functools.lru_cache(maxsize=32)
def served(name: str, rules: type[Rules]) -> Game:
    from turnwire.adapters.rules_game import served_game

    with _reporting_faults():
        return served_game(name, rules)


def _allowed_files() -> list[str]:
    return list(filter(None, os.environ.get(RULES_FILES, "").split(os.pathsep)))


@functools.lru_cache(maxsize=8)
def _game_in(path: str, content: bytes) -> Game:
    """Runs the file once, however often a command looks its game up."""
    from turnwire.adapters.rules_game.file import rules_in

    with _reporting_faults():
        return replace(served(os.path.basename(path), rules_in(path, content)), file=path)


@contextlib.contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except RulesFault as fault:
        raise Failure(str(fault)) from None
