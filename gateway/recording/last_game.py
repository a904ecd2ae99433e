"""The log and the recording that `--keep-last` replaces at every start."""

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import Failure, describe
from ..files import locked

FILE_NAME = re.compile(r"last-game(-[0-9]+)?\.(log|jsonl)(\.lock)?")
_MOST_AT_ONCE = 100


@dataclass(frozen=True)
class LastGame:
    """The paths of one gateway's pair of files."""

    log: str
    recording: str


@contextlib.contextmanager
def reserve_files(folder: str) -> Iterator[LastGame]:
    """Empty the first pair of files that no running gateway uses, and keep others off it."""
    for number in range(1, _MOST_AT_ONCE + 1):
        stem = os.path.join(folder, "last-game" if number == 1 else f"last-game-{number}")
        files = LastGame(f"{stem}.log", f"{stem}.jsonl")
        with contextlib.ExitStack() as stack:
            try:
                # The lock on the log stands for both files, as a Recorder takes its own.
                if not stack.enter_context(locked(files.log)):
                    continue
                with locked(files.recording) as is_free:
                    if not (is_free and _remove(files.recording)):
                        continue
                open(files.log, "wb").close()
            except OSError as error:
                raise Failure(f"cannot write {error.filename or stem}: {describe(error)}") from None
            yield files
            return
    raise Failure(f"{_MOST_AT_ONCE} other gateways are already writing to {folder}")


def _remove(path: str) -> bool:
    open(path, "ab").close()  # so that a folder that cannot be written is reported as such
    try:
        os.remove(path)
    except PermissionError:  # Windows does not remove a file that a program has open
        return False
    return True
