"""The traffic log that some protocols' programs print on stdout: one line a message."""

import contextlib
import functools
from collections.abc import AsyncIterator, Callable
from datetime import datetime

import trio

from turnwire.codecs import Encoder, Message

from ..log import Say, printable
from ..output import Output, open_standard, write_all
from .transport import SocketTransport, Transport

Observer = Callable[[Message, bool], None]
"""Called with each message, and whether we sent it."""

_LONGEST_STALL = 10.0


class TrafficLog:
    """Prints the messages of TCP connections, without waiting for whoever reads stdout."""

    def __init__(self, output: Output, encoder: Encoder) -> None:
        self._output = output
        self._encoder = encoder

    def observer(self, transport: Transport) -> Observer | None:
        ends = transport.ends if isinstance(transport, SocketTransport) else None
        if ends is None:
            return None
        here, there = (f"{host}:{port}" for host, port in ends)
        return lambda message, sent: self._write(
            f"{here},{there}" if sent else f"{there},{here}", message
        )

    def _write(self, route: str, message: Message) -> None:
        text = self._encoder.encode(message).removesuffix(b"\r\n").decode(errors="backslashreplace")
        now = datetime.now().isoformat(timespec="milliseconds")
        self._output.write(f"[{route},{now}] {printable(text)}\r\n".encode())


@contextlib.asynccontextmanager
async def open_traffic_log(encoder: Encoder | None, say: Say) -> AsyncIterator[TrafficLog | None]:
    """The traffic log on stdout; None without an `encoder`."""
    if encoder is None:
        yield None
        return
    # Not the shared stdout, whose notice of a gap would be a foreign line in this format.
    output = Output(functools.partial(write_all, open_standard(1)))
    try:
        yield TrafficLog(output, encoder)
        await trio.to_thread.run_sync(output.flush, _LONGEST_STALL, abandon_on_cancel=True)
    finally:
        output.close()
        if output.dropped:
            say(f"warning: {output.dropped} bytes of the traffic log were not read, and dropped")
