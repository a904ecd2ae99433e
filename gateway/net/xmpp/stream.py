"""A connection to an XMPP server, in stanzas."""

import contextlib
import ssl
from collections import deque

import trio

from turnwire.codecs import Limits, Message, ProtocolError, xmpp
from turnwire.codecs.contract import Unreadable

from ...errors import describe
from ..transport import READ_SIZE, acknowledge_at_once

PATIENCE = 15.0
"""Seconds of silence before a ping, and then before the server counts as lost."""

_PING = "urn:xmpp:ping"
_STANZA_ERRORS = "urn:ietf:params:xml:ns:xmpp-stanzas"
_CLOSE_TIMEOUT = 1.0
_TIME_TO_CONFIRM = 2.0


class Lost(OSError):
    """The connection is of no more use. The text says why."""


def condition(error: Message) -> str:
    """The name that the server gives an error, such as `not-authorized`."""
    return next((child.type for child in error.lines if child.type != "text"), "no reason given")


class Stream:
    """An XMPP stream. Sending and receiving raise Lost. One task may receive, and be cancelled."""

    def __init__(self, tcp: trio.SocketStream, limits: Limits) -> None:
        self._tcp = tcp
        self._bytes: trio.abc.Stream = tcp
        self._limits = limits
        self._reader = xmpp.StanzaReader(limits, skips_unfit=True)
        self._received: deque[Message] = deque()
        self._fault: str | None = None
        self._sending = trio.StrictFIFOLock()
        self._heard_at = trio.current_time()
        self._has_pinged = False
        self._has_ended = False
        self._checks = 0

    async def start_tls(self, context: ssl.SSLContext, name: str) -> None:
        """Raises BrokenResourceError, caused by the SSLError."""
        # Nothing that came unencrypted may pass for part of the encrypted stream.
        self._reader = xmpp.StanzaReader(self._limits, skips_unfit=True)
        self._received.clear()
        self._bytes = tls = trio.SSLStream(
            self._tcp, context, server_hostname=name, https_compatible=True
        )
        await tls.do_handshake()

    async def send(self, *stanzas: Message) -> None:
        await self._send("".join(map(xmpp.write, stanzas)))

    async def receive(self) -> Message:
        """The next element of any kind."""
        while not self._received:
            if self._fault:
                raise Lost(self._fault)
            await self._read()
        stanza = self._received.popleft()
        if (stanza.type, stanza.data.get("xmlns")) == ("error", xmpp.STREAMS):
            self._fault = f"it ended the stream ({condition(stanza)})"
            raise Lost(self._fault)
        return stanza

    async def receive_stanza(self) -> Message:
        """The next message or presence. Meanwhile, pings are sent and answered."""
        while True:
            with trio.move_on_at(self._heard_at + PATIENCE * (1 + self._has_pinged)) as silence:
                stanza = await self.receive()
            if silence.cancelled_caught:
                await self._ping()
            elif stanza.type in ("message", "presence"):
                return stanza
            elif stanza.type == "iq" and stanza.data.get("type") in ("get", "set"):
                await self.send(_reply_to(stanza))

    async def check_alive(self) -> None:
        """Raises Lost if the server is going down, which first shows as other accounts leaving.

        What arrives meanwhile is kept for `receive`.
        """
        self._checks += 1
        name = f"alive{self._checks}"
        kept: list[Message] = []
        with contextlib.suppress(Lost):  # reading will find a better reason
            await self.send(_ping_named(name))
        try:
            with trio.move_on_after(_TIME_TO_CONFIRM):
                while not _answers(stanza := await self.receive(), name):
                    kept.append(stanza)
        finally:
            self._received.extendleft(reversed(kept))

    async def end(self) -> None:
        """Say that we will send no more."""
        with trio.move_on_after(_CLOSE_TIMEOUT):
            try:
                await self._send(xmpp.CLOSING_TAG)
            except Lost as loss:
                self._fault = self._fault or str(loss)
        self._has_ended = True

    def close(self) -> None:
        self._tcp.socket.close()

    async def _ping(self) -> None:
        # If it was we who did not read for so long, the answer may well be waiting.
        if self._has_pinged and not self._tcp.socket.is_readable():
            raise Lost(f"it has not answered a ping for {PATIENCE:g} s")
        self._heard_at, self._has_pinged = trio.current_time() - PATIENCE, True
        await self.send(_ping_named("ping"))

    async def _send(self, text: str) -> None:
        async with self._sending:
            if self._has_ended:
                return
            try:
                # Shielded, because half a stanza or half a TLS record ruins the stream.
                with trio.move_on_after(PATIENCE, shield=True):
                    await self._bytes.send_all(text.encode())
                    return
            except (trio.BrokenResourceError, trio.ClosedResourceError) as error:
                raise Lost(_cause(error)) from None
        raise Lost(f"it has not read anything for {PATIENCE:g} s")

    async def _read(self) -> None:
        try:
            acknowledge_at_once(self._tcp.socket)
            data = await self._bytes.receive_some(READ_SIZE)
            self._heard_at, self._has_pinged = trio.current_time(), False
            self._received.extend(self._reader.feed(bytes(data)))
            if not data or self._reader.ended:
                self._fault = "it closed the connection"
        except (trio.BrokenResourceError, trio.ClosedResourceError) as error:
            self._fault = _cause(error)
        except ProtocolError as error:
            self._fault = f"we left because of what it sent: {error}"
        except Unreadable as error:
            self._fault = f"what it sent is not XMPP: {error}"


def _cause(error: Exception) -> str:
    cause = error.__cause__
    if isinstance(cause, ssl.SSLError):
        return f"TLS failed: {cause.reason}"
    return describe(cause) if isinstance(cause, OSError) else "the connection broke"


def _ping_named(name: str) -> Message:
    return Message("iq", {"type": "get", "id": name}, (xmpp.element("ping", _PING),))


def _answers(stanza: Message, name: str) -> bool:
    return (stanza.type, stanza.data.get("id")) == ("iq", name)


def _reply_to(request: Message) -> Message:
    fields = {"id": request.data.get("id", "")}
    if "from" in request.data:
        fields["to"] = request.data["from"]
    if any(child.data.get("xmlns") == _PING for child in request.lines):
        return Message("iq", {"type": "result", **fields})
    unavailable = xmpp.element("service-unavailable", _STANZA_ERRORS)
    refusal = Message("error", {"type": "cancel"}, (unavailable,))
    return Message("iq", {"type": "error", **fields}, (refusal,))
