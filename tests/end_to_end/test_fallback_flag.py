import json

import pytest

from tests.support.programs import TURNWIRE, XML_PROXY, python_bot, run
from turnwire.gateway import plugins

CRASHES_WHEN_ASKED = """
import sys
for line in sys.stdin:
    if line.startswith("MOVE_REQUEST"):
        sys.exit(3)
"""
NEVER_ANSWERS = "import sys; sys.stdin.read()"
GAMES = plugins.games_with_engines()


@pytest.mark.parametrize("game", GAMES)
def test_every_game_comes_to_a_result_after_a_crash(game):
    flags = ["--seed", 1, "--no-timeout", "--fallback-after", 50, "--no-legal-moves"]
    done = run([*TURNWIRE, "play", game, *flags, "--", *python_bot(CRASHES_WHEN_ASKED)])
    assert done.returncode == 0, done.stderr
    assert "the bot crashed with exit status 3; the gateway plays on" in done.stderr
    assert "game over" in done.stderr
    assert "refused" not in done.stderr


def test_each_move_of_the_gateway_is_said_and_recorded(tmp_path):
    flags = ["--engine", "sheep", "--seed", 1, "--no-timeout", "--fallback-after", 0.01]
    done = run([*XML_PROXY, *flags, "--record", tmp_path / "r", "--", *python_bot(NEVER_ANSWERS)])
    entries = [json.loads(line) for line in (tmp_path / "r").read_text().splitlines()[1:]]
    notes = [entry for entry in entries if "note" in entry]
    moves = [e for e in entries if e["from"] == "client" and "sit:move" in e.get("text", "")]
    assert (done.returncode, len(notes)) == (0, len(moves))
    assert notes[0] | {"t": 0, "note": ""} == {
        "t": 0,
        "conn": 0,
        "leg": "bot",
        "from": "server",
        "text": "",
        "note": "",
    }
    said = [line for line in done.stderr.splitlines() if "fallback" in line]
    assert said == [f"xml_proxy: {entry['note']}" for entry in notes]


def test_an_opponent_gets_no_fallback():
    flags = ["--no-timeout", "--fallback-after", 0.01, "--seat", "BLUE"]
    opponent = f'"{python_bot("")[0]}" -c pass'
    command = [*TURNWIRE, "play", "sheep", *flags, "--opponent", opponent]
    done = run([*command, "--", *python_bot(NEVER_ANSWERS)])
    assert "opponent: error: the bot exited" in done.stderr


def test_a_time_that_is_too_long_is_warned_of_before_the_game(stage):
    proxy = stage.proxy("--pp", 0, "--fallback-after", 2)
    proxy.says(r"(?s)warning: --fallback-after 2 is not below the 2 s .* try 1\.6\n.*listening")


@pytest.mark.parametrize("value", ["0", "-1", "soon", "nan"])
def test_what_is_no_time_is_wrong_usage(value):
    done = run([*XML_PROXY, "--engine", "sheep", "--stdio", f"--fallback-after={value}"])
    assert (done.returncode, "is not a time in seconds" in done.stderr) == (2, True)
