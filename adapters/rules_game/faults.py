"""Names the line in somebody's rules at which they raised an exception or broke the contract."""

import contextlib
import inspect
import os
import sys
import traceback
from collections.abc import Iterator

from ..rules import Rules, RulesFault


def describe(error: BaseException, files: set[str]) -> str | None:
    """The exception at the last line that ran in one of these files; None if none did."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
    if not frames:
        return None
    place = _place(frames[-1].filename, frames[-1].lineno, frames[-1].name)
    return f"{place}: {_exception(error)}"


def broken(rules: type[Rules], member: str, problem: str) -> RulesFault:
    """A fault at the line that defines `member`, or else at the class."""
    found = inspect.getattr_static(rules, member, None)
    function = getattr(found, "fget", None) or getattr(found, "__func__", found)
    code = getattr(function, "__code__", None)
    if code and code.co_filename in _files(rules):
        return RulesFault(f"{_place(code.co_filename, code.co_firstlineno, member)}: {problem}")
    try:
        line = inspect.getsourcelines(rules)[1]
        return RulesFault(f"{_place(inspect.getfile(rules), line, rules.__name__)}: {problem}")
    except (OSError, TypeError):  # as for a class that was typed in
        return RulesFault(f"{rules.__name__}: {problem}")


@contextlib.contextmanager
def calling(rules: type[Rules], member: str) -> Iterator[None]:
    """Turns whatever their code raises into a RulesFault, and sends what it prints to stderr."""
    try:
        with contextlib.redirect_stdout(sys.stderr):  # stdout may be a bot's, or hold JSON
            yield
    except RulesFault:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, SystemExit) and isinstance(error.code, int) and error.code > 128:
            raise  # a signal has stopped us
        text = describe(error, _files(rules))
        raise (RulesFault(text) if text else broken(rules, member, _exception(error))) from error


def _files(rules: type[Rules]) -> set[str]:
    files = set()
    for base in rules.__mro__:
        if issubclass(base, Rules) and base is not Rules:
            with contextlib.suppress(OSError, TypeError):
                files.add(inspect.getfile(base))
    return files


def _place(file: str, line: int | None, name: str) -> str:
    # Players read this too, so it gives no folder.
    return f"{os.path.basename(file)}, line {line}" + ("" if name[0] == "<" else f", in {name}")


def _exception(error: BaseException) -> str:
    text = " ".join(str(error).split())[:300]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
