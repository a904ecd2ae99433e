"""The contest's own Python client against `turnwire serve blokus`, and beside it in a benchmark."""

import re
import sys

import pytest

from tests.support.programs import ROOT, XML_PROXY, benchmark, play_first_moves

pytestmark = pytest.mark.needs_package("socha")


def test_it_plays_a_whole_game_with_a_reservation(stage):
    server = stage.turnwire("serve", "blokus", "--listen", 0, "--seed", 1, "--no-timeout")
    admin = stage.connect(server.port)
    slots = '<slot displayName="Jörg" reserved="true"/><slot displayName="Bea" reserved="true"/>'
    admin.send('<protocol><authenticate password="examplepassword"/>')
    admin.send(f'<prepare gameType="swc_2027_blokus">{slots}</prepare>')
    first, second = re.findall("<reservation>(.*?)<", admin.through("</prepared>"))
    address = ["-h", "127.0.0.1", "-p", server.port]
    ours = stage.start(*XML_PROXY, *address, "-r", second, "--pp", 0)
    client = [sys.executable, "-m", "tests.support.socha_client"]
    theirs = stage.start(*client, *address, "-r", first, cwd=ROOT)
    play_first_moves(stage.connect(ours.port))
    assert (theirs.status(), ours.status()) == (0, 0), theirs.log
    printed = theirs.process.stdout.read().decode()
    winner = server.says(r"game 1 is over: (\w+) wins; ONE \d+, TWO \d+")[1]
    assert printed.splitlines()[-1] == f"result {winner} True"
    assert printed.count("state") > 30
    assert "warning" not in ours.log


@pytest.mark.benchmark
def test_the_benchmark_runs_and_finds_the_same_moves_in_both():
    assert benchmark("against_socha", "--runs", 1, "--one-seat").count(" ms ") == 6
