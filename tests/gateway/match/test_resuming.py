import shutil
import sys

import pytest

from tests.support.captures import DATA
from turnwire.gateway.commands.turnwire import main

from .support import PATIENT, RANDOM, bot, bot_words, command, saved


@pytest.fixture
def run(tmp_path, monkeypatch):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        shutil.copy(bot_words()[-1], tmp_path / name / "bot.py")

    def run(folder, game, player, games, *flags, out="out"):
        monkeypatch.chdir(tmp_path / folder)
        words = [game, "--bot", player, "--games", games, "--out", tmp_path / out, *flags, *PATIENT]
        return main(["match", *map(str, words), "--jobs", "1"])

    return run


@pytest.mark.parametrize("words", [["bot.py"], ["-m", "bot"]])
def test_another_working_folder_means_other_bots(run, tmp_path, capfd, words):
    player = command(sys.executable, *words)
    assert run("a", "sheep", player, 1) == 0
    assert run("b", "sheep", player, 2) == 2
    assert f"the working folder {tmp_path / 'a'}" in capfd.readouterr().err
    assert len(saved(tmp_path / "out")) == 1


@pytest.mark.parametrize("player", [RANDOM, bot(), command(sys.executable, "../a/bot.py")])
def test_the_same_bots_resume_from_anywhere(run, tmp_path, player):
    assert (run("a", "sheep", player, 1), run("b", "sheep", player, 2)) == (0, 0)
    assert len(saved(tmp_path / "out")) == 2


def test_a_project_may_move_with_its_results(run, tmp_path, monkeypatch):
    player = command(sys.executable, "bot.py")
    assert run("a", "sheep", player, 1, out="a/out") == 0
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").rename(tmp_path / "c")
    assert run("c", "sheep", player, 2, out="c/out") == 0
    assert len(saved(tmp_path / "c/out")) == 2


def test_a_deal_file_counts_by_its_contents(run, tmp_path, capfd):
    deals = (DATA / "captures/kierki/wrong.deals.txt").read_text()
    (tmp_path / "a/deals").write_text(deals)
    assert run("a", "kierki", RANDOM, 1, "--deals", "deals") == 0
    (tmp_path / "a/deals").write_text(deals * 2)
    assert run("a", "kierki", RANDOM, 2, "--deals", "deals") == 2
    assert "other contents in the --deals file" in capfd.readouterr().err
    (tmp_path / "b/copy").write_text(deals, encoding="utf-8-sig", newline="\r\n")
    assert run("b", "kierki", RANDOM, 2, "--deals", "copy") == 0
    assert len(saved(tmp_path / "out")) == 2
