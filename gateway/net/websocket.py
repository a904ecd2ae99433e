"""WebSocket as a transport. The `websockets` library speaks the protocol, and we move its bytes."""

import contextlib
import logging
from collections import deque

import trio
from websockets.client import ClientProtocol
from websockets.exceptions import InvalidState, InvalidStatus, PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import Protocol, State
from websockets.server import ServerProtocol
from websockets.uri import parse_uri

from turnwire.codecs import Limits, ProtocolError

from ..log import Say
from .transport import Transport

PING_INTERVAL = 20.0
"""Seconds of silence before a ping, which keeps proxies from dropping the connection."""

_LONGEST_STALL = 10.0
_ORDINARY_ENDS = (CloseCode.NORMAL_CLOSURE, CloseCode.NO_STATUS_RCVD)
_DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)
# The library would log the address, which may hold a password.
_NO_LOG = logging.Logger(__name__, logging.CRITICAL + 1)


class WebSocketTransport(Transport):
    """Each send and each receive is one message. Pings are answered while a receive waits."""

    is_message_based = True
    can_half_close = False

    def __init__(self, inner: Transport, protocol: Protocol, limits: Limits, say: Say) -> None:
        self._inner = inner
        self._protocol = protocol
        self._limits = limits
        self._say = say
        self._messages: deque[bytes] = deque()
        self._fragments = bytearray()
        self._sending = trio.StrictFIFOLock()
        self._has_ended = False

    @classmethod
    async def connect(
        cls, inner: Transport, url: str, limits: Limits, say: Say
    ) -> "WebSocketTransport":
        """Raises OSError, as does `accept`."""
        protocol = ClientProtocol(parse_uri(url), max_size=limits.size, logger=_NO_LOG)
        protocol.send_request(protocol.connect())
        return await cls(inner, protocol, limits, say)._handshake()

    @classmethod
    async def accept(cls, inner: Transport, limits: Limits, say: Say) -> "WebSocketTransport":
        protocol = ServerProtocol(max_size=limits.size, logger=_NO_LOG)
        return await cls(inner, protocol, limits, say)._handshake()

    async def send(self, data: bytes) -> None:
        try:
            self._protocol.send_text(data) if _is_text(data) else self._protocol.send_binary(data)
        except InvalidState:
            raise BrokenPipeError("the WebSocket is closed") from None
        await self._flush()

    async def receive(self) -> bytes:
        """Raises ProtocolError, once, if the peer breaks the protocol or the size limit."""
        protocol = self._protocol
        while not (self._messages or self._has_ended):
            if protocol.close_rcvd or protocol.parser_exc or protocol.state is State.CLOSED:
                self._end()
            else:
                await self._read()
        return self._messages.popleft() if self._messages else b""

    def expect_more(self) -> None:
        self._inner.expect_more()

    async def close_output(self) -> None:
        with contextlib.suppress(InvalidState, OSError):
            self._protocol.send_close(CloseCode.NORMAL_CLOSURE)
            await self._flush()

    def close(self) -> None:
        self._inner.close()

    async def _handshake(self) -> "WebSocketTransport":
        protocol = self._protocol
        await self._flush()
        while protocol.state is State.CONNECTING and not protocol.handshake_exc:
            await self._read()
        if isinstance(error := protocol.handshake_exc, InvalidStatus):
            answer = f"{error.response.status_code} {error.response.reason_phrase}"
            raise ConnectionError(f"it answered HTTP {answer}; check the path of the address")
        if error:
            raise ConnectionError("it does not speak WebSocket")
        return self

    async def _read(self) -> None:
        protocol = self._protocol
        with trio.move_on_after(PING_INTERVAL) as silence:
            data = await self._inner.receive()
            protocol.receive_data(data) if data else protocol.receive_eof()
        if silence.cancelled_caught and protocol.state is State.OPEN:
            protocol.send_ping(b"")
        for event in protocol.events_received():
            if isinstance(event, Request) and isinstance(protocol, ServerProtocol):
                protocol.send_response(protocol.accept(event))
            elif isinstance(event, Frame) and event.opcode in _DATA:
                self._fragments += event.data
                if event.fin and self._fragments:  # an empty message would read as the end
                    self._messages.append(bytes(self._fragments))
                    self._fragments.clear()
        if not self._sending.locked():  # otherwise the task that is sending takes the pong along
            # Shielded, because half a frame ruins the stream.
            with trio.move_on_after(_LONGEST_STALL, shield=True), contextlib.suppress(OSError):
                await self._flush()

    async def _flush(self) -> None:
        async with self._sending:
            while data := b"".join(self._protocol.data_to_send()):
                await self._inner.send(data)

    def _end(self) -> None:
        self._has_ended = True
        close, error = self._protocol.close_rcvd, self._protocol.parser_exc
        if close and close.code not in _ORDINARY_ENDS:
            self._say(f"the WebSocket was closed with code {close}")
        if isinstance(error, PayloadTooBig):
            self._limits.check_size(max(error.size or 0, self._limits.size + 1))
        if error and not isinstance(error, EOFError):
            raise ProtocolError(f"it broke the WebSocket protocol: {error}")


def _is_text(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
