import contextlib
import re
import tempfile
from pathlib import Path

import pytest
import trio

from tests.support.timed import wire
from turnwire.adapters import Close, Send, SetTimer, gomoku, kierki
from turnwire.adapters.host import HostOptions
from turnwire.adapters.socha import PROTOCOL, SHEEP
from turnwire.codecs import Catalogue, Message
from turnwire.gateway import log
from turnwire.gateway.recording.tap import Traffic
from turnwire.gateway.server.server import open_server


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
@pytest.mark.slow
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
        async with trio.open_nursery() as others, trio.open_nursery() as handlers:
            others.start_soon(drop)
            await server.drain.wait_for_games(handlers)
    assert trio.current_time() == pytest.approx(ends_at, abs=1)


class Pairs:
    """A host with only the released methods. Connections 0 and 1 play, and 2 and 3."""

    def __init__(self, *broken):
        self.broken = broken

    def _check(self, name, connection):
        if name in self.broken and connection < 2:
            raise KeyError(f"a bug in {name}")

    def opened(self, connection, seat, peer):
        self._check("opened", connection)
        return []

    def received(self, connection, message):
        if message.type == "BUG":
            self._check("received", connection)
        pair = connection // 2 * 2
        return [Send(pair, message), Send(pair + 1, message), SetTimer(pair, 5)]

    def closed(self, connection, fault):
        self._check("closed", connection)
        return [Close(connection, fault or ""), Send(connection ^ 1, Message("WON"))]

    def time_is_up(self, key):
        self._check("time_is_up", key)
        return [Send(key, Message("RING"))]


@pytest.fixture
def said(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(log, "_fault_file", None)
    monkeypatch.setattr(log, "_faults", 0)
    return []


def tracebacks(said):
    return Path(re.search("the details are in (.*)", "\n".join(said))[1]).read_text()


async def rest(end):
    with trio.fail_after(1000):
        while data := await end.transport.receive():
            end.text += data.decode()
    return end.text


@contextlib.asynccontextmanager
async def connected(host, count, far_end, said, catalogue=None):
    catalogue, ends = catalogue or Catalogue({}), [far_end() for _ in range(count)]
    async with open_server(host, wire("pipe"), catalogue, Traffic(), said.append) as server:
        server.start_waiting()
        for end in ends:
            server.handle_soon(end.near, None)
            await trio.sleep(0.1)
        yield server, ends


@pytest.mark.parametrize(
    "broken", [["time_is_up"], ["time_is_up", "closed"], ["closed"], ["received", "closed"]]
)
async def test_a_fault_in_a_host_ends_one_game(clock, far_end, said, broken):
    async with connected(Pairs(*broken), 4, far_end, said) as (_, ends):
        for end in (ends[0], ends[2]):
            await end.send("HELLO|\n")
            await end.through("HELLO")
        await ends[0].send("BUG|\n")
        if broken == ["closed"]:
            await ends[0].transport.close_output()
        assert "WON" not in await rest(ends[0]) + await rest(ends[1])
        await ends[2].through("RING")
        await ends[2].send("AGAIN|\n")
        await ends[3].through("AGAIN")
    assert f"a bug in {broken[0]}" in tracebacks(said)


@pytest.mark.parametrize("name", ["started", "opened", "is_in_game", "give_up_on_absentees"])
async def test_a_server_outlives_a_fault_in_any_other_call(clock, far_end, said, name):
    host = Pairs(name)
    host.started = lambda: host._check("started", 0) or []
    host.give_up_on_absentees = lambda: host._check("give_up_on_absentees", 0) or []
    host.is_in_game = lambda connection: not host._check("is_in_game", connection)
    async with connected(host, 4, far_end, said) as (server, ends):
        await ends[2].send("HELLO|\n")
        with trio.move_on_after(6):
            async with trio.open_nursery() as handlers:
                await server.drain.wait_for_games(handlers)
        await ends[2].send("AGAIN|\n")
        await ends[3].through("AGAIN")
    assert 1 <= tracebacks(said).count(f"KeyError: 'a bug in {name}'") <= 2


async def test_a_fault_at_a_kierki_table_leaves_none_of_the_four_waiting(clock, far_end, said):
    host = kierki.GAME.host(HostOptions(1, None, float))
    host.time_is_up = lambda key: 1 / 0
    async with connected(host, 4, far_end, said, kierki.PROTOCOL.catalogue) as (_, ends):
        for end, seat in zip(ends, "NESW", strict=True):
            await end.send(f"IAM|seat:{seat}\n")
        assert all(["DEAL" in await rest(end) for end in ends])
    assert "ZeroDivisionError" in tracebacks(said)
