"""Reads gzip files, and refuses decompression bombs."""

import zlib
from collections.abc import Iterator
from typing import BinaryIO

from ..errors import Failure

CHUNK = 64 * 1024
# Real games reach about 70. Only a few endlessly repeated bytes exceed 250.
_HIGHEST_RATIO = 250
_MOST_HELD = 16 * 1024 * 1024
_OVERHEAD = 1024  # headers and code tables, which make a bomb's start look harmless
_READ_SIZE = 8192
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class Bomb(Failure):
    """A file that expands beyond the limit. Unlike a damaged file, it is not read in part."""


def unpack(name: str, file: BinaryIO) -> Iterator[bytes]:
    """Yields the content. Suspicious data is held back until it is known not to be a bomb."""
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
    except (EOFError, OSError, zlib.error):  # the data before the damage is still usable
        yield from in_chunks(held)
        raise
    yield from in_chunks(held)


def _inflate(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Yields each chunk with the compressed size so far, which the gzip module does not expose."""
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
    """Splits data for a decoder, which builds all the messages of a chunk at once."""
    return (bytes(data[start : start + CHUNK]) for start in range(0, len(data), CHUNK))
