"""Cuts a stream into lines, in linear time however the reads fall."""

from collections.abc import Iterator
from encodings import utf_16

from .contract import Limits
from .decoding import UTF_16_MARKS


def split_at_bare_cr(line: bytes) -> list[bytes]:
    """For files with CR alone as their line end. The pieces keep every byte."""
    return line.splitlines(keepends=True)


class LineBuffer:
    """With `relaxed`, a bare CR ends a line too, and UTF-16 (PowerShell's `>`) is understood."""

    def __init__(self, limits: Limits, relaxed: bool) -> None:
        self._limits = limits
        self._relaxed = relaxed
        self._buffer = bytearray()
        self._may_be_utf_16 = relaxed
        self._utf_16: utf_16.IncrementalDecoder | None = None

    def __len__(self) -> int:
        return len(self._buffer)

    def feed(self, data: bytes) -> Iterator[bytes]:
        """Yield whole lines, each with its line end."""
        if self._relaxed:
            data = self._as_utf_8(data).replace(b"\r", b"\n")
        start = 0
        while end := data.find(b"\n", start) + 1:
            self._limits.check_size(len(self._buffer) + end - start)
            yield self.take() + data[start:end]
            start = end
        self._buffer += data[start:]
        self._limits.check_size(len(self._buffer))

    def peek(self) -> bytes:
        return bytes(self._buffer)

    def take(self) -> bytes:
        """Remove and return the unfinished line."""
        rest = bytes(self._buffer)
        self._buffer.clear()
        return rest

    def _as_utf_8(self, data: bytes) -> bytes:
        if self._may_be_utf_16:
            data = self.take() + data
            self._may_be_utf_16 = data in (b"", b"\xff", b"\xfe")
            if data.startswith(UTF_16_MARKS):
                self._utf_16 = utf_16.IncrementalDecoder("replace")
        return self._utf_16.decode(data).encode() if self._utf_16 else data
