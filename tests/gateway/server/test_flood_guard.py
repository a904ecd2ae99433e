"""What our server puts up with, on the virtual clock."""

import contextlib

import pytest
import trio

from tests.support.timed import FarEnd, wire
from turnwire.adapters import HostOptions, Send
from turnwire.adapters.gomoku import GAME
from turnwire.codecs import Message
from turnwire.gateway import log
from turnwire.gateway.recording.tap import Traffic
from turnwire.gateway.server import flood_guard
from turnwire.gateway.server.server import open_server

LIST = '{"type":"LIST_ROOMS"}\n'


class Announcer:
    """A host that notes who spoke, and tells the first client of it in `size` characters."""

    def __init__(self, size):
        self.speakers, self.faults, self._size = [], [], size

    def opened(self, connection, seat, peer):
        return []

    def received(self, connection, message):
        self.speakers.append(connection)
        return [Send(0, Message("NEWS", {"text": "x" * self._size}))]

    def closed(self, connection, fault):
        self.faults.append((connection, fault))
        return []


@contextlib.asynccontextmanager
async def clients(count, host=None):
    host = host or GAME.host(HostOptions(1, None, trio.current_time))
    with contextlib.ExitStack() as stack:
        async with open_server(host, wire("json"), GAME.protocol.catalogue, Traffic(), print) as s:
            ends = [FarEnd(stack) for _ in range(count)]
            for end in ends:
                s.handle_soon(end.near, None)
                await trio.testing.wait_all_tasks_blocked()
            yield ends


@pytest.mark.parametrize("start", ["", '{"type":', "\n\n"])
async def test_a_client_that_never_finishes_its_first_message_is_told_and_dropped(clock, start):
    async with clients(2) as (mute, idler):
        await idler.send(LIST)
        await trio.sleep(100)
        await mute.send(start)
        await mute.through("no whole message within the limit of 120 s")
        assert trio.current_time() == 120
        await trio.sleep(86400)
        await idler.send('{"type":"CREATE_ROOM"}\n')
        await idler.through("Room created")


async def test_a_byte_a_second_is_enough(clock):
    async with clients(1) as [client]:
        for character in LIST:
            await trio.sleep(1)
            await client.send(character)
        await client.through("ROOM_LIST")


async def test_a_lobby_may_be_polled_for_ever_but_not_flooded(clock, monkeypatch):
    monkeypatch.setattr(flood_guard, "_MOST_IDLE", 10)
    async with clients(1) as [client]:
        for _ in range(30):
            clock.jump(1)
            await client.send(LIST)
            await client.through("ROOM_LIST")
        await client.send(LIST * 30)
        assert (await client.through("a flood")).count("ROOM_LIST") == 10


async def test_a_flood_does_not_keep_the_next_client_waiting(clock):
    async with clients(3, host := Announcer(1)) as (_, flooder, other):
        flooder.transport.send_now(LIST.encode() * 1000)
        other.transport.send_now(LIST.encode())
        await trio.sleep(1)
        assert (len(host.speakers), host.speakers.index(2) < 5) == (1001, True)


async def test_a_listener_that_never_reads_is_dropped_and_the_speaker_goes_on(clock):
    async with clients(2, host := Announcer(500_000)) as (_, speaker):
        await speaker.send(LIST * 30)
        await trio.sleep(1)
        [(dropped, fault)] = host.faults
        assert (dropped, "limit of 8 MiB" in fault, len(host.speakers)) == (0, True, 30)


def test_the_log_leaves_out_a_flood_alone_and_only_for_a_minute(monkeypatch, capsys):
    now, written = [0.0], log.Log("p")
    monkeypatch.setattr(log.time, "monotonic", lambda: now[0])
    for number in range(2000):
        written.say(f"[1] ignored line {number}")
    for text in ("[2] ignored line", "[1] error: it left"):
        written.say(text)
    now[0] = 60
    written.say("[1] ignored again")
    assert capsys.readouterr().err.splitlines()[499:] == [
        "p: [1] ignored line 499",
        "p: [1] ignored ... (the limit is 500 such lines a minute, so further ones are left out)",
        "p: [2] ignored line",
        "p: [1] error: it left",
        "p: [1] ignored again",
    ]
