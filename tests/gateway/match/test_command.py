import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.end_to_end.test_child import STUBBORN, is_closed
from tests.support.captures import DATA
from tests.support.programs import benchmark, needs, posix_only
from turnwire.gateway import plugins
from turnwire.gateway.commands.match import conditions_of, parse
from turnwire.gateway.commands.turnwire import main
from turnwire.gateway.errors import Failure
from turnwire.gateway.match.folder import read_match

from .support import (
    GREEDY,
    PATIENT,
    RANDOM,
    bot,
    command,
    flags_for,
    match,
    match_json,
    saved,
    wait_until,
)

SAMPLE = DATA / "matches/version-1"


def test_the_same_seed_gives_the_same_games_with_any_jobs(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('the job imported a file of the user')")
    bots = [RANDOM, bot(), GREEDY]
    words = ["poker", *flags_for(*bots), "--games", 5, "--seed", 4, "--hands", 9, *PATIENT]
    environment = os.environ | {"PYTHONSAFEPATH": "1"}
    report = match_json(*words, "--jobs", 1, "--out", "a", cwd=tmp_path, env=environment)
    match_json(*words, "--jobs", 3, "--out", tmp_path / "b")
    assert saved(tmp_path / "a") == saved(tmp_path / "b")
    assert [game["number"] for game in saved(tmp_path / "a")] == list(range(1, 16))
    assert (report["game"], report["games"]) == ("poker", 15)
    assert [each["command"] for each in report["bots"]] == bots
    for each in report["bots"]:
        assert each["wins"] + each["draws"] + each["losses"] == 10
        assert each["forfeits"] == {"crash": 0, "timeout": 0, "illegal": 0}


def test_sprt_stops_at_the_same_game_with_any_jobs(tmp_path):
    words = ["gomoku", *flags_for(RANDOM, GREEDY), "--sprt", "--sprt-elo", 100, "--seed", 1]
    one, three = (match_json(*words, "--jobs", n, "--out", tmp_path / str(n)) for n in (1, 3))
    assert one["games"] == three["games"] == len(saved(tmp_path / "3")) < 100
    assert one["comparison"]["decision"] == "worse"
    assert match_json(*words, "--out", tmp_path / "3")["games"] == one["games"]


def test_the_table_and_a_forfeit():
    done = match("sheep", "--bot", bot("2=sys.exit('oh \\x1b[31m no')"), "--games", 1, *PATIENT)
    assert done.returncode == 0
    assert "1 crash" in done.stdout
    assert done.stdout.strip().endswith("but that may be luck; play more games.")
    first, stderr, last = done.stderr.splitlines()
    assert "game 1: " in first
    assert "as RED forfeits (crash)" in first
    assert stderr.endswith("stderr: oh \\x1b[31m no")
    assert Path(last.partition("exit status: 1; recording: ")[2]).is_file()


@pytest.mark.parametrize("others", [1, 2])
def test_a_command_that_cannot_be_executed_scores_nothing(tmp_path, others):
    done = match("sheep", *flags_for(*[RANDOM] * others, "./nothing"), "--out", tmp_path, "--json")
    assert (done.returncode, done.stdout, saved(tmp_path)) == (1, "", [])
    assert "cannot start the bot './nothing': no such file" in done.stderr
    assert not (tmp_path / "match.json").exists()


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("sheep", "name a bot"),
        ("socha --bot x", "no engine for socha"),
        ("sheep --bot builtin:clever", "only builtin:random and builtin:greedy"),
        ("kierki --bot socha:x", "a socha client cannot play kierki"),
        ("sheep --bot socha:", "command is empty"),
        ("sheep --bot x --games 0", "'0' is not a valid number"),
        ("sheep --bot x --bot y --bot z --sprt", "two bots, not 3"),
        ("sheep --bot x --record-all", "needs --out"),
        ("sheep --bot x --format kierki", "cannot express"),
    ],
)
def test_wrong_usage(words, problem, capsys):
    assert main(["match", *words.split()]) == 2
    assert problem in capsys.readouterr().err


@pytest.mark.parametrize("ending", [pytest.param("SIGINT", marks=posix_only), "kill"])
def test_a_stopped_match_resumes_with_nothing_lost_or_counted_twice(stage, tmp_path, ending):
    gate, out = tmp_path / "gate", tmp_path / "out"
    gate.mkdir()
    # It hangs once the gate is gone, so the match cannot finish before it is stopped.
    counted = f"start=os.mkdir(os.path.join({str(gate)!r}, str(os.getpid())))"
    waits = (
        f"1=len(os.listdir({str(gate)!r})) > 12 > len(os.listdir({str(out)!r})) and time.sleep(60)"
    )
    words = [
        "poker",
        "--bot",
        bot(counted, waits),
        "--games",
        16,
        "--hands",
        3,
        "--jobs",
        2,
        *PATIENT,
    ]
    export = ["--export", tmp_path / "moves"]
    first = stage.turnwire("match", *words, "--json", "--out", out, *export)
    wait_until(lambda: saved(out) and len(os.listdir(gate)) > 12)
    assert "another match is using" in match(*words, "--out", out).stderr
    first.process.kill() if ending == "kill" else first.process.send_signal(signal.SIGINT)
    status, before = first.status(), saved(out)
    assert 0 < len(before) < 16
    if ending == "SIGINT":
        assert (status, json.load(first.process.stdout)["games"]) == (130, len(before))
    with open(out / "results.jsonl", "ab") as file:
        file.write(b'{"number":16,"se')
    for number in range(12):
        (out / str(number)).touch()

    report = match_json(*words, "--out", out, *export)
    match_json(*words, "--out", tmp_path / "whole", "--seed", report["seed"])
    rows = map(json.loads, (tmp_path / "moves").read_bytes().splitlines())
    assert sorted((row["game"], row["ply"]) for row in rows) == [
        (game["number"], ply) for game in saved(out) for ply in range(game["moves"])
    ]
    assert report["games"] == 16
    assert saved(out) == saved(tmp_path / "whole")


@pytest.mark.parametrize(
    "ending",
    ["crash", "kill", *(pytest.param(name, marks=posix_only) for name in ("SIGINT", "SIGTERM"))],
)
def test_no_process_is_left(stage, ending):
    stubborn = command(sys.executable, "-c", STUBBORN, STUBBORN, stage.port, 0)
    words = ["match", "sheep", "--bot", stubborn, "--games", 1, "--no-timeout"]
    running = stage.turnwire(*words, stdout=subprocess.DEVNULL)
    lifelines = {line.recv(1): line for line in (stage.accept().socket for _ in range(3))}
    if ending == "kill":
        running.process.kill()
    elif ending == "crash":
        lifelines[b"0"].send(b"!")
    else:
        running.process.send_signal(getattr(signal, ending))
    status = running.status()
    assert status == {"crash": 0, "SIGINT": 130, "SIGTERM": 143}.get(ending, status)
    assert "Traceback" not in running.log
    assert [is_closed(lifeline) for lifeline in lifelines.values()] == [True] * 3


@posix_only
def test_a_killed_job_is_an_error_and_takes_its_bots_along(stage):
    code = f"import socket; line = socket.create_connection(('127.0.0.1', {stage.port}))"
    telling = bot(f"1={code}; line.send(b'%d' % os.getppid()); time.sleep(99)")
    running = stage.turnwire("match", "sheep", "--bot", telling, "--games", 1, "--no-timeout")
    lifeline = stage.accept().socket
    os.kill(int(lifeline.recv(99)), signal.SIGKILL)
    assert running.status() == 1
    assert "a job process crashed with signal 9" in running.log
    assert is_closed(lifeline)


def test_a_folder_of_version_1_opens_and_resumes(tmp_path):
    description, games = read_match(SAMPLE)
    assert (description.game, description.seed, len(description.bots)) == ("gomoku", 1, 2)
    assert [(game.number, game.forfeit and game.forfeit.cause) for game in games] == [
        (1, "crash"),
        (2, None),
    ]
    shutil.copytree(SAMPLE, tmp_path / "out")
    words = ["gomoku", *flags_for("./bot", GREEDY), "--games", 2, "--out", tmp_path / "out"]
    report = match_json(*words)
    assert (report["bots"][0]["losses"], report["forfeited_games"][0]["exit_status"]) == (2, 1)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("--seed 2", "the seed 1"),
        ("--move-time 1", "move-time set to 60"),
        ("--bot x", "other bots"),
    ],
)
def test_another_match_is_not_mixed_in(tmp_path, change, problem, capsys):
    shutil.copytree(SAMPLE, tmp_path / "out")
    words = ["gomoku", *flags_for("./bot", GREEDY), "--out", str(tmp_path / "out")]
    assert main(["match", *words, *change.split()]) == 2
    assert problem in capsys.readouterr().err
    assert saved(tmp_path / "out") == saved(SAMPLE)


@pytest.mark.parametrize(
    ("name", "old", "new", "problem"),
    [
        ("match.json", '"match": 1', '"match": 2', "of version 2"),
        ("match.json", '"game"', "game", "is damaged"),
        ("results.jsonl", '"number":2', '"number":"2"', "damaged in line 2"),
        ("results.jsonl", '"bot":1', '"bot":2', "a bot that the match does not have"),
        ("results.jsonl", '"recordings/', '"../', "not its recording"),
    ],
)
def test_a_damaged_folder(tmp_path, name, old, new, problem):
    shutil.copytree(SAMPLE, tmp_path / "out")
    (tmp_path / "out" / name).write_text((SAMPLE / name).read_text().replace(old, new))
    with pytest.raises(Failure, match=problem):
        list(read_match(tmp_path / "out")[1])


@needs("cc")
def test_the_benchmark_runs():
    sizes = ["--game", "piranhas", "--seconds", 0.05, "--memory-games", 10]
    table = benchmark("match_speed", *sizes, "--baseline", sys.executable)
    assert all(part in table for part in ("piranhas", "baseline", "plain loop", "2 jobs", "Memory"))


@pytest.mark.parametrize(
    ("flags", "warnings"),
    [
        ("--bot socha:x --move-time 1", 1),
        ("--bot socha:x --move-time 3", 0),
        ("--bot socha:x", 0),
        ("--bot x --move-time 1", 0),
    ],
)
def test_a_client_cannot_be_told_a_shorter_move_time(flags, warnings):
    said = []
    conditions_of(plugins.game("blokus"), parse(["blokus", *flags.split()]), said.append)
    assert ["counts on the usual 2 s" in line for line in said] == [True] * warnings
