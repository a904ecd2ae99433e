"""Formats with one message a line."""

from abc import abstractmethod
from collections.abc import Callable, Iterator

from . import raw
from .catalogue import Catalogue
from .contract import Codec, Limits, Warn
from .decoding import BaseDecoder
from .line_buffer import LineBuffer, split_at_bare_cr
from .message import Message


class LineDecoder(BaseDecoder):
    ended = False

    def __init__(self, format: str, catalogue: Catalogue, limits: Limits, warn: Warn) -> None:
        super().__init__(catalogue, limits, warn)
        self._format = format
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
            pieces = split_at_bare_cr(line)
            messages = [m for piece in pieces for m in self._read(piece)] if len(pieces) > 1 else []
            if not messages or any(message.type == raw.RAW for message in messages):
                messages = [raw.wrap(line, self._format, str(problem))]
        yield from messages


def line_codec(name: str, read: Callable[[str], Message], write: Callable[[Message], str]) -> Codec:
    """A whole codec from two functions. `read` raises ValueError for a line that is no message."""

    class Decoder(LineDecoder):
        def _parse(self, text: str) -> Message:
            return read(text)

    class Encoder:
        def __init__(self, catalogue: Catalogue, warn: Warn) -> None:
            self._catalogue = catalogue

        def encode(self, message: Message) -> bytes:
            content = raw.verbatim(message, name, self._catalogue)
            return (write(message) + "\n").encode() if content is None else content

        def finish(self) -> bytes:
            return b""

    return Codec(lambda catalogue, limits, warn: Decoder(name, catalogue, limits, warn), Encoder)
