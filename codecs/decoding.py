"""What all decoders share: staying failed, and reading text that is not UTF-8."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from .catalogue import Catalogue
from .contract import Limits, ProtocolError, Warn
from .message import Message

# Python's cp1252 refuses five bytes that Windows itself maps to the same code point.
_LATIN_1_TO_WINDOWS = {
    byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)
}

BOM = b"\xef\xbb\xbf"
UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
NOT_UTF_8 = "text that is not UTF-8; reading it as windows-1252"


def from_windows_1252(data: bytes) -> str:
    return data.decode("latin-1").translate(_LATIN_1_TO_WINDOWS)


def text_of_file(content: bytes) -> str:
    """In whichever encoding an editor, a spreadsheet or PowerShell's > has saved it."""
    if content.startswith(UTF_16_MARKS):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return from_windows_1252(content.removeprefix(BOM))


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
        try:
            return data.decode()
        except UnicodeDecodeError:
            self._warn_once(NOT_UTF_8)
            return from_windows_1252(data)

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.add(warning)
            self._warn(warning)


def _then_raise(messages: list[Message], error: ProtocolError) -> Iterator[Message]:
    yield from messages
    raise error
