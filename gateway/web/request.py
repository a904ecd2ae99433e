"""What the teller is asked to read, and how much of it is kept."""

from msgspec import Struct

from turnwire.codecs import Limits

MOST_CHAPTERS = 2000
LARGEST_FILE = 256 * 1024 * 1024
"""Of a file's events; what comes after is left out."""

LARGEST_LIVE = 64 * 1024 * 1024
"""Of live events; the oldest chapters make room."""


class Request(Struct, frozen=True):
    path: str | None = None
    """None for live traffic, which comes as a recording on stdin."""

    protocol: str | None = None
    connections: tuple[int, ...] = ()
    size: int = Limits.size
    depth: int = Limits.depth
