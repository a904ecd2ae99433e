"""Many clients at once: the limit, open files, health checks and draining."""

import json
import signal
import socket
import struct
import subprocess
import sys

import pytest

from tests.support.programs import TURNWIRE, play_first_moves, posix_only, python_bot, run
from tests.support.scripts import GOOD_MOVE, JOINED, OPENING, RESULT

pytestmark = pytest.mark.slow

LIMIT = "limit of 1 connections (--max-connections)"
JOIN = '{"type": "JOIN", "data": {}}\n'


def play(stage, *flags):
    return stage.turnwire("play", "sheep", "--listen", 0, "--no-timeout", *flags)


def seated(stage, gateway):
    """A bot and its server, which has read the join."""
    bot, server = stage.connect(gateway.port), stage.accept()
    server.through("/>")
    return bot, server


def is_let_in(bot):
    bot.through("BEGIN|Game\n")
    return bot.through("\n").startswith("WELCOME")


def with_open_files(option, count, *words):
    return ["sh", "-c", f'ulimit {option} {count} && exec "$@"', "sh", *TURNWIRE, *words]


def drain(gateway):
    gateway.process.send_signal(signal.SIGTERM)
    gateway.says("draining")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", gateway.port))


@pytest.mark.parametrize("format", ["pipe", "json", "xml"])
def test_a_bot_past_the_limit_is_told_so_in_its_format(stage, format):
    gateway = play(stage, "--max-connections", 1, "--format", format)
    stage.connect(gateway.port).through("WELCOME")
    refused = stage.connect(gateway.port)
    refused.send("what it has written must not destroy the answer\n")
    begin, error, end = (line for line in refused.rest().splitlines() if "protocol>" not in line)
    assert ("BEGIN" in begin, "ERROR" in error, LIMIT in error, "END" in end) == (True,) * 4


def test_refusals_neither_touch_a_game_nor_flood_the_log_and_a_free_place_is_taken(stage):
    gateway = play(stage, "--max-connections", 1)
    player = stage.connect(gateway.port)
    player.through("WELCOME")
    for _ in range(50):
        assert LIMIT in stage.connect(gateway.port).rest()
    assert "OUTCOME" in play_first_moves(player)
    gateway.says("game over")
    assert 1 <= gateway.log.count(LIMIT) < 10
    assert any(is_let_in(stage.connect(gateway.port)) for _ in range(500))


@pytest.mark.parametrize(
    ("game", "hello", "answer", "refusal"),
    [
        ("sheep", "<protocol><join/>", "joined", '<errorpacket message="the gateway is at'),
        ("gomoku", '{"type": "LIST_ROOMS", "data": {}}\n', "ROOM_LIST", '{"type":"ERROR"'),
    ],
)
def test_serve_refuses_in_the_protocols_own_words(stage, game, hello, answer, refusal):
    server = stage.turnwire("serve", game, "--listen", 0, "--max-connections", 1)
    first = stage.connect(server.port)
    first.send(hello)
    first.through(answer)
    heard = stage.connect(server.port).rest()
    assert refusal in heard
    assert LIMIT in heard


@pytest.mark.parametrize(("format", "is_told"), [("pipe", True), ("native", False)])
def test_a_proxy_refuses_without_asking_the_server(stage, format, is_told):
    flags = ("--listen", 0, "--format", format, "--max-connections", 1)
    proxy = stage.turnwire("proxy", "kierki", "--connect", f"127.0.0.1:{stage.port}", *flags)
    stage.connect(proxy.port)
    stage.accept()
    heard = stage.connect(proxy.port).rest()
    assert LIMIT in heard if is_told else heard == ""
    proxy.says("refused a connection")
    stage.listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        stage.accept()


@pytest.mark.parametrize(
    ("game", "count"), [("gomoku", 100), ("jaipur", 40), ("sheep", 40), ("kierki", 4), ("poker", 9)]
)
def test_bots_that_arrive_together_at_two_gateways_are_all_seated(stage, game, count):
    size = ["--players", count] if game == "poker" else []
    server = stage.turnwire("serve", game, "--listen", 0, "--no-timeout", *size)
    flags = ("--listen", 0, "--connect", f"127.0.0.1:{server.port}")
    gateways = [stage.turnwire("play", game, *flags) for _ in range(2)]
    ports = [gateway.port for gateway in gateways]
    bots = [stage.connect(ports[number % 2]) for number in range(count)]
    assert sum(map(is_let_in, bots)) == count


@pytest.mark.parametrize(
    ("game", "seat", "is_opponent"), [("kierki", "N", False), ("gomoku", "white", True)]
)
def test_our_engine_does_not_wait_for_ever_for_a_silent_bot(stage, game, seat, is_opponent):
    silent = python_bot("import sys; sys.stdin.read()")
    flags = (
        ["--opponent", subprocess.list2cmdline(silent), "-a"] if is_opponent else ["--", *silent]
    )
    gateway = stage.turnwire("play", game, "--move-time", 0.5, *flags)
    assert gateway.status() == (0 if is_opponent else 1)
    assert f"the bot at seat {seat} is silent" in gateway.log


@pytest.mark.parametrize("count", ["0", "-1", "many"])
def test_the_limit_is_a_positive_number(count):
    done = run([*TURNWIRE, "serve", "sheep", "--max-connections", count])
    assert (done.returncode, "is not a valid number from 1 to" in done.stderr) == (2, True)


@posix_only
def test_a_low_soft_limit_of_open_files_is_raised(stage):
    server = stage.start(*with_open_files("-Sn", 32, "serve", "jaipur", "--listen", 0))
    clients = [stage.connect(server.port) for _ in range(80)]
    for client in clients:
        client.send(JOIN)
    for client in clients:
        assert json.loads(client.through("\n"))["type"] == "WELCOME"


@posix_only
@pytest.mark.parametrize("flags", [(), ("--max-connections", 500)])
def test_the_limit_fits_a_hard_limit_of_open_files(stage, flags):
    server = stage.start(*with_open_files("-n", 74, "serve", "jaipur", "--listen", 0, *flags))
    clients = [stage.connect(server.port) for _ in range(120)]
    for client in clients[10:]:
        assert "limit of 10 connections" in client.rest()
    assert ("leaves room for 10 connections, not 500" in server.log) == bool(flags)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_running_out_of_files_only_makes_newcomers_wait(stage):
    import resource

    server = stage.turnwire("serve", "jaipur", "--listen", 0, "--no-timeout")
    port = server.port
    before = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (20, before[1]))
    clients = [stage.connect(port) for _ in range(30)]
    server.says("new connections have to wait: Too many open files")
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, before)
    for client in clients:
        client.send(JOIN)
    for client in clients:
        client.through("WELCOME")


@posix_only
def test_a_health_check_joins_no_game_and_is_not_logged(stage):
    gateway = play(stage, "--connect", f"127.0.0.1:{stage.port}")
    port = gateway.port
    gateway.process.send_signal(signal.SIGSTOP)  # so that we are quick even on a busy machine
    for is_reset in (True, False):
        check = stage.connect(port)
        check.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", is_reset, 0))
        check.close()
    gateway.process.send_signal(signal.SIGCONT)
    seated(stage, gateway)[1].send(JOINED)
    gateway.says("joined a game")
    assert gateway.log.splitlines()[1:] == ["turnwire: [0] joined a game; waiting for it to begin"]


@posix_only
def test_play_finishes_a_game_and_sends_away_a_bot_that_waits_for_one(stage):
    gateway = play(stage, "--connect", f"127.0.0.1:{stage.port}")
    (bot, server), (waiting, lobby) = seated(stage, gateway), seated(stage, gateway)
    lobby.send(JOINED)
    server.send(OPENING)
    bot.through("MOVE_REQUEST|")
    drain(gateway)
    assert "ERROR|message:the gateway was stopped" in waiting.rest()
    bot.send(GOOD_MOVE + "\n")
    server.through("</room>")
    server.send(RESULT)
    assert "OUTCOME" in bot.rest()
    assert gateway.status() == 0
    assert "in a game (1)" in gateway.log
    assert gateway.log.endswith("drained: no game is left\n")


@posix_only
def test_serve_finishes_a_game_and_drops_the_others(stage):
    server = stage.turnwire("serve", "sheep", "--listen", 0, "--no-timeout")
    gateway = play(stage, "--connect", f"127.0.0.1:{server.port}")
    bot = stage.connect(gateway.port)
    opponent = stage.turnwire("play", "sheep", "--connect", f"127.0.0.1:{server.port}", "-a")
    bot.through("WELCOME")
    silent, waiting = stage.connect(server.port), stage.connect(server.port)
    waiting.send("<protocol><join/>")
    waiting.through("joined")
    drain(server)
    silent.rest()
    assert waiting.rest().endswith("</protocol>\n")
    assert "cause:REGULAR" in play_first_moves(bot)
    assert (server.status(), opponent.status()) == (0, 0)
    assert server.log.count("it is in no game") >= 2


@posix_only
def test_a_proxy_keeps_those_to_whom_the_server_speaks(stage):
    proxy = stage.turnwire("proxy", "kierki", "--connect", f"127.0.0.1:{stage.port}", "--listen", 0)
    client, server = stage.connect(proxy.port), stage.accept()
    idle, its_server = stage.connect(proxy.port), stage.accept()
    server.send("TRICK1\r\n")
    client.through("TRICK")
    drain(proxy)
    assert (idle.rest(), its_server.rest()) == ("", "")
    client.send("TRICK|number:1;cards:2H\n")
    client.hang_up()
    assert server.rest() == "TRICK12H\r\n"
    assert proxy.status() == 0


@posix_only
@pytest.mark.parametrize(("second", "status"), [("SIGTERM", 143), ("SIGINT", 130)])
def test_a_second_signal_stops_at_once(stage, second, status):
    gateway = play(stage)
    bot = stage.connect(gateway.port)
    bot.through("MOVE_REQUEST|")
    drain(gateway)
    gateway.process.send_signal(getattr(signal, second))
    assert "the gateway was stopped" in bot.rest()
    assert gateway.status() == status


@posix_only
def test_ctrl_c_does_not_drain(stage):
    gateway = play(stage)
    stage.connect(gateway.port).through("MOVE_REQUEST|")
    gateway.process.send_signal(signal.SIGINT)
    assert (gateway.status(), "draining" in gateway.log) == (130, False)


@posix_only
def test_a_bot_in_the_listen_backlog_gets_its_game(stage):
    gateway = play(stage)
    port = gateway.port
    gateway.process.send_signal(signal.SIGSTOP)
    bots = [stage.connect(port) for _ in range(3)]
    for number in (signal.SIGTERM, signal.SIGCONT):
        gateway.process.send_signal(number)
    assert all("OUTCOME" in play_first_moves(bot) for bot in bots)
    assert gateway.status() == 0


def test_an_idle_server_is_drained_at_once_by_the_systems_polite_signal(stage):
    is_windows = sys.platform == "win32"
    options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if is_windows else {}
    server = stage.turnwire("serve", "jaipur", "--listen", 0, **options)
    assert server.port
    server.process.send_signal(signal.CTRL_BREAK_EVENT if is_windows else signal.SIGTERM)
    assert (server.status(), "drained" in server.log) == (0, True)
