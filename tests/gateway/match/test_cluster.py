"""A real Dask scheduler and two workers, on loopback."""

import importlib.util
import sys

import pytest

from tests.end_to_end.test_child import is_closed
from turnwire.gateway.commands.turnwire import main

from .support import GREEDY, PATIENT, bot, flags_for, match, match_json, saved

needs_dask = pytest.mark.skipif(
    not importlib.util.find_spec("distributed"), reason="Dask distributed is not installed"
)
LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def start_cluster(stage):
    scheduler = stage.start(
        sys.executable, "-m", "distributed.cli.dask_scheduler", *LOCAL, "--port", 0
    )
    address = scheduler.says(r"Scheduler at:\s+(\S+)")[1]
    command = (sys.executable, "-m", "distributed.cli.dask_worker", address, *LOCAL)
    workers = [stage.start(*command, "--nthreads", 1, "--no-nanny") for _ in range(2)]
    for worker in workers:
        worker.says("Registered to")
    return scheduler, address, {worker.process.pid: worker for worker in workers}


def hanging_bot(stage, condition):
    """In mid-game it tells the test which process has started it, and hangs."""
    connect = f"import socket; line = socket.create_connection(('127.0.0.1', {stage.port}))"
    return bot(f"2=if {condition}: {connect}; line.send(b'%d' % os.getppid()); time.sleep(99)")


@needs_dask
def test_a_cluster_gives_the_same_results_and_survives_what_can_be_survived(stage, tmp_path):
    scheduler, address, workers = start_cluster(stage)
    (starts := tmp_path / "starts").mkdir()
    count = f"open(os.path.join({str(starts)!r}, 'all'), 'a').write('.')"
    sixth = f"{count} and os.path.getsize({str(starts / 'all')!r}) >= 6"
    once = f"{sixth} and not os.path.exists(p := {str(starts / 'hung')!r}) and not os.mkdir(p)"
    words = ["sheep", *flags_for(hanging_bot(stage, once), GREEDY), "--games", 16, "--seed", 1]
    words += [*PATIENT, "--opening-moves", 1]
    a, b = (["--out", tmp_path / name, "--export", tmp_path / f"{name}.jsonl"] for name in "ab")

    running = stage.turnwire("match", *words, *a, "--scheduler", address)
    lifeline = stage.accept().socket
    workers[int(lifeline.recv(99))].process.kill()
    assert running.status() == 0, running.log
    assert is_closed(lifeline)
    match_json(*words, *b)
    there, here = (sorted((tmp_path / f"{name}.jsonl").read_bytes().splitlines()) for name in "ab")
    assert there == here != []
    assert saved(tmp_path / "a") == saved(tmp_path / "b")
    assert [game["forfeit"] for game in saved(tmp_path / "a")] == [None] * 16

    missing = match("sheep", "--bot", "./nothing", "--scheduler", address)
    assert (missing.returncode, "cannot start the bot './nothing'" in missing.stderr) == (1, True)

    endless = ["sheep", "--bot", hanging_bot(stage, True), "--no-timeout", "--scheduler", address]
    running = stage.turnwire("match", *endless)
    (lifeline := stage.accept().socket).recv(99)
    running.process.kill()
    assert is_closed(lifeline)

    running = stage.turnwire("match", *endless)
    (lifeline := stage.accept().socket).recv(99)
    scheduler.process.kill()
    assert running.status() == 1
    assert running.log == "turnwire: error: the connection to the scheduler is lost\n"
    assert is_closed(lifeline)


def test_without_dask_the_error_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert main(["match", "sheep", "--bot", GREEDY, "--scheduler", "127.0.0.1:1"]) == 1
    assert 'pip install "turnwire[cluster]"' in capsys.readouterr().err


@needs_dask
def test_an_address_that_is_none():
    done = match("sheep", "--bot", GREEDY, "--scheduler", "nonsense://")
    [line] = done.stderr.splitlines()
    assert (done.returncode, "cannot reach a Dask scheduler at nonsense://" in line) == (1, True)
