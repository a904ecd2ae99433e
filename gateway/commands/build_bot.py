"""The build step of a starter's start script: compile the bot if one of its sources has changed.

    python -m turnwire.gateway.commands.build_bot TARGET PATTERNS COMMAND...

PATTERNS is one word, such as "*.c *.h". Users' start scripts call this module, so it keeps its
name and its arguments.
"""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from typing import BinaryIO

from ..errors import describe
from ..files import locked
from ..output import write_text
from ..pack.starters import BUILD_LOG

# The contest's GUI never reads our output, and its pipe may hold as little as 4 kB.
_MAX_SHOWN_BYTES = 3000


def main(arguments: Sequence[str]) -> int:
    target, patterns, *command = arguments
    try:
        log = open(BUILD_LOG, "a+b", buffering=0)  # noqa: SIM115
    except OSError as error:
        if _is_outdated(target, patterns.split()):
            write_text(f"{target} is not rebuilt: cannot write {BUILD_LOG}: {describe(error)}\n")
        return 0 if os.path.exists(target) else 1
    # The GUI may start both players from one folder at the same moment.
    with log, locked(BUILD_LOG, wait=True):
        if not _is_outdated(target, patterns.split()):
            return 0
        if _build(command, log):
            with contextlib.suppress(OSError):
                os.utime(target)  # dotnet leaves it alone if the change makes no difference
            return 0
        log.seek(0)
        output = log.read(_MAX_SHOWN_BYTES).decode(errors="replace")
    write_text(f"{output.rstrip()}\nThe build failed. Its full output is in {BUILD_LOG}.\n")
    return 1


def _is_outdated(target: str, patterns: Sequence[str]) -> bool:
    if not os.path.exists(target):
        return True
    built = os.path.getmtime(target)
    return any(os.path.getmtime(source) >= built for source in _sources(patterns))


def _sources(patterns: Sequence[str]) -> Iterator[str]:
    for folder, subfolders, names in os.walk(os.curdir):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for name in names:
            path = os.path.join(folder, name)
            if any(fnmatch(name, pattern) for pattern in patterns) and os.path.isfile(path):
                yield path


def _build(command: Sequence[str], log: BinaryIO) -> bool:
    log.seek(0)
    log.truncate()
    try:
        return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) == 0
    except OSError as error:
        log.write(os.fsencode(f"cannot start {command[0]}: {describe(error)}\n"))
        return False


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
