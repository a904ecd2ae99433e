import contextlib
import json
import os
import re
import subprocess
import sys
import time

import pytest

from tests.support import captures
from tests.support.captures import kept
from tests.support.programs import TIMEOUT, TURNWIRE, play_first_moves, posix_only, run
from tests.support.recorded import bot, record, replay_file
from tests.support.reviewed import changed, dump, load, only, recording
from turnwire.codecs import Limits
from turnwire.gateway import plugins
from turnwire.gateway.commands import show as show_command
from turnwire.gateway.recording.source import open_source
from turnwire.gateway.review.annotate import annotate
from turnwire.gateway.review.timeline import Timeline


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    slow = "turn == 6 and __import__('time').sleep(0.6)"
    return record(
        tmp_path_factory.mktemp("show") / "game.jsonl.gz", bot(thinking=slow), "--no-timeout"
    )


@pytest.fixture
def show(capfd, tmp_path):
    def call(file, *flags, status=0):
        if isinstance(file, list | str):
            content, file = file, tmp_path / "file"
            file.write_bytes(dump(content) if isinstance(content, list) else content.encode())
        assert show_command.run(list(map(str, [file, *flags]))) == status
        printed = capfd.readouterr()
        return printed.err if status else printed.out

    return call


@pytest.mark.parametrize(
    "path", captures.each(captures.captures("sheep", "socha", "kierki", "gomoku", "poker"))
)
def test_every_capture_is_shown_with_a_summary(show, path):
    assert re.search(r"(?m)^(#\d+ \w+.*: \w+|No game begins)", show(path))


def test_the_timeline_has_both_legs_and_stderr_in_order(show, game):
    text = show(game, "--turn", "2-3")
    routes = re.findall(r"(?m)^ +[\d.]+  #0  turn (\d) +(\w+ > \w+) +(\S+)", text)
    assert {turn for turn, *_ in routes} == {"2", "3"}
    assert routes[0][1:] == ("server > gateway", "(memento;")
    request, move, sent = [line for turn, *line in routes if turn == "2"][-3:]
    assert request == ["gateway > bot", "MOVE_REQUEST|"]
    assert (move[0], move[1][:11], sent[0]) == ("bot > gateway", "MOVE|sheep:", "gateway > server")
    assert re.search(r"stderr +at turn 2\n", show(game))


def test_filters_and_formats(show, game):
    moves = show(game, "--type", "move", "--leg", "bot", "--format", "json").splitlines()
    assert len(moves) == 30
    assert set(json.loads(moves[0][moves[0].index("{") :])["data"]) == {"sheep", "target"}
    assert show(game, "--type", "memento", "--format", "native").count("<state ") == 61
    assert "\n      MOVE|sheep:" in show(game, "--type", "LegalMoves", "--turn", "0-1")
    assert set(re.findall(r"#\d", show(kept("kierki/wrong"), "--conn", 2))) == {"#2"}


def test_a_filter_that_finds_nothing_says_what_there_is(show, game):
    assert "turns up to 60" in show(game, "--turn", 61, status=1)
    assert re.search("the types .*memento", show(game, "--type", "momento", status=1))


@pytest.mark.parametrize(
    ("name", "turn", "drawn"),
    [
        ("sheep/hunt-1", 3, r"Turn 3, BLUE to move\n\(4\).*Turn 3 of 60. Dice: \d \d \d\n$"),
        ("gomoku/win", 2, r"Turn 2, black to move\n.* X .*\(O\)"),
        ("kierki/wrong", 5, r"Trick  1, led by \w:( +\w+){4}  taken by \w\nTrick  2.*Cards of"),
    ],
)
def test_a_turn_is_drawn(show, name, turn, drawn):
    text = show(kept(name), "--turn", turn)
    assert re.search(drawn, text, re.DOTALL)
    assert text.count(" to move\n") == 1


def test_the_summary_tells_the_bots_time_from_the_gateways(show, game):
    slowest = show(game, "--summary").partition("with no limit:\n")[2].splitlines()
    times = next(
        re.search(r"turn 6 .* bot ([\d.]+) (m?s), gateway", line)
        for line in slowest
        if "turn 6 " in line
    )
    # On a busy machine the request is stamped a little after the bot has begun its 600 ms.
    assert float(times[1]) >= (400 if times[2] == "ms" else 1)


@pytest.mark.parametrize("name", ["serve", "play"])
def test_a_peer_that_never_hangs_up_does_not_stay_open_in_the_recording(stage, tmp_path, name):
    path = tmp_path / "r"
    gateway = stage.turnwire(name, "sheep", "--listen", 0, "--record", path)
    peer = stage.connect(gateway.port)
    peer.send("<protocol><nonsense/>" if name == "serve" else "MOVE|\n")
    while name == "play" and peer.through("\n") != "END|Game\n":
        peer.send("MOVE|\n")
    deadline = time.monotonic() + TIMEOUT
    while b"cut off" not in path.read_bytes() and time.monotonic() < deadline:
        time.sleep(0.05)
    with open_source(path) as source:
        *_, last = annotate(Timeline(source, Limits(), print))
    assert (last.event.from_server, last.event.text[:7]) == (False, "cut off")
    assert last.client.has_left


def test_the_summary_of_a_crash(show, tmp_path):
    crash = record(tmp_path / "crash.jsonl", bot(thinking="turn == 4 and 1 / 0"))
    text = show(crash, "--summary")
    assert text.startswith("#0 sheep, seat RED: no result in turn 4\n    Cause: the bot crashed")
    assert "        ZeroDivisionError" in text
    assert re.search(r"turn 4 .*no move came", text)
    assert " for 1 move " in show(record(tmp_path / "first.jsonl", bot(thinking="1 / 0")))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        (
            "socha/end-timeout-soft",
            r"ONE: loss in turn 2\n.*limit of 2 s:\n.*2\.3\d s +11\d%  too late",
        ),
        ("sheep/illegal-move", r"BLUE: no result in turn 7\n    Cause: .*Ungültiger Zug"),
        ("kierki/reconnect-after-card", r"N: no result.*\n    Closed: the client closed"),
    ],
)
def test_the_summary_names_the_cause(show, name, said):
    assert re.search(said, show(kept(name), "--summary"), re.DOTALL)


@pytest.mark.parametrize("connection", range(1, 5))
def test_a_kierki_seat_is_told_from_its_cards_where_the_iam_is_missing(show, connection):
    lines = only(load(kept("kierki/reconnect-after-card")), connection)
    without = [line for line in lines if not line.get("text", "").startswith("IAM")]
    assert len(without) == len(lines) - 1
    assert show(without, "--summary").splitlines()[:3] == show(lines, "--summary").splitlines()[:3]


def test_a_capture_can_be_derived_as_a_bot_would_have_read_it(show):
    derived, recorded = (
        re.findall(r"(?m)^      .*", show(kept(name), "--leg", "bot", "--type", "GameState"))
        for name in ("sheep/ruby-proxy-xml", "sheep/ruby-proxy-pipe")
    )
    assert derived == recorded != []


def test_control_characters_are_escaped(show):
    chat = json.dumps({"type": "CHAT\x1b[2J", "data": {"message": "\x9b\x07"}}, ensure_ascii=False)
    lines = recording(
        "gomoku", (0, "client", chat + "\n\x1b]0;title\x07\n"), (0, "stderr", "\x1b[31m\r")
    )
    for format in ("pipe", "json", "xml"):
        text = show(lines, "--format", format)
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)
        assert "\\x1b]0;title\\x07" in text
        assert "\\x1b[31m" in text


@pytest.mark.parametrize(
    "form", [{}, {"root": "object-stream", "has_rooms": False}, {"root": "replay"}, {"root": None}]
)
def test_a_contests_replay_file_in_each_form(show, tmp_path, form):
    text = replay_file("socha/piranhas-swarm", **form)
    assert re.match(r"piranhas: over in turn 42\n.*winner (ONE|TWO)", show(text, "--summary"), re.S)
    assert "Turn 9, TWO to move" in show(text, "--turn", 9)
    assert "42 moves, 43 states, 1 result" in run([*TURNWIRE, "verify", tmp_path / "file"]).stdout


@pytest.mark.parametrize("command", ["show", "verify"])
@pytest.mark.parametrize(
    ("content", "problem"),
    [("", "is empty"), ("hello\n", "is not a recording"), (None, "cannot read")],
)
def test_what_cannot_be_opened(tmp_path, command, content, problem):
    if content is not None:
        (tmp_path / "file").write_text(content)
    done = run([*TURNWIRE, command, tmp_path / "file"])
    assert (done.returncode, problem in done.stderr) == (1, True)


def test_head_ends_it_quietly(stage):
    program = stage.turnwire("show", kept("socha/blokus-skips"))
    assert b"connects" in program.process.stdout.readline()
    program.process.stdout.close()
    assert (program.status(), program.log) == (0, "")


@pytest.mark.parametrize("name", ["killed.jsonl", "killed.jsonl.gz"])
def test_after_a_kill_all_until_then_is_there(stage, show, tmp_path, name):
    flags = ("--seed", 1, "--no-timeout", "--listen", 0, "--record", tmp_path / name)
    gateway = stage.turnwire("play", "sheep", *flags)
    player = stage.connect(gateway.port)
    for _ in range(3):
        moves = player.through("MOVE_REQUEST|\n").rpartition("BEGIN|LegalMoves\n")[2]
        player.send(moves.partition("\n")[0] + "\n")
    player.through("CURRENT|turn:6")
    gateway.close()
    assert "Cause: the file ends in turn 6 without a result\n" in show(tmp_path / name)
    done = run([*TURNWIRE, "verify", tmp_path / name])
    assert (done.returncode, "6 moves, 7 states, 0 results" in done.stdout) == (0, True)
    assert "Not checked, endings" in done.stdout


@pytest.mark.parametrize("name", plugins.games_with_engines())
def test_each_engines_own_game_verifies_and_replays(stage, tmp_path, name):
    path = tmp_path / "game.jsonl"
    gateway = stage.turnwire(
        "play", name, "--seed", 3, "--no-timeout", "--listen", 0, "--record", path
    )
    play_first_moves(stage.connect(gateway.port))
    gateway.says("game over")
    done = run([*TURNWIRE, "verify", path])
    assert (done.returncode, done.stdout[:15]) == (0, "Checked 1 game,"), done.stderr
    assert " 0 " not in done.stdout
    assert re.search(
        r"Turn [1-4], \w+ to move\n.*\w", run([*TURNWIRE, "show", path, "--turn", 1]).stdout
    )
    assert "no difference" in run([*TURNWIRE, "replay", path, "--", *bot()]).stdout
    derived = tmp_path / "server-leg.jsonl"
    derived.write_bytes(dump(line for line in load(path) if "leg" not in line))
    assert "no difference" in run([*TURNWIRE, "replay", derived, "--", *bot()]).stdout


def test_verify_checks_what_the_bot_was_given_too(game, tmp_path):
    path = tmp_path / "changed.jsonl"
    path.write_bytes(dump(changed(load(game), "stolenSheeps:0", "stolenSheeps:1", 5)))
    done = run([*TURNWIRE, "verify", path])
    assert done.returncode == 1
    assert (
        "a state that differs from the server's: GameState/PLAYER[0]/stolenSheeps is 1"
        in done.stderr
    )


def test_verify_exits_2_without_an_engine(tmp_path):
    (tmp_path / "r.xml").write_text('<protocol><state turn="0"><board/></state></protocol>')
    done = run([*TURNWIRE, "verify", tmp_path / "r.xml"])
    assert (done.returncode, done.stdout, "no engine" in done.stderr) == (2, "", True)


@posix_only
@pytest.mark.parametrize(
    "words", [["verify"], ["show", "--summary"], ["convert", "--to", "json", "-o", os.devnull]]
)
def test_a_progress_bar_on_a_terminal(words):
    eager = "import sys, turnwire.gateway.commands.reviewing as p; p._QUIET_START = 0\n"
    eager += "from turnwire.gateway.commands.turnwire import main; sys.exit(main())"
    command = [sys.executable, "-c", eager, *words, kept("sheep/hunt-1")]
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with open(screen, "rb", buffering=0) as file, contextlib.suppress(OSError):
            while data := file.read(4096):
                shown += data
    assert re.search(rb"hunt-1.*\d+%", shown)
    assert run(command).stderr == ""
