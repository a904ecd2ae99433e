"""Opening a file that people have: gzipped or not, in a pipe or on disk, of unknown kind."""

import contextlib
import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from encodings import utf_16
from typing import Any

from ..errors import Failure, describe
from .decompression import CHUNK, in_chunks, unpack

_LONGEST_LINE = 16 * 1024 * 1024
_GZIP = b"\x1f\x8b"
_UTF_16 = re.compile(rb"\xff\xfe(?:[\t-~]\0){2}|\xfe\xff(?:\0[\t-~]){2}")

OnProgress = Callable[[int, int | None], None]
"""Hears how many bytes have been read, and of how many if that is known."""


class Source:
    """Chunks as they arrive, with a look ahead."""

    def __init__(self, name: str, chunks: Iterator[bytes]) -> None:
        self.name = name
        self._chunks = chunks
        self._ahead = bytearray()

    def peek(self, size: int) -> bytes:
        """At least `size` bytes, unless the input ends before."""
        while len(self._ahead) < size and (chunk := next(self._chunks, b"")):
            self._ahead += chunk
        return bytes(self._ahead)

    def peek_until(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        """Waits for no more input than it takes, so that a live stream is converted at once."""
        seen = self.peek(1)
        while not (match := pattern.search(seen)) and len(seen) < CHUNK:
            if len(seen) == len(seen := self.peek(len(seen) + 1)):
                break
        return match

    def skip(self, size: int) -> None:
        """Of what was peeked at."""
        del self._ahead[:size]

    def chunks(self) -> Iterator[bytes]:
        ahead, self._ahead = self._ahead, bytearray()
        yield from in_chunks(ahead)
        yield from self._chunks

    def pieces_of_lines(self) -> Iterator[bytes]:
        """Chunks that are cut after each LF as well."""
        for chunk in self.chunks():
            yield from io.BytesIO(chunk)

    def lines(self, warn: Callable[[str], None]) -> Iterator[tuple[int, bytes]]:
        """Those that are not blank, with their numbers. Being cut short is only a warning."""
        number, line = 1, bytearray()
        try:
            for piece in self.pieces_of_lines():
                line += piece
                if len(line) > _LONGEST_LINE:
                    raise Failure(
                        f"line {number} of {self.name} is longer than "
                        f"the limit of {_LONGEST_LINE} bytes"
                    )
                if line.endswith(b"\n"):
                    if not line.isspace():
                        yield number, bytes(line)
                    number += 1
                    line.clear()
        except CutShort as failure:
            warn(str(failure))
        if line.strip():
            yield number, bytes(line)


class CutShort(Failure):
    """A gzip stream has no end, as when its writer was killed."""


@contextlib.contextmanager
def open_source(path: str, on_progress: OnProgress = lambda done, size: None) -> Iterator[Source]:
    """`-` is stdin."""
    name = "stdin" if path == "-" else str(path)
    try:
        file = open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")  # noqa: SIM115
    except OSError as error:
        raise Failure(f"cannot read {name}: {describe(error)}") from None
    with file:
        source = Source(name, _read(name, file, on_progress))
        if source.peek(1).startswith((b"\xff", b"\xfe")) and _UTF_16.match(source.peek(6)):
            source = Source(name, _from_utf_16(source.chunks()))
        yield source


def _from_utf_16(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """As PowerShell's > writes it."""
    decoder = utf_16.IncrementalDecoder("replace")
    return filter(None, (decoder.decode(chunk).encode() for chunk in chunks))


def _read(name: str, file: Any, on_progress: OnProgress) -> Iterator[bytes]:
    offset = 0
    try:
        status = os.fstat(file.fileno())
        size = status.st_size if stat.S_ISREG(status.st_mode) else None
        is_packed = file.peek(2).startswith(_GZIP)
        for chunk in unpack(name, file) if is_packed else iter(lambda: file.read1(CHUNK), b""):
            offset += len(chunk)
            on_progress(offset if size is None else file.tell(), size)
            yield chunk
    except EOFError:
        raise CutShort(f"{name} is cut short at byte {offset} of its content") from None
    except zlib.error as error:
        raise Failure(f"{name} is damaged at byte {offset} of its content: {error}") from None
    except OSError as error:
        raise Failure(f"cannot read {name}: {describe(error)}") from None
