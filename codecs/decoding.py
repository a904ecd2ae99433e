"""The base class of our decoders, which stays failed after an error and warns only once."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from .catalogue import Catalogue
from .contract import Limits, ProtocolError, Warn
from .message import Message
from .text import BOM as BOM
from .text import to_text

# Until their last callers use `text`.
UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
text_of_file = to_text


class BaseDecoder(ABC):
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
