"""A recording's chunks as whole messages."""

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
"""`end` is a stream's own last word, such as `</protocol>`; `filler` is bytes between messages."""

# Wherever a message can end. A line end stays with its message, for peers that read lines.
_PIECE = re.compile(rb"[^>\n]*(?:>(?:\r?\n)?|\n)|[^>\n]+")


class Event(Struct, frozen=True):
    kind: Kind
    time: float | None
    connection: int
    party: int
    """The connection, or the first one of a bot that had to connect again."""

    leg: Leg
    from_server: bool
    line: int
    """In the file; 0 where lines mean nothing."""

    message: Message | None = None
    text: str = ""
    """A note, stderr, or the reason for a close."""

    content: bytes = b""
    """The bytes as they passed, if they were asked for."""

    seed: int | None = None
    """In an `open`: what a match gave the bot as TURNWIRE_SEED."""

    is_torn: bool = False
    """Whether the stream stopped in the middle of this message."""


class Direction:
    """One direction of one connection. `at` gives the time and place of what is yielded."""

    def __init__(self, decoder: Decoder, format: str, keeps_bytes: bool) -> None:
        self._decoder: Decoder | None = decoder
        self._format = format
        self._keeps_bytes = keeps_bytes
        self._held = bytearray()
        self._has_ended = False

    @property
    def pending(self) -> int:
        return max(len(self._held), self._decoder.pending if self._decoder else 0)

    def feed(self, data: bytes, at: Event) -> Iterator[Event]:
        pieces = (match[0] for match in _PIECE.finditer(data))
        for piece in pieces if self._keeps_bytes else in_chunks(data):
            if self._keeps_bytes:
                self._held += piece
            yield from self._take(methodcaller("feed", piece), at)
        if self._decoder and self._decoder.pending:
            yield from self._take(lambda decoder: decoder.pause(), at)
        if self._decoder and self._decoder.ended and not self._has_ended:
            self._has_ended = True
            yield structs.replace(at, kind="end", content=self._release())
        elif self._held and not (self._decoder and self._decoder.pending):
            yield structs.replace(at, kind="filler", content=self._release())

    def finish(self, at: Event) -> Iterator[Event]:
        for moment in self._take(lambda decoder: decoder.finish(), at):
            is_raw = moment.message is not None and moment.message.type == raw.RAW
            yield structs.replace(moment, text="", is_torn=is_raw)

    def _take(self, read: Callable[[Decoder], Iterator[Message]], at: Event) -> Iterator[Event]:
        try:
            for message in read(self._decoder) if self._decoder else ():
                yield structs.replace(at, kind="message", message=message, content=self._release())
        except ProtocolError as error:
            self._decoder = None
            refused = raw.wrap(b"", self._format, f"{error}; nothing after it can be read")
            yield structs.replace(at, kind="message", message=refused, content=self._release())

    def _release(self) -> bytes:
        content = bytes(self._held)
        self._held.clear()
        return content
