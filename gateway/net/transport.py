"""Transports: the byte streams that links are built on."""

import contextlib
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Protocol

import trio

from ..errors import Failure
from ..output import open_standard, write_all

READ_SIZE = 64 * 1024
# Clients say little, and one that floods us must not keep the others waiting for long.
_CLIENT_READ_SIZE = 4096
_QUICK_ACK: int | None = getattr(socket, "TCP_QUICKACK", None)
_UNSENT_MARK: int | None = getattr(socket, "TCP_NOTSENT_LOWAT", None)


def acknowledge_at_once(tcp: socket.socket | trio.socket.SocketType) -> None:
    # A peer without TCP_NODELAY holds back the rest until we acknowledge what came so far,
    # which Linux would put off for 40 ms.
    if _QUICK_ACK:
        with contextlib.suppress(OSError):
            tcp.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, True)


class Transport(Protocol):
    """A two-way byte stream. Reading and writing raise OSError when the peer is gone.

    A subclass inherits defaults for all but `send` and `receive`.
    """

    is_message_based: bool = False
    """Whether each `send` is one message, and each `receive` returns one."""

    can_half_close: bool = True
    """If not, `close_output` makes most peers stop sending as well."""

    def send_now(self, data: bytes) -> int:
        """Send as much as is possible without waiting, which may be nothing; return how much."""
        return 0

    async def send(self, data: bytes) -> None: ...

    async def receive(self) -> bytes:
        """The next bytes that arrive; empty at the end of the input."""

    def expect_more(self) -> None:
        """A hint that the peer will send more before we answer."""
        return

    async def close_output(self) -> None:
        """Tell the peer that we will send no more, while reading goes on."""
        return

    def close(self) -> None:
        return


class SocketTransport(Transport):
    """A transport on a plain socket; trio's own cannot send without yielding to the scheduler."""

    def __init__(self, plain: socket.socket, read_size: int = READ_SIZE) -> None:
        plain.setblocking(False)
        self.bytes_sent = 0
        self._socket = plain
        self._read_size = read_size
        self._is_tcp = plain.family in (socket.AF_INET, socket.AF_INET6)

    @classmethod
    def adopt(cls, stream: trio.SocketStream) -> "SocketTransport":
        """Take over the socket of a trio stream, which has set TCP_NODELAY already."""
        return cls(socket.socket(fileno=stream.socket.detach()))

    @classmethod
    def accept(cls, listener: socket.socket) -> "SocketTransport":
        plain = listener.accept()[0]
        with contextlib.suppress(OSError):  # some systems object if the peer has left already
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        if _UNSENT_MARK:
            with contextlib.suppress(OSError):  # as trio does, so that a backlog shows early
                plain.setsockopt(socket.IPPROTO_TCP, _UNSENT_MARK, 16 * 1024)
        return cls(plain, _CLIENT_READ_SIZE)

    @property
    def ends(self) -> tuple[tuple[str, int], tuple[str, int]] | None:
        """Our address and the peer's, if this is TCP and still connected."""
        with contextlib.suppress(OSError):
            if self._is_tcp:
                return self._socket.getsockname()[:2], self._socket.getpeername()[:2]
        return None

    def send_now(self, data: bytes) -> int:
        try:
            sent = self._socket.send(data)
        except BlockingIOError:
            return 0
        self.bytes_sent += sent
        return sent

    async def send(self, data: bytes) -> None:
        while data:
            await trio.lowlevel.wait_writable(self._socket)
            data = data[self.send_now(data) :]

    async def receive(self) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self._socket)
            try:
                return self._socket.recv(self._read_size)
            except BlockingIOError:
                continue

    async def has_input(self) -> bool:
        """Wait for the first byte and leave it unread. False if the peer leaves without one."""
        while True:
            await trio.lowlevel.wait_readable(self._socket)
            try:
                return bool(self._socket.recv(1, socket.MSG_PEEK))
            except BlockingIOError:
                continue
            except OSError:
                return False

    def discard_input(self) -> None:
        """Drop what has arrived so far, without waiting."""
        with contextlib.suppress(OSError):
            self._socket.recv(READ_SIZE)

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


def socket_pair() -> tuple[socket.socket, socket.socket]:
    """Two connected ends within this process."""
    ends = socket.socketpair()
    for end in ends:
        end.setblocking(True)  # a bot may have called socket.setdefaulttimeout
        if end.family in (socket.AF_INET, socket.AF_INET6):  # Windows builds it from TCP
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return ends


class StdioTransport(Transport):
    """Our own stdin and stdout.

    Threads do the waiting. That works alike for pipes, files and terminals, on Windows too, and
    leaves a shared terminal in blocking mode.
    """

    def __init__(self) -> None:
        if not (sys.__stdin__ and sys.__stdout__):
            raise Failure("stdin or stdout is closed, so there is nobody to play with")
        self._input, self._output = open_standard(0), open_standard(1)

    async def send(self, data: bytes) -> None:
        await trio.to_thread.run_sync(write_all, self._output, data, abandon_on_cancel=True)

    async def receive(self) -> bytes:
        while True:
            data = await trio.to_thread.run_sync(
                self._input.read, READ_SIZE, abandon_on_cancel=True
            )
            if data is not None:
                return data
            await trio.lowlevel.wait_readable(self._input.fileno())


Connect = Callable[[], Awaitable[Transport]]
