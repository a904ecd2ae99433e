"""What the person at the terminal reads. It goes to stderr or a file, never to stdout."""

import contextlib
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TextIO

from .errors import Failure, describe
from .recording.masking import mask_text

Say = Callable[[str], None]

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LONGEST_LINE = 2000
_MOST_ALIKE = 500
_MINUTE = 60.0


def printable(text: str) -> str:
    """A peer's text must not start a line of its own or steer the terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


class Log:
    def __init__(self, program: str) -> None:
        self.secrets: Sequence[str] = ()
        self._program = program
        self._file: TextIO | None = None
        self._beginnings: Counter[str] = Counter()
        self._next_minute = 0.0

    def copy_to(self, path: str) -> None:
        try:
            self._file = open(path, "a", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
        except OSError as error:
            raise Failure(f"cannot write the log file {path}: {describe(error)}") from None

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            with contextlib.suppress(OSError):
                file.close()

    def say(self, text: str) -> None:
        text = mask_text(text, self.secrets)
        # By the first words, so that one peer's flood hides neither other lines nor other peers'.
        beginning = " ".join(text[:40].split()[:2])
        if (count := self._count(beginning)) > _MOST_ALIKE + 1:
            return
        if count > _MOST_ALIKE:
            text = (
                f"{beginning} ... (the limit is {_MOST_ALIKE} such lines a minute, "
                "so further ones are left out)"
            )
        if len(text) > _LONGEST_LINE:
            text = f"{text[: _LONGEST_LINE // 2]} ... {text[-_LONGEST_LINE // 2 :]}"
        self._to_stderr(printable(text))
        self._to_file(printable(text))

    def detail(self, text: str) -> None:
        """For bulk, which goes to the file alone if there is one."""
        (self._to_file if self._file else self._to_stderr)(printable(text))

    def _count(self, beginning: str) -> int:
        if (now := time.monotonic()) >= self._next_minute:
            self._next_minute = now + _MINUTE
            self._beginnings.clear()
        self._beginnings[beginning] += 1
        return self._beginnings[beginning]

    def _to_stderr(self, text: str) -> None:
        # A game is worth more than its log, so a closed stderr does not end it.
        with contextlib.suppress(OSError, ValueError):
            if sys.stderr:
                sys.stderr.write(f"{self._program}: {text}\n")

    def _to_file(self, text: str) -> None:
        if self._file:
            try:
                now = datetime.now().isoformat(timespec="milliseconds")
                print(now, text, file=self._file, flush=True)
            except OSError as error:
                self.close()
                self._to_stderr(f"the log file ends here: {describe(error)}")
