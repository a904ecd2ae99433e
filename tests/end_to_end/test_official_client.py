"""The contest's own Python client against `turnwire serve blokus`, and beside it in a benchmark."""

import importlib.util
import re
import sys

import pytest

from tests.support.programs import ROOT, benchmark, run

pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("socha"), reason="the package socha is not installed"
)


def test_it_plays_a_whole_game_with_a_reservation(stage):
    server = stage.turnwire("serve", "blokus", "--listen", 0, "--seed", 1, "--no-timeout")
    admin = stage.connect(server.port)
    slots = '<slot displayName="Jörg" reserved="true"/><slot displayName="Bea" reserved="true"/>'
    admin.send('<protocol><authenticate password="examplepassword"/>')
    admin.send(f'<prepare gameType="swc_2027_blokus">{slots}</prepare>')
    first, second = re.findall("<reservation>(.*?)<", admin.through("</prepared>"))
    address = ["-h", "127.0.0.1", "-p", server.port]
    ours = stage.turnwire("play", "blokus", *address, "-r", second, "--auto")
    theirs = run([sys.executable, "-m", "benchmarks.socha_bot", *address, "-r", first], cwd=ROOT)
    assert (theirs.returncode, ours.status()) == (0, 0), theirs.stderr
    winner = server.says(r"game 1 is over: (\w+) wins; ONE \d+, TWO \d+")[1]
    assert theirs.stdout.splitlines()[-1] == f"result {winner} True"
    assert theirs.stdout.count("state") > 30
    assert "warning" not in ours.log


def test_the_benchmark_runs_and_finds_the_same_moves_in_both():
    assert benchmark("against_socha", "--runs", 1, "--one-seat").count(" ms ") == 6
