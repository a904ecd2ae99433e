"""Waiting for one bot, with a time limit, while no bot's stderr fills up."""

from collections.abc import Callable
from typing import IO, Protocol

_READ_SIZE = 65536

File = IO[bytes]
"""Unbuffered."""

Hear = Callable[[bytes], None]


class Line(Protocol):
    """Both directions to one bot."""

    def send(self, data: bytes) -> None:
        """Never waits. A bot that has gone is noticed when reading."""

    def finish(self) -> None:
        """Close our direction once all is sent."""

    def receive(self, seconds: float) -> bytes | None:
        """Empty at the end of the input. None if nothing has come yet, which may be said early."""


class Pipes(Protocol):
    """Those of one game. It takes over the files that it is given."""

    def connect(self, source: File, sink: File, close_sink: Callable[[], None]) -> Line: ...

    def drain(self, source: File, hear: Hear) -> None:
        """`hear` gets all that comes, and empty bytes at the end; perhaps in another thread."""

    def pause(self, seconds: float) -> None:
        """Only drain. May return early."""

    def close(self) -> None:
        """After the processes have ended."""


def read_some(source: File) -> bytes:
    try:
        return source.read(_READ_SIZE) or b""
    except OSError:
        return b""
