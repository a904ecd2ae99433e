"""Logging in: STARTTLS, SCRAM, and binding a resource."""

import base64
import ipaddress

import trio
from scramp import ScramClient, ScramException  # type: ignore[import-untyped,unused-ignore]

from turnwire.codecs import Message, xmpp
from turnwire.codecs.message import TEXT

from ...errors import Failure
from ...log import Say
from .. import tcp, tls
from .account import PASSWORD_VARIABLE, Account
from .stream import Lost, Stream, condition

_TLS, _SASL, _BIND, _SESSION = (
    f"urn:ietf:params:xml:ns:xmpp-{name}" for name in ("tls", "sasl", "bind", "session")
)
_MECHANISMS = ("SCRAM-SHA-512", "SCRAM-SHA-256", "SCRAM-SHA-1")


async def connect(account: Account, say: Say) -> Stream:
    """A stream that is online, or Failure."""
    advice = "Start the XMPP server"
    connection = await tcp.open_stream(
        account.server, account.patience, say, advice, account.family
    )
    return await log_in(connection, account)


async def log_in(connection: trio.SocketStream, account: Account) -> Stream:
    stream = Stream(connection, account.limits)
    try:
        with trio.move_on_after(account.patience):
            await _Login(stream, account).run(_is_loopback(connection))
            return stream
        raise Lost(f"no answer within {account.patience:g} s")
    except BaseException as error:
        stream.close()
        if isinstance(error, Lost):
            raise Failure(f"cannot log in as {account.name} at {account.server}: {error}") from None
        raise


def _is_loopback(connection: trio.SocketStream) -> bool:
    try:
        return ipaddress.ip_address(connection.socket.getpeername()[0]).is_loopback
    except (OSError, ValueError, IndexError):
        return False


class _Login:
    def __init__(self, stream: Stream, account: Account) -> None:
        self._stream = stream
        self._account = account

    async def run(self, is_loopback: bool) -> None:
        features = await self._open()
        offer = features.first("starttls")
        if self._account.without_tls:
            if offer and offer.first("required"):
                raise Lost("the server insists on TLS; leave out --no-tls")
        elif offer:
            await self._start_tls()
            features = await self._open()
        elif not is_loopback:
            raise Lost("the server offers no TLS. If you trust the network, add --no-tls")
        await self._authenticate(features)
        features = await self._open()
        await self._request(xmpp.element("bind", _BIND))
        if (session := features.first("session")) and not session.first("optional"):
            await self._request(xmpp.element("session", _SESSION))
        await self._stream.send(Message("presence"))  # only now are messages delivered to us

    async def _open(self) -> Message:
        await self._stream.send(
            Message(xmpp.OPENING, {"to": self._account.domain, "version": "1.0"})
        )
        await self._expect(xmpp.OPENING)
        return await self._expect("features")

    async def _expect(self, *names: str) -> Message:
        answer = await self._stream.receive()
        if answer.type not in names:
            raise Lost(f"the server sent <{answer.type}> in place of <{names[0]}>")
        return answer

    async def _start_tls(self) -> None:
        account = self._account
        context = tls.client_context(account.ca_file)
        await self._stream.send(xmpp.element("starttls", _TLS))
        await self._expect("proceed")
        try:
            await self._stream.start_tls(context, account.domain)
        except (trio.BrokenResourceError, ValueError) as error:
            cause = error.__cause__ or error
            tls.refuse_untrusted(cause, account.server, account.domain)
            raise Lost(f"TLS failed: {cause}") from None

    async def _authenticate(self, features: Message) -> None:
        listed = features.first("mechanisms") or Message("mechanisms")
        offered = [mechanism.data.get(TEXT, "") for mechanism in listed.lines]
        mechanism = next((name for name in _MECHANISMS if name in offered), None)
        if mechanism is None:
            raise Lost(f"the server offers no SCRAM, only: {', '.join(offered) or 'nothing'}")
        try:
            user = self._account.name.partition("@")[0]
            scram = ScramClient([mechanism], user, self._account.password)
        except (ScramException, ValueError):  # the library's text would quote the password
            raise Lost("the name or the password has a character that SCRAM forbids") from None
        try:
            _, challenge = await self._step("auth", scram.get_client_first(), mechanism=mechanism)
            scram.set_server_first(challenge)
            proof = await trio.to_thread.run_sync(scram.get_client_final, abandon_on_cancel=True)
            has_succeeded, signature = await self._step("response", proof)
            scram.set_server_final(signature)
        except (ScramException, ValueError):
            raise Lost("the server could not prove that it knows the password") from None
        if not has_succeeded:  # older servers send the signature as one more challenge
            await self._step("response", "")

    async def _step(self, name: str, text: str, **fields: str) -> tuple[bool, str]:
        encoded = base64.b64encode(text.encode()).decode()
        await self._stream.send(xmpp.element(name, _SASL, text=encoded, **fields))
        answer = await self._expect("challenge", "success", "failure")
        if answer.type != "failure":
            return answer.type == "success", base64.b64decode(answer.data.get(TEXT, "")).decode()
        if condition(answer) != "not-authorized":
            raise Lost(f"the server refused ({condition(answer)})")
        raise Failure(
            f"wrong password for {self._account.name}, or there is no such account. "
            f"Check the password on the command line or in {PASSWORD_VARIABLE}"
        )

    async def _request(self, query: Message) -> None:
        await self._stream.send(Message("iq", {"type": "set", "id": query.type}, (query,)))
        answer = await self._expect("iq")
        if error := answer.first("error"):
            raise Lost(f"the server refused <{query.type}> ({condition(error)})")
