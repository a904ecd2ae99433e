"""What a bot's Python files say about themselves, found out without running them."""

import ast
import sys
import warnings
from collections.abc import Iterator
from pathlib import PurePosixPath

from . import Files

_NOT_ON_LINUX = {"msvcrt", "winreg", "winsound"}


def doubts(bot: Files, lib: Files, python: str) -> Iterator[str]:
    """Reasons why a file may fail in the contest, although it works here."""
    paths = [PurePosixPath(name) for name in bot]
    present = {part.partition(".")[0] for path in paths for part in path.parts}
    present |= {name.partition("/")[0].partition(".")[0] for name in lib}
    present |= sys.stdlib_module_names - _NOT_ON_LINUX
    for name in (str(path) for path in paths if path.suffix == ".py"):
        try:
            tree = _parse(bot[name], (3, int(python.partition(".")[2])))
        except (SyntaxError, ValueError) as error:
            yield f"{name} may not be valid in Python {python}: {error}"
            continue
        for module in sorted({found.partition(".")[0] for found in _imports(tree.body)} - present):
            yield (
                f"{name} imports {module}, which is not in the ZIP; "
                "if the bot needs it, name its package in requirements.txt"
            )


def _imports(statements: list[ast.stmt]) -> Iterator[str]:
    """Except those in a `try`, whose author has thought of their failing."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and not statement.level:
            yield from (f"{statement.module}.{alias.name}" for alias in statement.names)
        elif not isinstance(statement, ast.Try):
            yield from _imports(getattr(statement, "body", []) + getattr(statement, "orelse", []))


def _parse(source: bytes, version: tuple[int, int] | None = None) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source, "the file", feature_version=version)


def tree_of(source: bytes) -> ast.Module:
    try:
        return _parse(source)
    except (SyntaxError, ValueError):  # `doubts` reports it
        return ast.Module([], [])
