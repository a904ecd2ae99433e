"""The configuration of docs/scaling.md with the real HAProxy, and that the load benchmark runs."""

import contextlib
import re
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.programs import ROOT, TIMEOUT, benchmark, needs, play_first_moves

pytestmark = [needs("haproxy"), pytest.mark.slow]


def start_haproxy(stage, folder, gateways):
    """Returns it and its port. Only the ports differ from the page."""
    page = (ROOT / "docs/scaling.md").read_text(encoding="utf-8")
    settings = re.search(r"```haproxy\n(.*?)```", page, re.DOTALL)[1]
    port = stage.reserve_port()
    ports = [port, *(gateway.port for gateway in gateways)]
    (folder / "haproxy.cfg").write_text(
        re.sub(r":1400(\d)", lambda match: f":{ports[int(match[1])]}", settings)
    )
    return stage.start("haproxy", "-f", folder / "haproxy.cfg"), port


def connect_when_ready(stage, port):
    for _ in range(TIMEOUT * 10):
        with contextlib.suppress(ConnectionRefusedError):
            return stage.connect(port)
        time.sleep(0.1)
    pytest.fail("HAProxy does not listen")


def test_one_of_two_gateways_is_drained_and_replaced_without_losing_a_game(stage, tmp_path):
    def gateway(port=0):
        flags = ("--connect", f"127.0.0.1:{server.port}", "--listen", port, "--no-timeout")
        return stage.turnwire("play", "sheep", *flags)

    def seat_a_bot():
        """One by one: two of HAProxy's threads can pick the same gateway at the same moment."""
        bot = connect_when_ready(stage, port)
        bot.through("BEGIN|Game")
        return bot

    def begin_a_game():
        pair = [seat_a_bot(), seat_a_bot()]
        for bot in pair:
            bot.through("WELCOME")
        return pair

    server = stage.turnwire("serve", "sheep", "--listen", 0, "--no-timeout")
    leaving, staying = gateway(), gateway()
    haproxy, port = start_haproxy(stage, tmp_path, [leaving, staying])
    bots = begin_a_game() + begin_a_game()
    leaving.process.send_signal(signal.SIGTERM)
    leaving.says(r"draining.*in a game \(2\)")
    bots += begin_a_game()  # most likely before HAProxy's check has noticed
    haproxy.says("turnwire/one is DOWN")
    successor = gateway(leaving.port)
    haproxy.says("turnwire/one is UP")
    bots += begin_a_game()
    assert leaving.process.poll() is None

    with ThreadPoolExecutor(len(bots)) as pool:
        endings = list(pool.map(play_first_moves, bots))
    assert [(text.count("cause:REGULAR"), "ERROR" in text) for text in endings] == [(2, False)] * 8
    assert leaving.status() == 0
    for program, games in ((leaving, 2), (staying, 4), (successor, 2)):
        program.says(rf"(?s)(game over.*){{{games}}}")
        assert program.log.count("joined a game") == games  # and no health check has


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.benchmark
def test_the_load_benchmark_runs():
    table = benchmark("load", "--games", 8, "--seconds", 1.5)
    assert table.count("HAProxy") == 8
    assert "nothing lost: met" in table
