"""The base classes of our decoders and encoders."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from . import raw
from .catalogue import Catalogue
from .contract import Limits, ProtocolError, Warn
from .message import Message
from .text import to_text


class BaseDecoder(ABC):
    """Stays failed after an error, and gives each warning once."""

    def __init__(self, catalogue: Catalogue, limits: Limits, warn: Warn) -> None:
        self._catalogue = catalogue
        self._limits = limits
        self._warn = warn
        self._warnings: set[str] = set()
        self._failure: ProtocolError | None = None

    def feed(self, data: bytes) -> Iterator[Message]:
        return self._collect(self._feed(data))

    def pause(self) -> Iterator[Message]:
        return iter(())

    def finish(self) -> Iterator[Message]:
        return self._collect(self._finish())

    @property
    def ended(self) -> bool:
        return False

    @abstractmethod
    def _feed(self, data: bytes) -> Iterator[Message]: ...

    @abstractmethod
    def _finish(self) -> Iterator[Message]: ...

    def _collect(self, source: Iterator[Message]) -> Iterator[Message]:
        # Decoded at once, so that a caller who stops iterating leaves no half-updated buffer.
        messages: list[Message] = []
        if self._failure is None:
            try:
                messages.extend(source)
            except ProtocolError as error:
                self._failure = error
        return _then_raise(messages, self._failure) if self._failure else iter(messages)

    def _text(self, data: bytes) -> str:
        return to_text(data, self._warn_once)

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.add(warning)
            self._warn(warning)


def _then_raise(messages: list[Message], error: ProtocolError) -> Iterator[Message]:
    yield from messages
    raise error


class BaseEncoder(ABC):
    """Writes the bytes in a RAW message unchanged once they have reached their own format."""

    format: str

    def __init__(self, catalogue: Catalogue, warn: Warn) -> None:
        self._catalogue = catalogue
        self._warn = warn

    def encode(self, message: Message) -> bytes:
        content = raw.verbatim(message, self.format, self._catalogue)
        return self._encode(message) if content is None else content

    def finish(self) -> bytes:
        return b""

    @abstractmethod
    def _encode(self, message: Message) -> bytes: ...
