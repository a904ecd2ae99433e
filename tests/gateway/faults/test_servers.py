"""The server misbehaves on one connection of a gateway, and plays properly on another."""

import contextlib

import pytest

from tests.support.programs import Stage
from tests.support.scripts import GOOD_MOVE, JOINED, OPENING, REQUEST, RESULT, STATE, WELCOME

from .support import REFUSED, assert_sound, capped, drain, flood, pour, pour_until_blocked, reset

# The command, what its client says first and as a move, and what it hears for a request.
COMMANDS = {
    "play": (["play", "sheep"], "", GOOD_MOVE + "\n", "MOVE_REQUEST|"),
    "proxy": (["proxy", "socha"], "join|\n", "room|roomId:R\n", "MoveRequest"),
}


class Gateway:
    def __init__(self, stage, name):
        words, self._join, self.move, self.request = COMMANDS[name]
        address = f"127.0.0.1:{stage.port}"
        self.program = capped(stage.turnwire(*words, "--connect", address, "--listen", 0))
        self.name, self._stage = name, stage

    def connect(self):
        client = self._stage.connect(self.program.port)
        client.send(self._join)
        server = self._stage.accept()
        server.through("/>")
        return client, server


@pytest.fixture(scope="module", params=COMMANDS)
def running(request):
    with contextlib.ExitStack() as stack:
        yield Gateway(Stage(stack), request.param)


@pytest.fixture
def gateway(running):
    """With a game under way, which is finished after the test."""
    client, server = running.connect()
    server.send(OPENING)
    client.through(running.request)
    running.program.log = running.program.log.partition("\n")[0] + "\n"
    yield running
    client.send(running.move)
    server.through('roomId="R"')
    server.send(RESULT + "</protocol>")
    server.hang_up()
    heard = client.rest()
    assert "REGULAR" in heard
    assert "ERROR" not in heard
    assert_sound(running.program)


@pytest.mark.parametrize("fault", REFUSED["xml"])
def test_what_has_no_end_is_refused_by_its_limit(gateway, fault):
    data, limit = REFUSED["xml"][fault]
    client, server = gateway.connect()
    pour(server, data)
    heard = drain(client)
    gateway.program.says(f"what the server sent: .*{limit}")
    assert gateway.name == "proxy" or limit in heard


def test_a_byte_at_a_time_and_a_server_that_never_greets(gateway):
    gateway.connect()[1].send("<proto")
    client, server = gateway.connect()
    for character in OPENING:
        server.send(character)
    client.through(gateway.request)


def test_a_client_that_never_reads_slows_its_server(gateway):
    _, server = gateway.connect()
    server.send(JOINED + WELCOME)
    pour_until_blocked(server, STATE + REQUEST)


@pytest.mark.parametrize("running", ["proxy"], indirect=True)
def test_a_server_that_never_reads_slows_its_client(gateway):
    client, _ = gateway.connect()
    pour_until_blocked(client, f"room|roomId:{'x' * 60_000}\n")


@pytest.mark.parametrize("running", ["play"], indirect=True)
def test_a_flood_of_complaints_does_not_flood_the_log(gateway):
    _, server = gateway.connect()
    flood(server, OPENING + '<errorpacket message="no"/>' * 5000)
    gateway.program.says("the limit is 500 such lines a minute")


@pytest.mark.parametrize("side", ["client", "server"])
def test_a_reset_at_any_point_of_a_game_ends_the_other_side(gateway, side):
    parts = [JOINED, WELCOME, STATE, REQUEST, gateway.move, RESULT]
    halves = [(p, half) for p in parts for half in (p[: len(p) // 2], p[len(p) // 2 :])]
    for count in range(len(halves) + 1):
        client, server = gateway.connect()
        for index, (part, half) in enumerate(halves[:count]):
            (client if part == gateway.move else server).send(half)
            if index % 2 and part == REQUEST:
                client.through(gateway.request)
            elif index % 2 and part == gateway.move:
                server.through('roomId="R"')
        leaver, other = (client, server) if side == "client" else (server, client)
        reset(leaver)
        if side == "client" and gateway.name == "play" and 4 <= count < len(halves):
            other.hang_up()  # or the gateway would wait some seconds for a result
        heard = drain(other)
        other.close()
        if gateway.name == "play":
            assert ("</protocol>" if side == "client" else "END|Game") in heard
