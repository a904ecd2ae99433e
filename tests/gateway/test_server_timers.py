import contextlib
import re

import pytest
import trio

from tests.support.timed import wire
from turnwire.adapters import gomoku
from turnwire.adapters.host import HostOptions
from turnwire.adapters.socha import PROTOCOL, SHEEP
from turnwire.gateway.server import open_server
from turnwire.gateway.traffic import Traffic


@contextlib.asynccontextmanager
async def red_is_asked(far_end, move_time=2.0):
    """Yields RED, BLUE, and a legal move."""
    host = SHEEP.host(HostOptions(1, move_time, float))
    async with open_server(host, wire("xml"), PROTOCOL.catalogue, Traffic(), print) as server:
        red, blue = far_end(), far_end()
        for seat, end in (("BLUE", blue), ("RED", red)):
            server.handle_soon(end.near, seat)
            await end.send("<protocol><join/>")
        heard = await red.through("MoveRequest")
        room = re.search(r'roomId="[^"]*"', heard)[0]
        target = [2, 14, 13, 12, 11, 10][int(re.search(r'<die value="(\d)"', heard)[1]) - 1]
        yield red, blue, f'<room {room}><data class="sit:move" sheep="4" target="{target}"/></room>'


async def test_a_move_just_in_time_is_played_and_restarts_the_clock(clock, far_end):
    async with red_is_asked(far_end) as (red, blue, move):
        await trio.sleep(1.99)
        await red.send(move)
        assert 'turn="1"' in await blue.through('<score cause="HARD_TIMEOUT"')
        assert trio.current_time() == pytest.approx(11.99)


async def test_a_late_move_loses_and_is_not_played(clock, far_end):
    async with red_is_asked(far_end) as (red, blue, move):
        await trio.sleep(2.01)
        await red.send(move)
        assert '<score cause="SOFT_TIMEOUT"><part>0</part><part>6<' in await red.through("<left")
        assert 'turn="1"' not in await blue.through("<left")
        assert trio.current_time() == pytest.approx(2.01)


async def test_no_move_for_ten_seconds_loses(clock, far_end):
    async with red_is_asked(far_end) as (red, _, _):
        assert 'cause="HARD_TIMEOUT"' in await red.through("<left")
        assert trio.current_time() == 10


async def test_no_timeout_waits_for_a_debugger(clock, far_end):
    async with red_is_asked(far_end, move_time=None) as (red, blue, move):
        await trio.sleep(3600)
        await red.send(move)
        assert 'turn="1"' in await blue.through("MoveRequest")


@pytest.mark.parametrize(("drops_at", "ends_at"), [(0, 5), (60, 60)])
async def test_a_drain_waits_for_no_gomoku_player_who_cannot_return(
    clock, far_end, drops_at, ends_at
):
    async def drop():
        await trio.sleep(drops_at)
        leaver.transport.close()
        assert "winner:black" in await stayer.through("The server is shutting down")
        await stayer.through("GAME_END|winner:black")
        stayer.transport.close()

    host = gomoku.GAME.host(HostOptions(1, None, trio.current_time))
    catalogue = gomoku.GAME.protocol.catalogue
    async with open_server(host, wire("pipe"), catalogue, Traffic(), print) as server:
        stayer, leaver = far_end(), far_end()
        for end, request in ((stayer, "CREATE_ROOM|"), (leaver, "JOIN_ROOM|room_id:room_1;")):
            server.handle_soon(end.near, None)
            await end.send(f"{request}player_name:{request[0]}\nREADY|\n")
            await end.through("READY_STATUS")
        await stayer.through("GAME_START")
        async with trio.open_nursery() as others, trio.open_nursery() as guests:
            others.start_soon(drop)
            await server.drain.see_everybody_off(guests)
    assert trio.current_time() == pytest.approx(ends_at, abs=1)
