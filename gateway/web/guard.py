"""Keeps other sites out: checks Host and Origin, and tells the browser what a page may do."""

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


def is_loopback(host: str | None) -> bool:
    try:
        return host in (None, "localhost") or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class Guard:
    """Middleware that accepts only IP addresses and our own names, to prevent DNS rebinding."""

    def __init__(self, app: ASGIApp, host: str | None) -> None:
        self._app = app
        self._is_public = not is_loopback(host)
        self._names = {"localhost"}
        if self._is_public:
            machine = socket.gethostname().lower()
            self._names |= {str(host).lower(), machine, f"{machine.partition('.')[0]}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if problem := self._problem(Headers(scope=scope)):
            app = PlainTextResponse(problem, 403) if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send_with_headers)

    def _problem(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return (
                "This server does not answer to that name. Use the address that turnwire printed."
            )
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return "This server answers only its own pages."
        return None

    def _is_ours(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if "@" in host:
                return False
            return name in self._names or ipaddress.ip_address(name).is_loopback or self._is_public
        except ValueError:
            return False
