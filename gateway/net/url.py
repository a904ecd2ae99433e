"""Server addresses with a scheme (`tls://`, `ws://`, `wss://`), and connecting to any address."""

import re
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import trio

from turnwire.codecs import Limits

from ..errors import Failure, describe
from ..log import Say
from . import tcp, tls
from .transport import SocketTransport, Transport

_USUAL_PORTS = {"tls": None, "ws": 80, "wss": 443}
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_HANDSHAKE_TIME = 10.0
_ASCII = "".join(map(chr, range(0x21, 0x7F)))


@dataclass(frozen=True)
class Url:
    """An address with a scheme. It prints without user, path and query, which may hold secrets."""

    scheme: str
    address: tcp.Address
    text: str = field(repr=False)

    @classmethod
    def parse(cls, text: str) -> "Url":
        """Raises ValueError, whose text does not quote the address."""
        try:
            parts = urlsplit(text := text.strip())
            port = _USUAL_PORTS.get(parts.scheme) if parts.port is None else parts.port
        except ValueError:
            raise ValueError("the address has no valid host and port") from None
        if parts.scheme not in _USUAL_PORTS:
            raise ValueError("write HOST:PORT, tls://HOST:PORT, ws://... or wss://...")
        if not (parts.hostname and port):
            raise ValueError(f"write the address as {parts.scheme}://HOST:PORT")
        if parts.scheme == "tls" and (parts.path.strip("/") or parts.query or parts.username):
            raise ValueError(
                "tls:// takes only HOST:PORT; a WebSocket's address starts with wss://"
            )
        if "#" in text or (parts.username is not None and parts.password is None):
            raise ValueError("in an address, write # as %23, and a login as USER:PASSWORD@HOST")
        return cls(parts.scheme, tcp.Address(parts.hostname, port), text)

    def __str__(self) -> str:
        return f"{self.scheme}://{self.address}"

    @property
    def is_websocket(self) -> bool:
        return self.scheme != "tls"

    @property
    def placeholders(self) -> list[str]:
        return _PLACEHOLDER.findall(self.text)

    def secrets(self, is_secret: Callable[[str], bool]) -> list[str]:
        """The password, and the values of the query's secret keys."""
        parts = urlsplit(self.text)
        values = [value for key, value in parse_qsl(parts.query) if is_secret(key)]
        return [value for value in (unquote(parts.password or ""), *values) if value]

    def filled(self, values: Mapping[str, str]) -> "Url":
        """With each `{name}` replaced by its value, escaped so that it stays one value."""
        text = _PLACEHOLDER.sub(lambda found: quote(values[found[1]], safe=""), self.text)
        return replace(self, text=text)


def is_websocket(address: object) -> bool:
    return isinstance(address, Url) and address.is_websocket


@dataclass(frozen=True)
class Connector:
    """Opens connections to one server, over the transport that its address names."""

    server: tcp.Address | Url
    patience: float
    advice: str
    """What the user could do if there is no server."""

    limits: Limits
    ca_file: str | None = None
    family: socket.AddressFamily = socket.AF_UNSPEC

    async def connect(self, say: Say) -> Transport:
        if not isinstance(url := self.server, Url):
            return await tcp.connect(url, self.patience, say, self.advice, self.family)
        context = None if url.scheme == "ws" else tls.client_context(self.ca_file)
        name = url.address.host or tcp.LOOPBACK
        stream = await tcp.open_stream(url.address, self.patience, say, self.advice, self.family)
        transport: Transport = (
            tls.TlsTransport(stream, context, name) if context else SocketTransport.adopt(stream)
        )
        try:
            with trio.fail_after(self.patience):
                return await self._handshake(transport, url, say)
        except BaseException as error:
            transport.close()
            tls.refuse_untrusted(error, url.address, name)
            if isinstance(error, trio.TooSlowError):
                why = f"it did not answer the handshake within {self.patience:g} s"
            elif isinstance(error, OSError):
                why = describe(error)
            else:
                raise
            raise Failure(f"cannot connect to the server at {url}: {why}") from None

    async def _handshake(self, transport: Transport, url: Url, say: Say) -> Transport:
        if isinstance(transport, tls.TlsTransport):
            await transport.handshake()
        if not url.is_websocket:
            return transport
        from .websocket import WebSocketTransport  # its library is not in a packed bot

        return await WebSocketTransport.connect(
            transport, quote(url.text, _ASCII), self.limits, say
        )


async def accept_websocket(client: Transport, limits: Limits, say: Say) -> Transport:
    """Answers the handshake of a client that has connected."""
    from .websocket import WebSocketTransport

    try:
        with trio.fail_after(_HANDSHAKE_TIME):
            return await WebSocketTransport.accept(client, limits, say)
    except (OSError, trio.TooSlowError):
        raise Failure("a client connected, but did not open a WebSocket") from None
