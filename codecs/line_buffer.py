"""Cuts a stream into lines, in linear time however the reads fall."""

from collections.abc import Iterator

from .contract import Limits
from .text import Recoder


def split_at_bare_cr(line: bytes) -> list[bytes]:
    """For files with CR alone as their line end. The pieces keep every byte."""
    return line.splitlines(keepends=True)


class LineBuffer:
    """With `relaxed`, a bare CR ends a line too, and UTF-16 (PowerShell's `>`) is understood."""

    def __init__(self, limits: Limits, relaxed: bool) -> None:
        self._limits = limits
        self._recoder = Recoder() if relaxed else None
        self._buffer = bytearray()

    def __len__(self) -> int:
        return len(self._buffer)

    def feed(self, data: bytes) -> Iterator[bytes]:
        """Yield whole lines, each with its line end."""
        if self._recoder:
            data = self._recoder.feed(data).replace(b"\r", b"\n")
        start = 0
        while end := data.find(b"\n", start) + 1:
            self._limits.check_size(len(self._buffer) + end - start)
            yield self.take() + data[start:end] if self._buffer else data[start:end]
            start = end
        self._buffer += data[start:]
        self._limits.check_size(len(self._buffer))

    def peek(self) -> bytes:
        return bytes(self._buffer)

    def take(self) -> bytes:
        """Remove and return the unfinished line."""
        rest = bytes(self._buffer) + (self._recoder.finish() if self._recoder else b"")
        self._buffer.clear()
        return rest
