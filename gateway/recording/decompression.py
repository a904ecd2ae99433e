"""Reading gzip, and refusing a file that was made to unpack to far too much."""

import zlib
from collections.abc import Iterator
from typing import BinaryIO

from ..errors import Failure

CHUNK = 64 * 1024
# Real games reach about 70. More than 250 takes the same few bytes, over and over.
_HIGHEST_RATIO = 250
_MOST_HELD = 16 * 1024 * 1024
_OVERHEAD = 1024  # headers and code tables, which make a bomb's start look harmless
_READ_SIZE = 8192
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class Bomb(Failure):
    """Unlike damage, no reason to make the best of the file."""


def unpack(name: str, file: BinaryIO) -> Iterator[bytes]:
    """What looks like a bomb is held back until that is decided, so no time is spent on it."""
    size, held = 0, bytearray()
    try:
        for chunk, packed_size in _inflate(file):
            size += len(chunk)
            held += chunk
            if size <= _HIGHEST_RATIO * (packed_size - _OVERHEAD):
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


def _inflate(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each chunk with the packed bytes used so far, which the gzip module's read-ahead hides."""
    used, data = 0, b""
    while data or (data := file.read(_READ_SIZE)):
        if not (data := data.lstrip(b"\0")):  # a member may be followed by padding
            continue
        member = zlib.decompressobj(_GZIP_WINDOW)
        while not member.eof:
            data = data or file.read(_READ_SIZE)
            chunk = member.decompress(data, CHUNK)
            if not (data or chunk):
                raise EOFError
            rest = member.unused_data if member.eof else member.unconsumed_tail
            used, data = used + len(data) - len(rest), rest
            yield chunk, used


def in_chunks(data: bytes | bytearray) -> Iterator[bytes]:
    """A decoder makes all messages of a chunk at once, so it must not get millions."""
    return (bytes(data[start : start + CHUNK]) for start in range(0, len(data), CHUNK))
