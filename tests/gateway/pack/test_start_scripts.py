"""What a starter's start script builds and keeps."""

import os
import re
import shutil
import sys

import pytest

from tests.gateway.pack.support import Starter, succeed
from tests.support.programs import TURNWIRE, XML_PROXY, needs, posix_only, run
from turnwire.gateway.pack import starters
from turnwire.gateway.pack.folder import read_folder

pytestmark = posix_only
GAME = ("--engine", "sheep", "--no-timeout")


def new(language, folder):
    Starter(starters.language_named(language), folder)
    return folder / "start.sh"


def kept(folder):
    return sorted(path.name for path in folder.glob("last-game*"))


def assert_is_one_game(stem):
    assert stem.with_suffix(".log").read_text().count("game over") == 1
    assert "Checked 1 game" in succeed(*TURNWIRE, "verify", stem.with_suffix(".jsonl")).stdout


def test_each_game_replaces_the_one_before_and_is_not_packed(tmp_path):
    start = new("python", tmp_path)
    for seed in (1, 2):
        assert "warning" not in succeed(start, *GAME, "--seed", seed).stderr
    assert kept(tmp_path) == ["last-game.jsonl", "last-game.log"]
    assert_is_one_game(tmp_path / "last-game")
    assert '"seed":2,' in (tmp_path / "last-game.jsonl").read_text()
    assert list(read_folder(tmp_path, [])[0]) == ["bot.py"]


@needs("cc")
def test_both_players_from_one_folder_at_the_same_moment(stage, tmp_path):
    start = new("c", tmp_path)
    server = stage.turnwire("serve", "sheep", "--listen", 0, "--no-timeout")
    port = server.port
    players = [stage.start(start, "-p", port) for _ in range(2)]
    assert [player.status() for player in players] == [0, 0]
    assert len(kept(tmp_path)) == 4
    assert_is_one_game(tmp_path / "last-game")
    assert_is_one_game(tmp_path / "last-game-2")
    assert sorted(read_folder(tmp_path, [])[0]) == ["bot", "bot.c", "gateway.h"]


def test_a_file_that_another_gateway_records_to_is_left_alone(stage, tmp_path):
    start = new("python", tmp_path)
    other = stage.start(*XML_PROXY, *GAME, "--pp", 0, "--record", tmp_path / "last-game.jsonl")
    assert other.port
    before = (tmp_path / "last-game.jsonl").read_text()
    succeed(start, *GAME)
    assert (tmp_path / "last-game.jsonl").read_text() == before
    assert_is_one_game(tmp_path / "last-game-2")


def test_the_users_own_files_take_their_place(tmp_path):
    start = new("python", tmp_path)
    succeed(start, *GAME)
    succeed(start, *GAME, "--record", "mine.jsonl", "--logfile", "mine.log")
    assert_is_one_game(tmp_path / "mine")
    assert kept(tmp_path) == ["last-game.log"]
    assert (tmp_path / "last-game.log").read_text() == ""


@needs("cc")
def test_files_that_cannot_be_written_cost_only_a_warning(tmp_path):
    start = new("c", tmp_path)
    succeed(start, "--info")
    os.utime(tmp_path / "bot", (0, 0))
    # Folders in their place, because a read-only folder would not stop root.
    (tmp_path / "last-build.log").unlink()
    for name in ("last-build.log", "last-game.log"):
        (tmp_path / name).mkdir()
    log = succeed(start, *GAME).stderr
    assert re.search("(?s)bot is not rebuilt.*warning: this game is not kept.*game over", log)


@pytest.mark.parametrize(
    ("language", "reference", "parts"),
    [
        ("c", '#include "lib/part.h"', {"lib/part.h": ""}),
        ("cpp", '#include "part.hpp"', {"part.hpp": ""}),
        ("rust", "mod part;", {"part.rs": ""}),
        (
            "java",
            "class Near { Middle m; }",
            {"Middle.java": "class Middle { Far f; }", "Far.java": "class Far {}"},
        ),
    ],
)
def test_a_change_of_any_source_is_built(tmp_path, language, reference, parts):
    start = new(language, tmp_path)
    language = starters.language_named(language)
    with open(tmp_path / language.source, "a") as source:
        print(reference, file=source)
    for name, text in parts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    succeed(start, "--info")
    built = (tmp_path / language.built).stat().st_mtime_ns
    succeed(start, "--info")
    assert (tmp_path / language.built).stat().st_mtime_ns == built

    (tmp_path / name).write_text("my mistake !\n")
    done = run([start, *GAME])
    assert done.returncode == 1
    assert "my mistake" in done.stderr
    assert "my mistake" in (tmp_path / "last-build.log").read_text()
    assert "game over" not in done.stderr


@needs("cc")
def test_the_compiler_cannot_fill_the_pipe_of_the_gui(tmp_path):
    start = new("c", tmp_path)
    with open(tmp_path / "bot.c", "a") as source:
        source.write("#warning my warning\n" * 200)
    assert succeed(start, "--info").stderr == ""
    assert (tmp_path / "last-build.log").stat().st_size > 4096
    with open(tmp_path / "bot.c", "a") as source:
        source.write("#error my mistake\n")
    assert 0 < len(run([start, "--info"]).stderr.encode()) < 4096


def test_a_missing_compiler_is_named(tmp_path):
    for name, text in starters.starter_files(starters.language_named("c"), sys.executable).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    done = run([shutil.which("sh"), tmp_path / "start.sh"], env={"PATH": str(tmp_path)})
    assert done.returncode == 1
    assert "cannot start cc" in done.stderr
