"""Bots that misbehave."""

import importlib.util
import sys

import pytest

from tests.support.programs import ROOT, XML_PROXY, posix_only
from turnwire.gateway.errors import Failure
from turnwire.gateway.process import child

from .support import PATIENT, RANDOM, bot, bot_words, command, play, recorded

HASTY = ("--move-time", 1.5, "--startup-time", 60)


def forfeit_of(*actions, game="sheep", flags=PATIENT):
    [played] = play(game, bot(*actions), RANDOM, flags=flags)
    return played.result.forfeit


@pytest.mark.parametrize(
    ("action", "status", "words"),
    [
        ("start=sys.exit()", 0, "exited with status 0"),
        ("3=sys.exit(7)", 7, "exit status 7"),
        ("3=os.close(1); time.sleep(60)", None, "closed its stdin or stdout"),
        pytest.param("3=os.kill(os.getpid(), 9)", -9, "signal 9", marks=posix_only),
        pytest.param(
            "3=os.fork() and os._exit(4); time.sleep(60)", 4, "status 4", marks=posix_only
        ),
    ],
)
def test_a_crash(action, status, words):
    forfeit = forfeit_of(action)
    assert (forfeit.cause, forfeit.exit_status, forfeit.seat) == ("crash", status, "RED")
    assert words in forfeit.reason


def test_a_crash_has_the_last_lines_of_stderr():
    forfeit = forfeit_of("2=print(*range(99), sep='\\n', file=sys.stderr); 1 / 0")
    assert (len(forfeit.stderr), forfeit.stderr[-1]) == (10, "ZeroDivisionError: division by zero")


@pytest.mark.parametrize(("action", "cause"), [("", None), ("3=sys.exit(7)", "crash")])
def test_the_pipes_also_work_through_trios_streams_as_on_windows(monkeypatch, action, cause):
    monkeypatch.setattr(child, "_USES_DESCRIPTORS", False)
    forfeit = forfeit_of(*filter(None, [action]))
    assert (forfeit and forfeit.cause) == cause


def test_a_bot_may_exit_after_its_last_move():
    assert forfeit_of("30=print(move); sys.exit(1)") is None


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("2=time.sleep(60)", "no move within 1.5 s"),
        ("2=move = move.strip()", "no newline"),
        ("2=while True: print('thinking' * 100); time.sleep(0.001)", "no move within 1.5 s"),
        (
            "2=while True: sys.stderr.write('thinking' * 9999); time.sleep(0.001)",
            "no move within 1.5 s",
        ),
    ],
)
def test_a_timeout(action, words):
    forfeit = forfeit_of(action, flags=HASTY)
    assert (forfeit.cause, forfeit.exit_status) == ("timeout", None)
    assert words in forfeit.reason


def test_start_up_has_an_allowance_of_its_own_and_is_no_move():
    flags = ("--move-time", 1.5, "--startup-time", 60)
    [played] = play("sheep", bot("start=time.sleep(2)"), bot(), flags=flags)
    slow, other = played.result.seats
    assert played.result.forfeit is None
    assert slow.startup > 1.5 > max(slow.slowest_move, other.slowest_move)


def test_the_allowance_runs_out():
    forfeit = forfeit_of("start=time.sleep(60)", flags=("--move-time", 0.1, "--startup-time", 0.1))
    assert (forfeit.cause, "start-up" in forfeit.reason) == ("timeout", True)


def test_a_late_answer_does_not_reach_the_next_game(tmp_path):
    once = (
        f"if not os.path.exists(path := {str(tmp_path / 'late')!r}): os.mkdir(path); time.sleep(3)"
    )
    late, following = play("sheep", bot(f"2={once}"), games=2, flags=("--move-time", 2))
    assert late.result.forfeit.cause == "timeout"
    assert following.result.forfeit is None


@pytest.mark.parametrize(
    ("game", "move"),
    [
        ("sheep", "MOVE|sheep:1;target:999"),
        ("piranhas", "MOVE|from.x:5;from.y:5;direction:UP"),
        ("blokus", "MOVE|skip:true"),
        ("gomoku", "MOVE|x:99;y:0"),
        ("kierki", "MOVE|card:2C"),
        ("jaipur", "MOVE|sell:d;count:9"),
        ("poker", "MOVE|bet:999999"),
    ],
)
def test_an_illegal_move_that_the_host_can_read(game, move):
    assert forfeit_of(f"each=move = '{move}\\n'", game=game).cause == "illegal"


def test_an_endless_line_is_illegal():
    forfeit = forfeit_of("2=while True: sys.stdout.write('x' * 9999)")
    assert (forfeit.cause, "too large" in forfeit.reason) == ("illegal", True)


def test_two_bad_moves_and_other_lines_cost_nothing():
    bad = "move = 'hello\\nMOVE|what\\n'"
    assert forfeit_of(f"2={bad}", f"3={bad}", "5=move *= 2") is None


def test_a_flood_of_stderr_blocks_nothing_and_is_cut(tmp_path):
    # The second bot moves only once the first has got rid of all that it wrote after its move.
    done = repr(str(tmp_path / "done"))
    flood = f"1=print(move); move = ''; sys.stderr.write('x' * 20_000_000); os.mkdir({done})"
    waiting = f"1=while not os.path.exists({done}): time.sleep(0.01)"
    [played] = play("sheep", bot(flood, "3=sys.exit('\\nlast words')"), bot(waiting))
    assert played.result.forfeit.stderr == ["..." + "x" * 300, "last words"]
    assert len(recorded(played, "stderr", "bot")) < 1_100_000


def test_a_bot_that_reads_nothing_blocks_nothing():
    code = "import time\nwhile True: print('MOVE|bet:0'); time.sleep(0.002)"
    deaf = command(sys.executable, "-c", code)
    [played] = play(
        "poker", deaf, deaf, flags=(*PATIENT, "--hands", 60, "--record-all", "--out", "-")
    )
    assert played.result.forfeit is None
    assert len(recorded(played, "server", "bot")) > 70_000


def test_a_command_that_cannot_be_executed_is_no_forfeit():
    with pytest.raises(Failure, match=r"cannot start the bot './no-such-bot': no such file"):
        play("sheep", bot(), "./no-such-bot")


def client(then):
    """Joins, and does that when it is asked for a move."""
    code = f"""
import re, socket, sys, time
flags = dict(zip(sys.argv[1::2], sys.argv[2::2]))
server = socket.create_connection((flags["--host"], flags["--port"]))
server.sendall(b'<protocol><joinPrepared reservationCode="%b"/>' % flags["--reservation"].encode())
heard = b""
while b"moveRequest" not in heard:
    heard += server.recv(9999)
room = re.search(b'<room roomId=".*?">', heard)[0]
print("my turn")
{then}
while server.recv(9999):
    pass
"""
    return "socha:" + command(sys.executable, "-c", code)


def test_a_contest_client_plays_whole_games(stage):
    # Should the match's flags not arrive, it knocks at the test's port and not at the usual one.
    proxy = "socha:" + command(*XML_PROXY, "-h", "127.0.0.1", "-p", stage.port, "--", *bot_words())
    [played] = play("piranhas", proxy, flags=(*PATIENT, "--record-all", "--out", "-"))
    assert (played.result.forfeit, played.result.moves > 20) == (None, True)
    assert '<joinPrepared reservationCode="***"/>' in recorded(played, "client")


@pytest.mark.skipif(not importlib.util.find_spec("socha"), reason="socha is not installed")
def test_the_contests_own_python_client_plays(stage, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("NO_COLLECT", "1")
    words = ["-m", "tests.support.socha_client", "--host", "127.0.0.1", "--port", stage.port]
    [played] = play("blokus", "socha:" + command(sys.executable, *words))
    assert (played.result.forfeit, played.result.moves > 20) == (None, True)


OFF_A_FISH = b'<data class="move"><from x="5" y="5"/><direction>UP</direction></data></room>'


@pytest.mark.parametrize(
    ("then", "cause", "words"),
    [
        ("sys.exit(5)", "crash", "exit status 5"),
        ("server.sendall(b'<close/>')", "crash", "left"),
        ("server.sendall(b'</protocol>')", "crash", "closed its connection"),
        ("", "timeout", "no move within 1.5 s"),
        ("server.sendall(b'<join/>')", "timeout", "no move that the server took"),
        (f"server.sendall(room + {OFF_A_FISH})", "illegal", "(5, 5)"),
        ("server.sendall(b'<a></b>')", "illegal", "does not parse"),
    ],
)
def test_a_contest_client_forfeits(then, cause, words):
    flags = HASTY if cause == "timeout" else PATIENT
    forfeit = play("piranhas", client(then), flags=flags)[0].result.forfeit
    assert (forfeit.cause, forfeit.stderr) == (cause, ["my turn"])
    assert words in forfeit.reason


@pytest.mark.parametrize(
    ("code", "cause", "allowance"),
    [("exit(3)", "crash", 60), ("import time; time.sleep(60)", "timeout", 0.2)],
)
def test_a_contest_client_that_never_joins(code, cause, allowance):
    absent = "socha:" + command(sys.executable, "-c", code)
    [played] = play("piranhas", bot(), absent, flags=("--startup-time", allowance))
    assert (played.result.forfeit.bot, played.result.forfeit.cause) == (1, cause)
