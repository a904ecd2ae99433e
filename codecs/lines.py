"""Formats with one message a line: cutting a stream into lines, and a codec built on that."""

from abc import abstractmethod
from collections.abc import Callable, Iterator

from . import raw
from .base import BaseDecoder, BaseEncoder
from .catalogue import Catalogue
from .contract import Codec, Limits, Warn
from .message import Message
from .text import Recoder


class LineBuffer:
    """Cuts a stream into lines. With `relaxed`, a bare CR ends one too, and UTF-16 is read."""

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

    @property
    def held(self) -> bytearray:
        return self._buffer

    def take(self) -> bytes:
        """Remove and return the unfinished line."""
        rest = bytes(self._buffer) + (self._recoder.finish() if self._recoder else b"")
        self._buffer.clear()
        return rest


class LineDecoder(BaseDecoder):
    """A decoder whose subclass parses one line at a time."""

    format: str

    def __init__(self, catalogue: Catalogue, limits: Limits, warn: Warn) -> None:
        super().__init__(catalogue, limits, warn)
        self._buffer = LineBuffer(limits, catalogue.relaxed)

    @property
    def pending(self) -> int:
        return len(self._buffer)

    @abstractmethod
    def _parse(self, text: str) -> Message:
        """A ValueError makes the line RAW."""

    def _feed(self, data: bytes) -> Iterator[Message]:
        for line in self._buffer.feed(data):
            yield from self._read(line)

    def _finish(self) -> Iterator[Message]:
        yield from self._read(self._buffer.take())

    def _read(self, line: bytes) -> Iterator[Message]:
        text = self._text(line).strip()
        if not text or (self._catalogue.relaxed and text.startswith(("//", "#"))):
            return
        try:
            messages = [self._parse(text)]
        except (ValueError, RecursionError) as problem:
            pieces = line.splitlines(keepends=True)  # a file may end its lines with CR alone
            messages = [m for piece in pieces for m in self._read(piece)] if len(pieces) > 1 else []
            if not messages or any(message.type == raw.RAW for message in messages):
                messages = [raw.wrap(line, self.format, str(problem))]
        yield from messages


def line_codec(name: str, read: Callable[[str], Message], write: Callable[[Message], str]) -> Codec:
    """A whole codec from two functions. `read` raises ValueError for a line that is no message."""

    class Decoder(LineDecoder):
        format = name

        def _parse(self, text: str) -> Message:
            return read(text)

    class Encoder(BaseEncoder):
        format = name

        def _encode(self, message: Message) -> bytes:
            return (write(message) + "\n").encode()

    return Codec(Decoder, Encoder)
