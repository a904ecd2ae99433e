"""What users made with turnwire 0.1.0 still works: start scripts, bots and saved files.

test_plugin_example.py does the same for that release's plugin.
"""

import json
import os
import shlex
import shutil
import sys

import pytest

from tests.support.captures import DATA
from tests.support.programs import TURNWIRE, needs, posix_only, run

RELEASE = DATA / "release-0.1.0"
BOT = RELEASE / "starters/python/bot.py"
RECORDING = RELEASE / "piranhas.jsonl.gz"


def turnwire(*words, **options):
    done = run([*TURNWIRE, *words], **options)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "warning" not in done.stderr
    return done.stdout


@posix_only
@pytest.mark.parametrize("language", ["python", pytest.param("c", marks=needs("cc"))])
def test_a_start_script_joins_a_server_and_plays(stage, tmp_path, language):
    folder = shutil.copytree(RELEASE / "starters" / language, tmp_path / "my bot")
    script = folder / "start.sh"
    script.write_text(script.read_text().replace("@PYTHON@", shlex.quote(sys.executable)))
    server = stage.turnwire("serve", "piranhas", "--listen", 0, "--seed", 1, "--no-timeout")
    flags = ["--host", "127.0.0.1", "--port", server.port]
    players = [stage.start("sh", script, *flags) for _ in range(2)]
    for player in players:
        assert player.status() == 0, player.log
        assert "game over" in player.log
        assert "warning" not in player.log


def test_a_recording_is_shown_verified_and_replayed():
    assert "draw in turn 60" in turnwire("show", RECORDING, "--summary")
    assert "1 game, 60 moves, 61 states, 1 result" in turnwire("verify", RECORDING)
    turnwire("replay", RECORDING, "--", sys.executable, BOT)


def test_gomoku_rooms_with_the_returns_and_rematches_of_that_release_are_verified():
    checked = turnwire("verify", RELEASE / "gomoku-rooms.jsonl.gz")
    assert "2 games, 2 moves, 11 states, 2 results. Our engine agrees." in checked


def test_a_match_is_resumed_and_its_recordings_are_whole(tmp_path):
    def games():
        return [json.loads(line) for line in results.read_text().splitlines()]

    folder = shutil.copytree(RELEASE / "match", tmp_path / "match")
    results = folder / "results.jsonl"
    before = games()
    for game in before:
        assert f"1 game, {game['moves']} moves" in turnwire("verify", folder / game["recording"])

    results.write_text(results.read_text().splitlines(keepends=True)[0])
    (folder / before[1]["recording"]).unlink()
    shutil.copy(BOT, tmp_path)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    bots = ["--bot", "python bot.py", "--bot", "builtin:random"]
    flags = ["--games", 2, "--move-time", 60, "--record-all", "--out", folder]
    turnwire("match", "gomoku", *bots, *flags, cwd=tmp_path, env=os.environ | {"PATH": path})
    kept, played_again = games()
    assert kept == before[0]
    for key in ("number", "seed", "moves", "fingerprint"):
        assert played_again[key] == before[1][key]


def test_a_saved_game_of_jaipur_goes_on(tmp_path):
    file = shutil.copy(RELEASE / "jaipur.json", tmp_path)
    position = turnwire("jaipur", "--file", file, "--state")
    assert "turn 2 (published rules): A to move" in position
    assert "Market: [h] [l] [l] [l] [c]\nHand of A: [g] [p] [p] [h]" in position
    turnwire("jaipur", "--file", file, "--camels")
    moves = json.loads((tmp_path / "jaipur.json").read_text())["moves"]
    assert moves == ["camels", "sell l 2", "camels"]
