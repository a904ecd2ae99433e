"""The contract of a format plugin: `Codec`, its `Decoder` and `Encoder`, and their errors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from .catalogue import Catalogue
from .masking import SecretSyntax
from .message import Message, with_tuples

Warn = Callable[[str], None]


class ProtocolError(Exception):
    """The peer sent what is refused outright. The decoder that raised it stays failed."""


class Unreadable(ValueError):
    """Internal to decoders: these bytes are no message, and travel on as RAW."""


@dataclass(frozen=True)
class Limits:
    size: int = 1024 * 1024
    depth: int = 64

    def check_size(self, size: int) -> None:
        if size > self.size:
            raise ProtocolError(
                f"a message is too large: {size} bytes or more, and the limit is {self.size}"
            )

    def check_depth(self, depth: int) -> None:
        if depth > self.depth:
            raise ProtocolError(f"a message is nested deeper than the limit of {self.depth} levels")


class Decoder(Protocol):
    def feed(self, data: bytes) -> Iterator[Message]:
        """Yield each message that `data` completes; those before a ProtocolError come first."""

    def pause(self) -> Iterator[Message]:
        """A live peer has sent no more for now: yield a message that lacks only its line end.

        Only where no further bytes could change it, as with a closed JSON object.
        """

    def finish(self) -> Iterator[Message]:
        """The input has ended: yield what is left, as RAW if it is no whole message."""

    @property
    def pending(self) -> int:
        """How many bytes of an unfinished message are held."""

    @property
    def ended(self) -> bool:
        """Whether the peer has said that no more will come, as XML's closing root tag does."""


class Encoder(Protocol):
    def encode(self, message: Message) -> bytes: ...

    def finish(self) -> bytes:
        """The bytes that end the stream properly, if the format has any."""


@dataclass(frozen=True)
class Codec:
    """The object that a `turnwire.codecs` entry point names."""

    decoder: Callable[[Catalogue, Limits, Warn], Decoder]
    encoder: Callable[[Catalogue, Warn], Encoder]
    only_for: str | None = None
    """The one protocol that the format can express, if it cannot express all."""

    secrets: SecretSyntax | None = None
    """Without it, a recording in this format has nothing masked."""

    is_line_based: bool = True
    """Whether line ends separate messages. If not, errors give byte offsets instead of lines."""

    reads_columns: bool = False
    """Whether the encoder takes `Lines` as they are. Otherwise it gets them as tuples."""

    is_message_based: bool = False
    """Whether each piece of input, and each piece of output, is one message of the transport."""

    for_client: "Codec | None" = None
    """For what the client sends, if that is framed differently from what the server sends."""

    def __post_init__(self) -> None:
        if not self.reads_columns:
            encoder = self.encoder
            object.__setattr__(self, "encoder", lambda *setup: _TupleEncoder(encoder(*setup)))


class _TupleEncoder:
    def __init__(self, encoder: Encoder) -> None:
        self._encode, self.finish = encoder.encode, encoder.finish

    def encode(self, message: Message) -> bytes:
        return self._encode(with_tuples(message))
