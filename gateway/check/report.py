"""The report of a check."""

import contextlib
import itertools
import os
import re
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable

from turnwire.adapters.server_check import Finding, Verdict

from ..files import write_output
from ..log import printable

_MARGIN = 2 + max(len(verdict.value) for verdict in Verdict)
_WIDEST = 100


class Report:
    """Prints each finding on stdout as soon as it is known, and the totals at the end."""

    def __init__(self) -> None:
        self._counts: Counter[Verdict] = Counter()

    @property
    def has_failures(self) -> bool:
        return bool(self._counts[Verdict.FAILED])

    def say(self, text: str) -> None:
        line = (printable(text) + "\n").encode(sys.stdout.encoding, "backslashreplace")
        write_output(None, [line])

    def add(self, finding: Finding, *evidence: str) -> None:
        """The finding's own text may be wrapped; the lines of `evidence` are not."""
        self._counts[finding.verdict] += 1
        head = f"{finding.verdict.value:{_MARGIN}}{finding.point}"
        if not finding.fix:
            self.say(f"{head}: {finding.seen}" if finding.seen else head)
            return
        self.say(head)
        for line in (*_wrap(finding.seen), *evidence, *_wrap(f"Fix: {finding.fix}")):
            self.say(" " * _MARGIN + line)

    def sum_up(self) -> None:
        words = {
            Verdict.PASSED: "passed",
            Verdict.WARNED: "passed with a warning",
            Verdict.FAILED: "failed",
            Verdict.NOT_CHECKED: "not checked",
        }
        self.say("")
        self.say(", ".join(f"{self._counts[v]} {words[v]}" for v in Verdict if self._counts[v]))


def save_evidence(content: Iterable[bytes], folder: str, title: str, suffix: str) -> str:
    """Write a file that is named after the title, with a number if that name is taken."""
    stem = re.sub(r"\W+", "-", title.lower())
    os.makedirs(folder, exist_ok=True)
    for number in itertools.count(1):
        path = os.path.join(folder, f"{stem}{f'-{number}' * (number > 1)}{suffix}")
        with contextlib.suppress(FileExistsError), open(path, "xb") as file:
            file.writelines(content)
            break
    return os.path.normpath(path)


def _wrap(text: str) -> list[str]:
    """Only for a terminal, so that a saved report can be searched."""
    if not sys.stdout.isatty():
        return [text]
    width = max(20, min(shutil.get_terminal_size().columns, _WIDEST) - _MARGIN)
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
