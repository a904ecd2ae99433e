"""A WebSocket whose bytes stop arriving, though no connection is closed."""

import contextlib
import json
from urllib.parse import urlsplit

import pytest
import trio

from tests.support.timed import FarEnd, wire
from turnwire.adapters import HostOptions
from turnwire.adapters.gomoku import GAME
from turnwire.codecs import Limits
from turnwire.gateway.net.tcp import LOOPBACK, Address
from turnwire.gateway.net.transport import SocketTransport
from turnwire.gateway.net.websocket import WebSocketTransport
from turnwire.gateway.recording.tap import Traffic
from turnwire.gateway.server.server import open_server
from turnwire.gateway.web.pages import page, until_one_ends
from turnwire.gateway.web.showing import ClientBridge
from turnwire.gateway.web.site import open_site


class Relay:
    """Passes bytes both ways until it `drops` them, or `stalls` and reads no more."""

    def __init__(self, nursery, stack, server):
        self.drops = self.stalls = False
        ends = FarEnd(stack)
        self.client = ends.near
        nursery.start_soon(self._pass_on, ends.transport, server)
        nursery.start_soon(self._pass_on, server, ends.transport)

    async def _pass_on(self, source, sink):
        with contextlib.suppress(OSError):
            while not self.stalls and (data := await source.receive()):
                if not self.drops:
                    await sink.send(data)


@contextlib.asynccontextmanager
async def site_with(serve_page):
    """Yields a function that opens a WebSocket to the page through a relay of its own."""

    async def connect():
        stream = await trio.open_tcp_stream(LOOPBACK, urlsplit(url).port)
        server = stack.enter_context(contextlib.closing(SocketTransport.adopt(stream)))
        relay = Relay(nursery, stack, server)
        address = url.replace("http", "ws")
        return relay, await WebSocketTransport.connect(relay.client, address, Limits(), print)

    routes = page("/", "client", lambda _: serve_page)
    with contextlib.ExitStack() as stack:
        async with (
            open_site(Address(LOOPBACK, 0), routes, pytest.fail) as url,
            trio.open_nursery() as nursery,
        ):
            yield connect
            nursery.cancel_scope.cancel()


async def ask(socket, kind, **data):
    await socket.send(json.dumps({"type": kind, "data": data}).encode())


async def hear(socket, kind):
    with trio.fail_after(100):
        while (message := json.loads(await socket.receive()))["type"] != kind:
            pass
    return message["data"]


async def test_a_silent_page_pauses_its_game_and_its_player_can_return(clock):
    host, format = GAME.host(HostOptions(1, None, trio.current_time)), wire("json")
    async with (
        open_server(host, format, GAME.protocol.catalogue, Traffic(), print) as server,
        site_with(ClientBridge(GAME, server, format).serve_page) as connect,
    ):
        (relay, ann), (_, bob) = await connect(), await connect()
        await ask(ann, "CREATE_ROOM", player_name="Ann")
        await hear(ann, "SUCCESS")
        await ask(bob, "JOIN_ROOM", room_id="room_1", player_name="Bob")
        for player in (ann, bob):
            await ask(player, "READY")
        await hear(bob, "GAME_START")

        relay.drops, since = True, trio.current_time()
        assert await hear(bob, "PLAYER_DISCONNECTED") == {"player_name": "Ann"}
        assert 20 <= trio.current_time() - since <= 25
        _, ann = await connect()
        await ask(ann, "RECONNECT", player_name="Ann")
        await hear(bob, "GAME_RESUMED")  # Bob has only answered pings all this time


async def test_a_page_that_stalls_is_ended_although_a_write_to_it_waits(clock):
    has_ended = trio.Event()

    async def serve_page(socket):
        async def flood():
            while True:
                await socket.send_text("x" * 65536)
                await trio.lowlevel.checkpoint()  # on a closed socket, Hypercorn's send has none

        try:
            await until_one_ends(flood)
        finally:
            has_ended.set()

    async with site_with(serve_page) as connect:
        relay, _ = await connect()
        relay.stalls = True
        with trio.fail_after(26):
            await has_ended.wait()


async def test_a_client_of_proxy_may_think_without_answering_pings(clock):
    """Simple libraries answer only while they receive, and its real server may not mind."""

    async def think_and_move(transport):
        client = await WebSocketTransport.connect(transport, "ws://localhost", Limits(), print)
        await trio.sleep(90)
        await client.send(b"move")

    with contextlib.ExitStack() as stack:
        async with trio.open_nursery() as nursery:
            ends = FarEnd(stack)
            nursery.start_soon(think_and_move, ends.transport)
            served = await WebSocketTransport.accept(ends.near, Limits(), print)
            assert await served.receive() == b"move"
