"""TLS, with the server's certificate always checked."""

import contextlib
import socket
import ssl
from collections.abc import Iterator

import trio

from ..errors import Failure, describe
from .transport import READ_SIZE, Transport, acknowledge_at_once


def client_context(ca_file: str | None) -> ssl.SSLContext:
    """Trusts the certificates in `ca_file`, or else the system's."""
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        why = "it is not in PEM format" if isinstance(error, ssl.SSLError) else describe(error)
        raise Failure(f"cannot read the certificates in {ca_file}: {why}") from None


def refuse_untrusted(cause: BaseException, server: object, name: str) -> None:
    """Raises Failure if a handshake failed because of the certificate."""
    if isinstance(cause, ssl.SSLCertVerificationError):
        raise Failure(
            f"the certificate of {server} is not trusted for {name}: "
            f"{cause.verify_message.rstrip('.')}. "
            "If it is your own server, name its certificate with --ca-file"
        ) from None


class TlsTransport(Transport):
    """The client's end of a TLS connection."""

    can_half_close = False

    def __init__(self, tcp: trio.SocketStream, context: ssl.SSLContext, name: str) -> None:
        self._socket = tcp.socket
        # Many servers hang up without TLS's closing notice; a cut message shows in its framing.
        self._stream = trio.SSLStream(tcp, context, server_hostname=name, https_compatible=True)

    async def handshake(self) -> None:
        with _as_os_error():
            await self._stream.do_handshake()

    async def send(self, data: bytes) -> None:
        with _as_os_error():
            await self._stream.send_all(data)

    async def receive(self) -> bytes:
        with _as_os_error():
            return bytes(await self._stream.receive_some(READ_SIZE))

    def expect_more(self) -> None:
        acknowledge_at_once(self._socket)

    async def close_output(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        self._socket.close()


@contextlib.contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (trio.BrokenResourceError, trio.ClosedResourceError) as error:
        cause = error.__cause__
        if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLCertVerificationError):
            raise ConnectionError(f"TLS failed: {cause.reason or cause}") from None
        raise cause if isinstance(cause, OSError) else ConnectionError("TLS failed") from None
