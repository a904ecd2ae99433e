"""The traffic log that some protocols' programs print on stdout: one line a message."""

import contextlib
import math
from collections.abc import AsyncIterator, Callable
from datetime import datetime

import trio

from turnwire.codecs import Encoder, Message

from .bots.stdio import StdioTransport
from .link import BACKLOG_LIMIT, Link, open_link
from .log import Say, printable
from .traffic import Traffic
from .transport import SocketTransport, Transport

Observer = Callable[[Message, bool], None]
"""Is shown each message, and whether we sent it."""

_LONGEST_BACKLOG = 8 * BACKLOG_LIMIT


class Journal:
    def __init__(self, output: Link, encoder: Encoder, say: Say) -> None:
        self._output: Link | None = output
        self._encoder = encoder
        self._say = say

    def observer(self, transport: Transport) -> Observer | None:
        ends = transport.ends if isinstance(transport, SocketTransport) else None
        if ends is None:
            return None
        here, there = (f"{host}:{port}" for host, port in ends)
        return lambda message, sent: self._write(
            f"{here},{there}" if sent else f"{there},{here}", message
        )

    def _write(self, route: str, message: Message) -> None:
        if self._output and self._output.backlog > _LONGEST_BACKLOG:
            self._output = None
            self._say("warning: nobody reads stdout, so the traffic log ends here")
        if self._output:
            text = (
                self._encoder.encode(message)
                .removesuffix(b"\r\n")
                .decode(errors="backslashreplace")
            )
            now = datetime.now().isoformat(timespec="milliseconds")
            self._output.send(f"[{route},{now}] {printable(text)}\r\n".encode())


@contextlib.asynccontextmanager
async def open_journal(encoder: Encoder | None, say: Say) -> AsyncIterator[Journal | None]:
    """Behind a queue, so that a full pipe delays no game. Without `encoder` there is no journal."""
    if encoder is None:
        yield None
        return
    async with open_link(StdioTransport(), Traffic().new_tap(), "client") as output:
        try:
            yield Journal(output, encoder, say)
            await output.close_output(math.inf)
        finally:
            with trio.move_on_after(1, shield=True):
                await output.close_output(1)
