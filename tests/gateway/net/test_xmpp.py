"""The XMPP client against a scripted server, for what a real one cannot be made to do."""

import base64
import contextlib

import pytest
import trio
from scramp import ScramMechanism

from tests.support.timed import wire
from turnwire.adapters import HostOptions, poker
from turnwire.codecs import Limits, xmpp
from turnwire.gateway.errors import Failure
from turnwire.gateway.net.tcp import Address
from turnwire.gateway.net.xmpp import login
from turnwire.gateway.net.xmpp.account import Account
from turnwire.gateway.net.xmpp.correspondent import Correspondent, as_repeat
from turnwire.gateway.net.xmpp.guest import GuestTransport
from turnwire.gateway.net.xmpp.stream import PATIENCE, Lost, Stream
from turnwire.gateway.recording.tap import Traffic
from turnwire.gateway.server.server import open_server
from turnwire.gateway.server.xmpp import Hosting

OPENING = "<stream:stream xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams'>"


def offer(mechanism):
    mechanisms = f"<mechanisms xmlns='s'><mechanism>{mechanism}</mechanism></mechanisms>"
    return f"{OPENING}<stream:features>{mechanisms}</stream:features>"


class Ends:
    def __init__(self, near, far):
        self.near, self._far = trio.SocketStream(near), trio.SocketStream(far)

    async def say(self, text):
        await self._far.send_all(text.encode())

    async def hear(self):
        return (await self._far.receive_some()).decode()


@pytest.fixture
async def ends():
    near, far = trio.socket.socketpair()
    with near, far:
        yield Ends(near, far)


def account(**changes):
    settings = {"server": Address(None, 1), "patience": 60, "limits": Limits(), **changes}
    return Account(name="alice@localhost", password="secret", **settings)


@pytest.mark.parametrize(
    ("opening", "without_tls", "error"),
    [
        (offer("SCRAM-SHA-1"), False, "offers no TLS. If you trust the network, add --no-tls"),
        (offer("PLAIN"), True, "offers no SCRAM, only: PLAIN"),
        ("HTTP/1.1 400 Bad Request\r\n", True, "is not XMPP"),
        ("<?xml version='1.0'?><!DOCTYPE x>", True, "DOCTYPE"),
    ],
)
async def test_no_login_begins(ends, monkeypatch, opening, without_tls, error):
    monkeypatch.setattr(login, "_is_loopback", lambda connection: False)
    await ends.say(opening)
    with pytest.raises(Failure, match=error):
        await login.log_in(ends.near, account(without_tls=without_tls))
    assert "<auth" not in await ends.hear()


async def test_a_server_that_does_not_know_the_password_is_refused(ends, nursery):
    async def pretend():
        mechanism = ScramMechanism("SCRAM-SHA-1")
        server = mechanism.make_server(lambda name: mechanism.make_auth_info("secret"))
        await ends.hear()
        await ends.say(offer("SCRAM-SHA-1"))
        first = (await ends.hear()).split(">")[1].split("<")[0]
        server.set_client_first(base64.b64decode(first).decode())
        for name, text in (("challenge", server.get_server_first()), ("success", "v=AAAA")):
            await ends.say(f"<{name}>{base64.b64encode(text.encode()).decode()}</{name}>")
            await ends.hear()

    nursery.start_soon(pretend)
    with pytest.raises(Failure, match="could not prove"):
        await login.log_in(ends.near, account(without_tls=True))


async def test_a_silent_server_fails_the_login(ends, clock):
    with pytest.raises(Failure, match="no answer within 60 s"):
        await login.log_in(ends.near, account())


async def test_pings_are_answered_and_sent_and_silence_is_a_loss(ends, clock, nursery):
    async def answer_once():
        await ends.say(
            OPENING + "<iq type='get' id='1' from='h'><ping xmlns='urn:xmpp:ping'/></iq>"
        )
        assert await ends.hear() == '<iq type="result" id="1" to="h"/>'
        await ends.say("<iq type='get' id='2'><query xmlns='jabber:iq:version'/></iq>")
        assert "service-unavailable" in await ends.hear()
        assert "urn:xmpp:ping" in await ends.hear()
        await ends.say("<iq type='result' id='ping'/>")

    nursery.start_soon(answer_once)
    with pytest.raises(Lost, match="not answered a ping"):
        await Stream(ends.near, Limits()).receive_stanza()
    assert trio.current_time() >= 3 * PATIENCE


@pytest.mark.parametrize(
    ("sequel", "seconds", "errors"),
    [
        ("<iq type='result' id='alive1'/>", 0, []),
        ("", 2, []),
        ("<stream:error><system-shutdown/></stream:error>", 0, ["system-shutdown"]),
    ],
    ids=["the host left", "no answer", "the server shuts down"],
)
async def test_a_guest_tells_who_has_gone(ends, clock, sequel, seconds, errors):
    said, stream = [], Stream(ends.near, Limits())
    guest = GuestTransport(stream, account(), Correspondent("d@h"), print, said.append, print)
    await ends.say(f"{OPENING}<message from='d@h/x'><body>GO</body></message>")
    await ends.say(f"<presence from='d@h/x' type='unavailable'/>{sequel}")
    assert [await guest.receive(), await guest.receive()] == [b"GO\n", b""]
    assert [text.rpartition("(")[2][:-1] for text in said] == errors
    assert trio.current_time() == seconds


async def test_what_arrives_while_the_server_is_checked_is_kept_in_order(ends):
    await ends.say(f"{OPENING}<message id='1'/><message id='2'/>")
    await ends.say("<iq type='error' id='alive1'/><message id='3'/>")
    await (stream := Stream(ends.near, Limits())).check_alive()
    assert [(await stream.receive_stanza()).data["id"] for _ in range(3)] == ["1", "2", "3"]


async def test_a_stanza_has_a_size_limit_and_a_body_stays_one_line(ends):
    await ends.say(f"{OPENING}<message><body>5\n6</body></message><message><body>{'x' * 500}")
    with contextlib.closing(Stream(ends.near, Limits(size=300))) as stream:
        line = Correspondent("a@h").line_from(await stream.receive_stanza())
        assert line.decode() == "5\u240a6\n"
        with pytest.raises(Lost, match="too large"):
            await stream.receive_stanza()


def test_a_repeat_counts_only_if_the_first_was_lost():
    repeat, sender = (
        as_repeat(xmpp.chat_stanza(xmpp.Chat("a@h/x", None, "JOIN"))),
        Correspondent("a@h"),
    )
    assert [sender.line_from(repeat), sender.line_from(repeat)] == [b"JOIN\n", None]


async def test_a_guest_repeats_its_presence_until_the_host_is_online(ends, clock, nursery):
    presence, stream = '<presence to="d@h"/>', Stream(ends.near, Limits())
    guest = GuestTransport(stream, account(), Correspondent("d@h"), print, print, print)
    await guest.send(b"JOIN\n")
    nursery.start_soon(guest.receive)
    for _ in ("the first", "the repeat"):
        assert (await ends.hear()).startswith(f"{presence}<message")
    await ends.say(f"{OPENING}<message from='d@h/x'><body>CHIPS 5</body></message>")
    assert await ends.hear() == presence


async def test_a_host_repeats_its_presence_once_to_an_audience_that_comes_late(ends, clock):
    presence = '<presence to="audience@h"/>'
    host, catalogue = poker.GAME.host(HostOptions(1, None, float)), poker.PROTOCOL.catalogue
    async with (
        open_server(host, wire("pipe"), catalogue, Traffic(), print) as server,
        trio.open_nursery() as nursery,
    ):
        nursery.start_soon(
            Hosting(Stream(ends.near, Limits()), account(), "audience@h", server).run
        )
        assert presence in await ends.hear()
        await ends.say(OPENING + "<presence from='audience@h/x'/>" * 2)
        await trio.sleep(1)
        with trio.fail_after(1):
            assert await ends.hear() == presence
        nursery.cancel_scope.cancel()
