"""The log, which goes to stderr and optionally to a file, never to stdout."""

import math
import os
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime

from turnwire.codecs.masking import MASK, SHORTEST_SECRET

from . import output
from .errors import Failure, describe


def mask_text(text: str, secrets: Sequence[str]) -> str:
    for secret in secrets:
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, MASK.decode())
    return text


Say = Callable[[str], None]
"""Writes one line to the log."""

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LONGEST_LINE = 2000
_MOST_ALIKE = 500
_MINUTE = 60.0
_MOST_TRACEBACKS = 100

_fault_file: str | None = None
_faults = 0


def printable(text: str) -> str:
    """Escape control characters, with which a peer could forge a line or steer the terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


class Log:
    """One command's log. It masks secrets, shortens long lines and limits floods."""

    def __init__(self, program: str) -> None:
        self.secrets: Sequence[str] = ()
        self._program = program
        self._file: output.Output | None = None
        self._close_file: Callable[[], None] = lambda: None
        self._beginnings: Counter[str] = Counter()
        self._next_minute = 0.0

    def copy_to(self, path: str) -> None:
        def report(error: OSError) -> None:
            self._file = None
            file.close()
            self._to_stderr(f"the log file ends here: {describe(error)}")

        try:
            file = output.AppendedFile(path)
        except OSError as error:
            raise Failure(f"cannot write the log file {path}: {describe(error)}") from None
        self._file = output.Output(file.write, output.gap_notice, report)
        self._close_file = file.close

    def close(self) -> None:
        if output.stderr.dropped:
            self._to_file(f"{output.stderr.dropped} bytes for stderr were not read, and dropped")
        if (file := self._file) and file.close():
            self._close_file()
        self._file = None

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
        self._to_stderr(printable(text), wait=True)
        self._to_file(printable(text), wait=True)

    def detail(self, text: str) -> None:
        """Log verbose traffic, which goes only to the file if there is one."""
        (self._to_file if self._file else self._to_stderr)(printable(text))

    def _count(self, beginning: str) -> int:
        if (now := time.monotonic()) >= self._next_minute:
            self._next_minute = now + _MINUTE
            self._beginnings.clear()
        self._beginnings[beginning] += 1
        return self._beginnings[beginning]

    def _to_stderr(self, text: str, wait: bool = False) -> None:
        output.write_text(f"{self._program}: {text}\n", wait)

    def _to_file(self, text: str, wait: bool = False) -> None:
        if file := self._file:
            now = datetime.now().isoformat(timespec="milliseconds")
            file.write(f"{now} {text}{os.linesep}".encode(errors="backslashreplace"), wait)


def report_fault(error: BaseException) -> str:
    """Save the traceback of a fault in turnwire or a plugin, and return a sentence for the user."""
    global _fault_file, _faults
    cause = error
    while isinstance(cause, BaseExceptionGroup):
        cause = cause.exceptions[0]
    summary = f"internal error ({type(cause).__name__})"
    _faults += 1
    try:
        if _fault_file is None:
            descriptor, _fault_file = tempfile.mkstemp(".txt", "turnwire-error-")
            os.close(descriptor)
        if _faults <= _MOST_TRACEBACKS:  # a client could provoke the same one without end
            with open(_fault_file, "a", encoding="utf-8", errors="backslashreplace") as file:
                print(datetime.now().isoformat(), "Python", sys.version, file=file)
                traceback.print_exception(error, file=file)
    except OSError as problem:
        return f"{summary}: {cause}; the details could not be saved: {describe(problem)}"
    return f"{summary}; the details are in {_fault_file}"


_INTERVAL = 10.0


class Throttle:
    """Logs a frequent event at most every ten seconds, with the number of times left out."""

    def __init__(self, say: Say, now: Callable[[], float]) -> None:
        self._now = now
        self._say = say
        self._quiet_until = -math.inf
        self._unsaid = 0

    def say(self, text: str) -> None:
        if self._now() < self._quiet_until:
            self._unsaid += 1
            return
        self._say(f"{text}; {self._unsaid} more since the last such line" if self._unsaid else text)
        self._quiet_until, self._unsaid = self._now() + _INTERVAL, 0


def only_failure(error: Exception) -> Failure:
    """The expected failure in an exception or group; anything else is reported as our fault."""
    inner = error
    while isinstance(inner, ExceptionGroup) and inner.split(Failure)[1] is None:
        inner = inner.exceptions[0]
    return inner if isinstance(inner, Failure) else Failure(report_fault(error))
