"""What a protocol needs in order to test somebody's server for `turnwire check`."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol


class Verdict(Enum):
    PASSED = "ok"
    WARNED = "warning"
    FAILED = "FAILED"
    NOT_CHECKED = "not checked"


@dataclass(frozen=True, slots=True)
class Finding:
    """What became of one point of a check."""

    point: str
    verdict: Verdict
    seen: str = ""
    fix: str = ""


class Unreachable(Exception):
    """The server takes no further connection. The text says why."""


class ServerUnderTest(Protocol):
    """The gateway's connections and its clock, lent to a script that has none of its own."""

    @property
    def skipped(self) -> Collection[str]:
        """The points that the user does not want tried."""

    def now(self) -> float: ...

    async def connect(self) -> int:
        """Raises Unreachable."""

    def send(self, connection: int, data: bytes) -> None:
        """In one write."""

    async def close(self, connection: int) -> None:
        """Nothing more is received from it."""

    async def receive(self, deadline: float) -> tuple[int, bytes] | None:
        """One read from any connection, empty if the server closed it; None at the deadline."""

    def report(self, finding: Finding) -> None:
        """Once for each point. A failure is saved with the traffic up to now."""


@dataclass(frozen=True)
class ServerCheck:
    run: Callable[[ServerUnderTest, float], Awaitable[None]]
    """Takes the server's own timeout in seconds."""

    usual_timeout: float
    skippable: Sequence[str] = ()
    """The points that may be left out."""
