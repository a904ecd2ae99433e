"""A bot's file, in each of the ways to start it."""

import json
import re
import signal
import subprocess
import sys

import pytest

from tests.support.programs import ROOT, TURNWIRE, XML_PROXY, posix_only, run
from tests.support.scripts import GOOD_XML, OPENING, RESULT

SHEEP = ["--engine", "sheep", "--seed", 1, "--no-timeout"]
FILE = """
import os, sys
from turnwire.gateway.bot import Bot
print("loading", end="")

class MyBot(Bot):
    def move_requested(self):
        {}
        return self.legal_moves[0]

class Idle(Bot):
    pass

class Picky(MyBot):
    def __init__(self, depth):
        pass

class Stranger:
    pass

if __name__ == "__main__":
    MyBot.main()
"""
NOISE = 'print("MOVE|sheep:1;target:1"); os.write(1, b"half a line")'
SPIN = "while True: print('thinking', file=sys.stderr); sum(range(100_000))"
# Without the current folder on its path, as the installed command is.
PROXY = [XML_PROXY[0], "-P", *XML_PROXY[1:]]
WAYS = {
    "itself": [sys.executable, "my_bot.py", *SHEEP],
    "class": [*PROXY, *SHEEP, "--logic_class", "my_bot:MyBot"],
    "lines": [*PROXY, *SHEEP, "--", sys.executable, "my_bot.py"],
}


@pytest.fixture
def write_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda thinking="pass": (tmp_path / "my_bot.py").write_text(FILE.format(thinking))


def test_all_ways_play_the_same_game_whatever_the_bot_prints(write_bot, tmp_path):
    write_bot(NOISE)
    by_path = f"{tmp_path / 'my_bot.py'}:MyBot"
    more = [
        [*TURNWIRE, "play", *SHEEP[1:], "--logic_class", by_path, "--format", "json"],
        [sys.executable, "my_bot.py", *SHEEP[1:]],
    ]
    endings = set()
    for command in (*WAYS.values(), *more):
        done = run(command)
        assert (done.returncode, "refused" in done.stderr) == (0, False), done.stderr
        assert "half a line" in done.stdout + done.stderr
        endings.add(re.search("game over: .*", done.stderr)[0])
    assert len(endings) == 1


def test_a_file_takes_the_flags_of_the_contest(write_bot, stage):
    write_bot()
    bot = stage.start(sys.executable, "my_bot.py", "-h", "127.0.0.1", "-p", stage.port, "-r", "C")
    server = stage.accept()
    server.through('<joinPrepared reservationCode="C"/>')
    server.send(OPENING)
    server.through(GOOD_XML)
    server.send(RESULT)
    assert bot.status() == 0


@pytest.mark.parametrize("way", WAYS)
def test_an_exception_is_shown_as_the_bots_own_traceback(write_bot, way):
    write_bot("{}['oops']")
    done = run(WAYS[way])
    [frame] = re.findall(r'File "(.*)", line (\d+)', done.stderr)
    assert (done.returncode, frame[0].endswith("my_bot.py"), frame[1]) == (1, True, "8")
    assert re.search(r"KeyError: 'oops'\n.*error: the bot crashed", done.stderr)


def test_the_fallback_finishes_the_game_after_an_exception_and_both_are_recorded(write_bot):
    write_bot("assert self.position.turn < 4")
    done = run([*WAYS["class"], "--fallback-after", 50, "--record", "r.jsonl"])
    assert (done.returncode, "game over" in done.stderr) == (0, True)
    with open("r.jsonl") as file:
        entries = list(map(json.loads, file))
    assert any("AssertionError" in e["text"] for e in entries if e.get("from") == "stderr")
    assert any("crashed with AssertionError" in e.get("note", "") for e in entries)


@posix_only
def test_timers_and_ctrl_c_work_while_the_bot_thinks(write_bot, stage):
    write_bot(SPIN)
    proxy = stage.proxy("--logic_class", "my_bot:MyBot", "--fallback-after", 0.1)
    server = stage.accept()
    server.send(OPENING)
    server.through(GOOD_XML)
    proxy.says("thinking")
    proxy.process.send_signal(signal.SIGINT)
    assert proxy.status() == 130
    assert not re.search("flush|Traceback|Fatal", proxy.log)


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("my_bot", 2, "needs module:Class"),
        ("my_bt:MyBot", 2, "there is no module my_bt in"),
        ("my_bot:Mybot", 2, "my_bot.py); it has MyBot, Idle, Picky"),
        ("my_bot:Stranger", 2, "not a subclass of turnwire.gateway.bot.Bot"),
        ("my_bot:Idle", 2, "Idle has no method move_requested"),
        ("my_bot:Picky", 1, "required positional argument: 'depth'"),
        ("needy:MyBot", 1, "No module named 'not_there'"),
        ("hasty:MyBot", 1, "belongs under: if __name__"),
    ],
)
def test_a_class_that_cannot_be_loaded(write_bot, tmp_path, name, status, words):
    write_bot()
    (tmp_path / "needy.py").write_text("import not_there")
    (tmp_path / "hasty.py").write_text("from my_bot import MyBot\nMyBot.main()")
    done = run([*PROXY, *SHEEP, "--logic_class", name])
    assert (done.returncode, words in done.stderr) == (status, True), done.stderr
    assert "importlib" not in done.stderr


@pytest.mark.parametrize("way", ["itself", "class"])
def test_a_class_and_another_bot_are_wrong_usage(write_bot, way):
    write_bot()
    done = run([*WAYS[way], "--stdio"])
    assert done.returncode == 2
    assert re.search("(leave out|choose either) --stdio", done.stderr)


def test_a_line_bot_names_a_format_that_it_cannot_read(write_bot):
    write_bot()
    done = run([*PROXY, *SHEEP, "--format", "json", "--", sys.executable, "my_bot.py"])
    assert (done.returncode, "leave out --format" in done.stderr) == (1, True)


def test_on_a_silent_pipe_it_says_how_to_join_a_server(write_bot, stage):
    write_bot()
    bot = stage.start(sys.executable, "my_bot.py", stdin=subprocess.PIPE)
    bot.says("To join a server instead")
    bot.process.stdin.close()
    assert bot.status() == 0


def test_the_manual_runs_as_written(tmp_path):
    manual = (ROOT / "docs/python-bots.md").read_text(encoding="utf-8")
    bot, commands, playout, loading, program = re.findall(r"(?s)```\w+\n(.*?)```", manual)
    (tmp_path / "my_bot.py").write_text(bot)
    programs = {"python": [sys.executable], "xml_proxy": PROXY, "turnwire": TURNWIRE}
    for command in commands.splitlines():
        words = [part for word in command.split() for part in programs.get(word, [word])]
        assert "game over" in run(words, cwd=tmp_path).stderr
    printed = run([sys.executable, "-c", program], cwd=tmp_path).stdout
    assert re.fullmatch(r"(win|loss|draw)\na bot can connect to port \d+\n", printed)
    run([*TURNWIRE, "play", "blokus", "-a", "--record", "game.jsonl"], cwd=tmp_path)
    ending = "import random; print(playout(position, random.Random(1)))"
    printed = run([sys.executable, "-c", playout + loading + ending], cwd=tmp_path).stdout
    assert re.fullmatch(r"BLUE has \d+ moves\n(ONE|TWO|None)\n", printed)
