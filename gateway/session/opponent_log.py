"""What is known about a bot that plays against the user, kept for the user's page."""

from collections import deque

from turnwire.adapters.ending import BotReport, last_lines

from ..process.child import StderrTail
from ..recording.tap import Side, Tap, Traffic

_LINES = 5
_STDERR_KEPT = 16 * 1024


class OpponentLog(Tap):
    """The tap of an `--opponent`. It keeps the last lines of its log and of its stderr."""

    def __init__(self, seat: str | None) -> None:
        super().__init__(Traffic(), 0, bot_leg=True)
        self.seat = seat
        self.has_failed = False
        self._lines: deque[str] = deque(maxlen=_LINES)
        self._stderr = StderrTail(_STDERR_KEPT)

    def passed(self, sender: Side, data: bytes) -> None:
        if sender == "stderr":
            self._stderr.passed(sender, data)

    def add(self, line: str) -> None:
        self.has_failed |= line.startswith("error: ")
        if line not in self._lines:
            self._lines.append(line)

    def report(self) -> BotReport:
        stderr = last_lines(self._stderr.lines())
        return BotReport(f"the bot at {self.seat}", list(self._lines), stderr)
