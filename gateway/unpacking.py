"""Reading gzip, and refusing a file that was made to unpack to far too much."""

import gzip
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from .errors import Failure

CHUNK = 64 * 1024
# Real games reach about 70. More than 250 takes the same few bytes, over and over.
_HIGHEST_RATIO = 250
_MOST_HELD = 16 * 1024 * 1024
_READ_SIZE = 8192


class Bomb(Failure):
    """Unlike damage, no reason to make the best of the file."""


class _Counted:
    """Reads little at a time, so that the count is at most one read ahead of the unpacking."""

    def __init__(self, file: BinaryIO) -> None:
        self.count = 0
        self._file = file

    def read(self, size: int) -> bytes:
        data = self._file.read(min(size, _READ_SIZE))
        self.count += len(data)
        return data

    def seek(self, offset: int) -> int:
        return self._file.seek(offset)


def unpack(name: str, file: BinaryIO) -> Iterator[bytes]:
    """What looks like a bomb is held back until that is decided, so no time is spent on it."""
    packed, size = _Counted(file), 0
    held = bytearray()
    try:
        with gzip.GzipFile(fileobj=packed, mode="rb") as content:
            while chunk := content.read1(CHUNK):
                size += len(chunk)
                held += chunk
                if size <= _HIGHEST_RATIO * (packed.count - _READ_SIZE):
                    yield from in_chunks(held)
                    held.clear()
                elif len(held) > _MOST_HELD:
                    raise Bomb(
                        f"{name} unpacks to more than the limit of {_HIGHEST_RATIO} times its "
                        "size. If you trust it, unpack it first"
                    )
    except (EOFError, OSError, zlib.error):  # all before the damage is still good
        yield from in_chunks(held)
        raise
    yield from in_chunks(held)


def in_chunks(data: bytes | bytearray) -> Iterator[bytes]:
    """A decoder makes all messages of a chunk at once, so it must not get millions."""
    return (bytes(data[start : start + CHUNK]) for start in range(0, len(data), CHUNK))
