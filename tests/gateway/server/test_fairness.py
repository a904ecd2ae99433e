"""A flood on one connection must leave the other tasks their turns."""

import itertools

import trio

from tests.gateway.session.test_session import playing
from tests.support.timed import wire
from turnwire.adapters.gomoku import GAME
from turnwire.gateway.proxy.relay import Relay
from turnwire.gateway.recording.tap import Tap, Traffic

FLOOD = 1000


async def largest_step(progress):
    """The most that `progress` grows between two turns of this task."""
    seen = [progress()]
    for _ in range(100 * FLOOD):
        await trio.lowlevel.checkpoint()
        seen.append(progress())
        if seen[-1] - seen[0] >= FLOOD:
            return max(after - before for before, after in itertools.pairwise(seen))
    raise AssertionError(f"the flood got no further than {seen[-1] - seen[0]}")


async def test_a_bots_flood(far_end):
    async with playing(far_end) as game:
        await game.bot.through("MOVE_REQUEST|")
        game.bot.transport.send_now(b"x\n" * FLOOD)
        assert await largest_step(lambda: len(game.log)) < FLOOD / 10


async def test_a_flood_through_a_translating_proxy(far_end):
    client, server, writes = far_end(), far_end(), []
    server.near.send_now = lambda data: writes.append(data) or len(data)

    async def connect():
        return server.near

    relay = Relay(GAME.protocol.catalogue, wire("pipe"), wire("json"), connect)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(relay.run, client.near, Tap(Traffic(), 0), print, trio.Event())
        client.transport.send_now(b"LIST_ROOMS|\n" * FLOOD)
        assert await largest_step(lambda: len(writes)) < FLOOD / 10
        nursery.cancel_scope.cancel()
