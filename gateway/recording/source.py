"""Opens an input file or stdin, gzipped or not, and lets callers inspect its start."""

import contextlib
import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from turnwire.codecs.text import Recoder, to_text

from ..errors import Failure, describe
from .decompression import CHUNK, in_chunks, unpack

_LONGEST_LINE = 16 * 1024 * 1024
_GZIP = b"\x1f\x8b"
_ARCHIVE = re.compile(
    rb"(?s)PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x1f\x8b|\xfd7zXZ|BZh[1-9]1AY|.{257}ustar[\0 ]"
)
_BARE_UTF_16 = re.compile(rb"\0?(?:[\t\r\n -~]\0){8}")
_LONGEST_QUOTE = 40
_T = TypeVar("_T")

OnProgress = Callable[[int, int | None], None]
"""Called with the number of bytes read so far, and the total if it is known."""


class Source:
    """An input that is read in chunks as they arrive, with look-ahead."""

    def __init__(self, name: str, chunks: Iterator[bytes]) -> None:
        self.name = name
        self._chunks = chunks
        self._ahead = bytearray()

    def peek(self, size: int) -> bytes:
        """Returns at least `size` bytes without consuming them, unless the input ends first."""
        while len(self._ahead) < size and (chunk := next(self._chunks, b"")):
            self._ahead += chunk
        return bytes(self._ahead)

    def peek_until(self, find: Callable[[bytes], _T | None]) -> _T | None:
        """Peeks only until `find` has a result, so that a live stream is not kept waiting."""
        seen = self.peek(1)
        while not (found := find(seen)) and len(seen) < CHUNK:
            if len(seen) == len(seen := self.peek(len(seen) + 1)):
                break
        return found

    def first_line(self) -> str:
        """Peeks at the first line that is not a comment. For XML, it returns only the `<`."""
        return self.peek_until(_first_line) or to_text(self.peek(1)).strip()

    def skip(self, size: int) -> None:
        """Drops bytes that `peek` has returned."""
        del self._ahead[:size]

    def chunks(self) -> Iterator[bytes]:
        ahead, self._ahead = self._ahead, bytearray()
        yield from in_chunks(ahead)
        yield from self._chunks

    def pieces_of_lines(self) -> Iterator[bytes]:
        """Yields the chunks, split after each LF."""
        for chunk in self.chunks():
            yield from io.BytesIO(chunk)

    def lines(self, warn: Callable[[str], None]) -> Iterator[tuple[int, bytes]]:
        """Yields the non-blank lines with their numbers. A truncated file is only a warning.

        A line ends in LF, CR LF or CR alone. CR CR LF, which Windows makes of CR LF, counts once.
        """
        number, line, follows_cr = 1, bytearray(), False
        try:
            for piece in (p for chunk in self.chunks() for p in chunk.splitlines(keepends=True)):
                line += piece
                if len(line) > _LONGEST_LINE:
                    raise Failure(
                        f"line {number} of {self.name} is longer than "
                        f"the limit of {_LONGEST_LINE} bytes"
                    )
                if line.endswith((b"\n", b"\r")):
                    if not line.isspace():
                        yield number, bytes(line)
                    number += not (follows_cr and line.removeprefix(b"\r") == b"\n")
                    follows_cr = line.endswith(b"\r")
                    line.clear()
        except CutShort as failure:
            warn(str(failure))
        if line.strip():
            yield number, bytes(line)


class CutShort(Failure):
    """A gzip stream is truncated, for example because its writer was killed."""


@contextlib.contextmanager
def open_source(path: str, on_progress: OnProgress = lambda done, size: None) -> Iterator[Source]:
    """Opens a file, or stdin for `-`."""
    name = "stdin" if path == "-" else str(path)
    try:
        file = open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")  # noqa: SIM115
    except OSError as error:
        raise Failure(f"cannot read {name}: {describe(error)}") from None
    with file:
        yield Source(name, filter(None, _recoded(name, _read(name, file, on_progress))))


def guess_format(first_line: str) -> str:
    """Names the format of a bare stream of messages."""
    return {"<": "xml", "{": "json"}.get(first_line[:1], "pipe" if "|" in first_line else "native")


def quoted(first_line: str) -> str:
    """The start of a file that was not recognised, for the error message."""
    return repr(first_line.strip()[:_LONGEST_QUOTE])


def _first_line(head: bytes) -> str | None:
    for line in head.splitlines(keepends=True):
        text = to_text(line).lstrip()
        if text.startswith("<"):
            return "<"
        if text.endswith(("\r", "\n")) and not text.startswith(("//", "#")):
            return text
    return None


def _recoded(name: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    if _ARCHIVE.match(first):
        raise Failure(f"{name} is an archive, or packed twice; unpack it first")
    if _BARE_UTF_16.match(first):
        raise Failure(f"{name} is UTF-16 without a byte order mark; save it as UTF-8")
    # The BOM stays, since it overrules the encoding that an XML declaration names.
    recoder = Recoder(keeps_bom=True)
    yield recoder.feed(first)
    yield from map(recoder.feed, chunks)
    yield recoder.finish()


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
