"""Turns the recorded chunks of a connection into events, one for each whole message."""

import re
from collections.abc import Callable, Iterator
from operator import methodcaller
from typing import Literal

from msgspec import Struct, structs

from turnwire.codecs import Decoder, Message, ProtocolError, raw

from ..recording.decompression import in_chunks

Leg = Literal["server", "bot", "client"]
"""`bot` is the bot's conversation; `client` is the translated side of a proxy."""

Kind = Literal["message", "open", "end", "close", "stderr", "note", "filler"]
"""`end` is an end marker, such as a closing root tag; `filler` is bytes between messages."""

VERBS = {"open": "connects", "end": "ends its stream", "close": "closes"}

# Splits wherever a message can end. A line end stays with its message, for peers that read lines.
_PIECE = re.compile(rb"[^>\n]*(?:>(?:\r?\n)?|\n)|[^>\n]+")


class Event(Struct, frozen=True):
    """One thing that happened on a connection."""

    kind: Kind
    time: float | None
    connection: int
    client: int
    """The number of the client's first connection, which differs after a reconnect."""

    leg: Leg
    from_server: bool
    line: int
    """The line in the file, or 0 if the file is not read by lines."""

    message: Message | None = None
    text: str = ""
    """A note, stderr, or the reason for a close."""

    content: bytes = b""
    """The original bytes, if the reader asked for them."""

    seed: int | None = None
    """For `open`: the TURNWIRE_SEED that a match gave the bot."""

    is_torn: bool = False
    """Whether the stream stopped in the middle of this message."""

    is_end_of_file: bool = False
    """For `end` and `close` in a file that shows no hang-ups. `text` says where the file ends."""


class Direction:
    """Decodes one direction of one connection. Its events take their time and place from `at`."""

    def __init__(
        self, decoder: Decoder, format_name: str, keeps_bytes: bool, is_whole: bool = False
    ) -> None:
        """If each chunk `is_whole`, it is one message of the transport, and must not be cut."""
        self._is_whole = is_whole
        self._decoder: Decoder | None = decoder
        self._format_name = format_name
        self._keeps_bytes = keeps_bytes
        self._held = bytearray()
        self._is_end_told = False

    @property
    def pending(self) -> int:
        return max(len(self._held), self._decoder.pending if self._decoder else 0)

    @property
    def has_ended(self) -> bool:
        """Whether the decoder has read the stream's end marker."""
        return bool(self._decoder and self._decoder.ended)

    def feed(self, data: bytes, at: Event) -> Iterator[Event]:
        pieces = (match[0] for match in _PIECE.finditer(data))
        chunks = [data] if self._is_whole else in_chunks(data)
        for piece in pieces if self._keeps_bytes else chunks:
            if self._keeps_bytes:
                self._held += piece
            yield from self._take(methodcaller("feed", piece), at)
        if self._decoder and self._decoder.pending:
            yield from self._take(lambda decoder: decoder.pause(), at)
        if self.has_ended and not self._is_end_told:
            self._is_end_told = True
            yield structs.replace(at, kind="end", content=self._release())
        elif self._held and not (self._decoder and self._decoder.pending):
            yield structs.replace(at, kind="filler", content=self._release())

    def finish(self, at: Event) -> Iterator[Event]:
        for event in self._take(lambda decoder: decoder.finish(), at):
            is_raw = event.message is not None and event.message.type == raw.RAW
            yield structs.replace(event, text="", is_torn=is_raw)

    def _take(self, read: Callable[[Decoder], Iterator[Message]], at: Event) -> Iterator[Event]:
        try:
            for message in read(self._decoder) if self._decoder else ():
                yield structs.replace(at, kind="message", message=message, content=self._release())
        except ProtocolError as error:
            self._decoder = None
            refused = raw.wrap(b"", self._format_name, f"{error}; nothing after it can be read")
            yield structs.replace(at, kind="message", message=refused, content=self._release())

    def _release(self) -> bytes:
        content = bytes(self._held)
        self._held.clear()
        return content
