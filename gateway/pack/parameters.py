"""Separates the contest's flags from the parameters that a team has entered for its bot.

The contest mixes the two. argparse cannot do this: it reads `-heuristic` as `-h euristic`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import UsageError

MARK = "--contest-arguments"
"""In the start script, separates the arguments that `pack` wrote from the contest's."""

_LONG_FORMS = {"-h": "--host", "-p": "--port", "-r": "--reservation"}
CONTEST_FLAGS = (*_LONG_FORMS, *_LONG_FORMS.values())
_ANY_VALUE = r"[^-].*"
_VALUES = {
    "--host": _ANY_VALUE,
    "--port": r"[0-9]+",
    "--reservation": _ANY_VALUE,
    "--fallback-after": _ANY_VALUE,
    "--engine": _ANY_VALUE,
}


class _Flag(NamedTuple):
    spelling: str
    name: str
    value: str
    indices: range


def sort_arguments(mixed: Sequence[str]) -> tuple[list[str], list[str]]:
    """The gateway's flags, and the bot's arguments."""
    flags = list(_flags(mixed))
    # If --port is given, -p is the team's. So is --engine, if any flag of the contest is given.
    long_forms = {flag.spelling for flag in flags}
    flags = [flag for flag in flags if _LONG_FORMS.get(flag.spelling) not in long_forms]
    contest = [flag.spelling for flag in flags if flag.spelling in CONTEST_FLAGS]
    flags = [flag for flag in flags if not (contest and flag.name == "--engine")]
    for spelling in contest:
        if len({flag.value for flag in flags if flag.spelling == spelling}) > 1:
            raise UsageError(
                f"{spelling} is given twice, once by the contest; "
                "give your own parameter another name"
            )
    taken = {index for flag in flags for index in flag.indices}
    own = [word for index, word in enumerate(mixed) if index not in taken]
    return [f"{flag.name}={flag.value}" for flag in flags], own


def _flags(words: Sequence[str]) -> Iterator[_Flag]:
    for at, word in enumerate(words):
        if word.startswith("--") and "=" in word:
            spelling, _, value = word.partition("=")
            indices = range(at, at + 1)
        else:
            spelling, value = word, "".join(words[at + 1 : at + 2])
            indices = range(at, at + 2)
        name = _LONG_FORMS.get(spelling, spelling)
        if name in _VALUES and re.fullmatch(_VALUES[name], value):
            yield _Flag(spelling, name, value, indices)
