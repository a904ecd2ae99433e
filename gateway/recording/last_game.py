"""The log and the recording that `--keep-last` replaces at every start."""

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import Failure, describe
from ..files import claim

FILE_NAME = re.compile(r"last-game(-[0-9]+)?\.(log|jsonl)")
_MOST_AT_ONCE = 100


@dataclass(frozen=True)
class LastGame:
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
                log = stack.enter_context(open(files.log, "ab"))
                if not claim(log):
                    continue
                with open(files.recording, "ab") as recording:
                    if not claim(recording):
                        continue
                try:
                    os.remove(files.recording)
                except PermissionError:  # Windows does not remove a file that a program has open.
                    continue
                log.truncate(0)
            except OSError as error:
                raise Failure(f"cannot write {error.filename or stem}: {describe(error)}") from None
            yield files
            return
    raise Failure(f"{_MOST_AT_ONCE} other gateways are already writing to {folder}")
