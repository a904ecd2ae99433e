"""Moving bytes, over a socket or anything else that a bot is attached by."""

import contextlib
import socket
from typing import Protocol

import trio

READ_SIZE = 64 * 1024
_QUICK_ACK: int | None = getattr(socket, "TCP_QUICKACK", None)


def acknowledge_at_once(tcp: socket.socket | trio.socket.SocketType) -> None:
    # A peer without TCP_NODELAY holds back the rest until we acknowledge what came so far,
    # which Linux would put off for 40 ms.
    if _QUICK_ACK:
        with contextlib.suppress(OSError):
            tcp.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, True)


class Transport(Protocol):
    """Reading and writing raise OSError when the peer is gone."""

    def send_now(self, data: bytes) -> int:
        """Send as much as is possible without waiting, which may be nothing; return how much."""

    async def send(self, data: bytes) -> None: ...

    async def receive(self) -> bytes:
        """Empty at the end of the input."""

    def expect_more(self) -> None:
        """The peer has more to say before we will answer."""

    async def close_output(self) -> None: ...

    def close(self) -> None: ...


class SocketTransport:
    """On a plain socket, because trio's cannot send without a trip through the scheduler."""

    def __init__(self, plain: socket.socket) -> None:
        plain.setblocking(False)
        self._socket = plain
        self._is_tcp = plain.family in (socket.AF_INET, socket.AF_INET6)

    @classmethod
    def adopt(cls, stream: trio.SocketStream) -> "SocketTransport":
        """The stream has set TCP_NODELAY."""
        return cls(socket.socket(fileno=stream.socket.detach()))

    @property
    def ends(self) -> tuple[tuple[str, int], tuple[str, int]] | None:
        """Our address and the peer's, if this is TCP and still connected."""
        with contextlib.suppress(OSError):
            if self._is_tcp:
                return self._socket.getsockname()[:2], self._socket.getpeername()[:2]
        return None

    def send_now(self, data: bytes) -> int:
        try:
            return self._socket.send(data)
        except BlockingIOError:
            return 0

    async def send(self, data: bytes) -> None:
        while data:
            await trio.lowlevel.wait_writable(self._socket)
            data = data[self.send_now(data) :]

    async def receive(self) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self._socket)
            try:
                return self._socket.recv(READ_SIZE)
            except BlockingIOError:
                continue

    def expect_more(self) -> None:
        if self._is_tcp:
            acknowledge_at_once(self._socket)

    async def close_output(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        if self._socket.fileno() != -1:
            trio.lowlevel.notify_closing(self._socket)
            self._socket.close()
