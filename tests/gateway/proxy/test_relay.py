"""How a proxied connection ends, on the virtual clock."""

import contextlib

import pytest
import trio

from tests.support.timed import wire
from turnwire.adapters.gomoku import GAME
from turnwire.gateway.net.link import BACKLOG_LIMIT
from turnwire.gateway.proxy.relay import Relay
from turnwire.gateway.recording.tap import Tap, Traffic

LINE = '{"type":"LIST_ROOMS","data":{}}\n'

pytestmark = pytest.mark.parametrize("server_format", ["json", "pipe"], ids=["tap", "translated"])


@contextlib.asynccontextmanager
async def relayed(far_end, server_format):
    """Yields the client and the server, and then waits for the relay to end."""
    client, server = far_end(), far_end()

    async def connect():
        return server.near

    relay = Relay(GAME.protocol.catalogue, wire("json"), wire(server_format), connect)
    with trio.fail_after(1000):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(relay.run, client.near, Tap(Traffic(), 0), print, trio.Event())
            yield client, server


async def test_a_client_that_never_hangs_up_is_let_go_after_its_server(
    clock, far_end, server_format, capsys
):
    async with relayed(far_end, server_format) as (_, server):
        await trio.sleep(100)
        server.transport.close()
    assert trio.current_time() == pytest.approx(110, abs=1)
    assert "silent for 10 s after the server closed" in capsys.readouterr().out


async def test_a_client_may_go_on_sending_after_the_servers_half_close(
    clock, far_end, server_format
):
    async with relayed(far_end, server_format) as (client, server):
        await server.transport.close_output()
        for _ in range(5):
            await trio.sleep(9)
            await client.send(LINE)
            await server.through("LIST_ROOMS")
    assert trio.current_time() == pytest.approx(55, abs=1)


async def test_a_client_that_a_slow_server_holds_up_is_not_silent(
    clock, far_end, server_format, nursery
):
    long_line = f'{{"type":"A","data":{{"a":"{"x" * (BACKLOG_LIMIT // 10)}"}}}}\n'
    async with relayed(far_end, server_format) as (client, server):
        await server.transport.close_output()
        nursery.start_soon(client.send, long_line * 20 + LINE)
        await trio.sleep(25)
        await server.through("LIST_ROOMS")


async def test_a_server_may_take_its_time_after_the_clients_half_close(
    clock, far_end, server_format
):
    async with relayed(far_end, server_format) as (client, server):
        await client.transport.close_output()
        await trio.sleep(600)
        await server.send(LINE if server_format == "json" else "LIST_ROOMS|\n")
        await client.through("LIST_ROOMS")
        server.transport.close()
