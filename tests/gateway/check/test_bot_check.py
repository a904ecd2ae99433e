import re
import sys

import pytest

from tests.support.captures import DATA
from tests.support.programs import RANDOM_BOT, ROOT, TURNWIRE, posix_only, python_bot, run
from turnwire.gateway import plugins

FLAWED = [sys.executable, "-I", "-S", ROOT / "tests" / "support" / "flawed_bot.py"]
FIRST = "the first moves"

JSON_BOT = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "LegalMoves":
        move = message["data"]["#lines"][0]
    elif message["type"] == "MOVE_REQUEST":
        print(json.dumps(move), flush=True)
"""
XML_BOT = """
import sys
from xml.etree import ElementTree
parser = ElementTree.XMLPullParser()
for line in sys.stdin:
    parser.feed(line)
    for _, element in parser.read_events():
        if element.tag == "MOVE":
            move = ElementTree.tostring(element, "unicode")
        elif element.tag == "MOVE_REQUEST":
            print(move, flush=True)
"""


def check(game, bot, *flags, move_time=30, **options):
    command = [*TURNWIRE, "check", game, "--seed", 1, "--move-time", move_time, *flags]
    return run([*command, "--", *bot], **options)


def points(done, verdict):
    return re.findall(rf"^{verdict}  +([^:\n]+)", done.stdout, re.MULTILINE)


@pytest.mark.parametrize("game", plugins.games_with_engines())
def test_a_sound_bot_passes_every_case_in_every_game(game):
    done = check(game, RANDOM_BOT)
    passed = points(done, "ok")
    assert done.returncode == 0, done.stdout
    assert done.stdout.endswith(f"\n{len(passed)} passed\n")
    assert f"playing as {plugins.game(game).seats[-1]}" in passed
    assert re.search(r"the slowest move: \d+ ms of the 30000 ms allowed", done.stdout)


def test_from_a_position_only_a_seat_that_gets_a_move_is_checked():
    replay = DATA / "captures/socha/official-blokus-replay.xml.gz"
    done = check("blokus", RANDOM_BOT, "--position", replay, "--from-turn", 60)
    assert (done.returncode, points(done, "not checked")) == (0, ["playing as TWO"]), done.stdout
    assert "playing as ONE: a whole game" in done.stdout


@pytest.mark.parametrize(("format", "code"), [("json", JSON_BOT), ("xml", XML_BOT)], ids=["j", "x"])
def test_other_formats(format, code):
    done = check("gomoku", python_bot(code), "--format", format)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "14 passed"), done.stdout


@pytest.mark.parametrize(
    ("flaw", "failed", "words"),
    [
        (
            "first-seat-only+knows-all-lines+trips-over-result",
            ["playing as white", "unknown lines and blocks", "the end of the game"],
            "stderr: AssertionError: I play black",
        ),
        (
            "no-buffer+counts-keys+chatters",
            ["lines cut in pieces", "unknown keys", "only moves on stdout"],
            r"wrote 'thinking hard \x1b[2J'",
        ),
        ("prefix", [FIRST], "END|GameState also starts with END|Game"),
        ("keeps-old-moves", [FIRST], "Move 2, 'MOVE|x:0;y:0', was refused"),
        ("answers-twice", [FIRST], "without being asked"),
        pytest.param("aborts-without-input", ["the end of input"], "signal 9", marks=posix_only),
    ],
)
def test_a_flaw_fails_its_own_case(flaw, failed, words):
    done = check("gomoku", [*FLAWED, flaw])
    assert (done.returncode, points(done, "FAILED")) == (1, failed), done.stdout
    assert words in done.stdout
    assert done.stdout.count("Fix: ") == len(failed)


@pytest.mark.parametrize(
    ("flaw", "failed", "words"),
    [
        ("no-flush", [FIRST], "so it was not flushed"),
        ("no-newline", [FIRST], "wrote 'MOVE|x:0;y:0', but did not finish it"),
        ("chatters-without-newline", [FIRST, "only moves on stdout"], "on a line of its own"),
        ("mute", [FIRST], "No move came within 5 s of request 1."),
        ("forgets-moves+spins", ["a refused move", "the end of input"], "one move never came"),
        ("hasty", ["waiting for the request", "a refused move"], "without being asked"),
    ],
)
def test_a_flaw_that_takes_waiting(flaw, failed, words):
    done = check("gomoku", [*FLAWED, flaw], move_time=3)
    assert done.returncode == 1
    assert [p for p in points(done, "FAILED") if p != "the slowest move"] == failed, done.stdout
    assert words in done.stdout


def test_a_bot_that_drops_the_rest_of_a_read():
    done = check("kierki", [*FLAWED, "one-line-a-read"], move_time=3)
    assert (done.returncode, points(done, "FAILED")) == (1, ["lines run together"]), done.stdout


def test_what_was_not_tried_does_not_pass():
    done = check("sheep", python_bot("pass"))
    assert done.stdout.endswith("\n1 failed, 13 not checked\n")


def test_an_exit_status_after_a_bad_ending_is_only_a_warning():
    done = check("gomoku", [*FLAWED, "complains+needs-result"])
    warned = ["an ending without a result", "the end of input"]
    assert (done.returncode, points(done, "warning")) == (0, warned)


def test_a_late_move_is_measured_and_spoils_nothing_else(tmp_path):
    done = check("gomoku", [*FLAWED, "slow-once", 2.1], move_time=2, cwd=tmp_path)
    assert (done.returncode, points(done, "FAILED")) == (1, ["the slowest move"])
    assert int(re.search(r"(\d+) ms of the 2000 ms allowed", done.stdout)[1]) > 2000


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["sheep"], 2, "after --"),
        (["socha", "--", "bot"], 2, "there is no engine for socha"),
        (["kierki", "--format", "kierki", "--", "bot"], 2, "cannot express"),
        (["sheep", "--", "./no-such-bot"], 1, "cannot start the bot"),
    ],
)
def test_wrong_use(words, status, message):
    done = run([*TURNWIRE, "check", *words])
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr
