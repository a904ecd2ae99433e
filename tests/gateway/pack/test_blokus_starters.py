"""Each starter of `turnwire new --game blokus`, built as that command says."""

import os
import re
import time
from random import Random

import pytest

from tests.gateway.pack.support import Starter, succeed
from tests.support.coding import encode
from tests.support.programs import benchmark, needs, posix_only, run
from turnwire.adapters.socha import BLOKUS
from turnwire.adapters.socha.blokus.lines import write_state
from turnwire.engines.blokus.chance import new_game
from turnwire.gateway.commands import new
from turnwire.gateway.pack.starters import language_named


@pytest.fixture(scope="module", params=["c", "cpp", "rust", "java", "javascript", "python"])
def starter(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots") / "Jürgen's bot"
    return Starter(language_named(request.param), folder, "--game", "blokus").build()


def moves_of(starter, turns, *flags, limit=2000, seed=1):
    """Its answers in a random game, after each of these numbers of moves."""
    random, text = Random(1), f"WELCOME|game:blokus;seat:ONE;timeLimit:{limit}\n"
    position = new_game(random)
    for turn in range(max(turns) + 1):
        if turn in turns:
            state = encode("pipe", [write_state(position, "ONE", None)], BLOKUS.lines)
            text += state.decode() + "MOVE_REQUEST|\n"
        position = position.after(random.choice(position.legal_moves()))
    environment = os.environ | {"TURNWIRE_SEED": str(seed)}
    done = succeed(*starter.command, *flags, input=text, cwd=starter.folder, env=environment)
    return done.stdout.split()


def test_its_rules_are_right(starter, capfd):
    starter.check("blokus", "--rules")
    assert capfd.readouterr().out.endswith("\n8 passed\n")


def test_turnwire_check_finds_nothing_to_fix(starter, capfd):
    starter.check("blokus", bot_flags=["--depth", 1])
    assert re.search(r"\n\d+ passed\n$", capfd.readouterr().out)


def test_seed_position_and_depth_decide_its_move(starter):
    first = moves_of(starter, (0, 2, 40), "--depth", 2)
    assert len(first) == 3
    assert moves_of(starter, (2, 40), "--depth", 2) == first[1:]
    # The empty board is symmetric, so the first move is one of at least four equal ones.
    seeds = range(2, 12)
    assert any(moves_of(starter, (0,), "--depth", 2, seed=seed) != first[:1] for seed in seeds)


def test_it_thinks_for_a_part_of_its_time_limit(starter):
    start = time.monotonic()
    assert len(moves_of(starter, (8, 12), limit=700)) == 2
    assert time.monotonic() - start > 0.4


@posix_only
@needs("cc")
def test_the_start_script_builds_again_when_the_rules_change(tmp_path):
    new.run(["c", str(tmp_path), "--game", "blokus"])
    start = [tmp_path / "start.sh", "--engine", "blokus", "--no-timeout"]
    (tmp_path / "bot.c").write_text(
        (tmp_path / "bot.c").read_text().replace("MAX_DEPTH = 30", "MAX_DEPTH = 1")
    )
    assert "game over" in succeed(*start).stderr
    (tmp_path / "blokus.h").write_text("#error my mistake\n")
    assert "my mistake" in run(start).stderr


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (["ruby", "--game", "blokus"], "choose from python, javascript, c, cpp, java, rust, or"),
        (["c", "--game", "sheep"], "rules of blokus, but not of 'sheep'"),
        (["c", "--game", ""], "rules of blokus, but not of ''"),
    ],
)
def test_a_starter_that_does_not_exist(tmp_path, capfd, words, error):
    assert new.run([*words, str(tmp_path / "bot")]) == 2
    assert error in capfd.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.benchmark
@pytest.mark.needs_package("socha")
@posix_only
@needs("cc")
@needs("rustc")
@needs("javac")
@needs("node")
def test_the_playouts_of_all_languages_are_whole_games():
    lengths = re.findall(r"/s, (\d+) moves", benchmark("playouts", "--scale", 0.005))
    assert len(lengths) == 10
    assert all(45 < int(length) < 70 for length in lengths)


@pytest.mark.benchmark
@needs("cc")
def test_the_match_against_greedy_runs():
    assert " of 2 " in benchmark("starters", "--games", 2, "--languages", "c", "--move-time", 0.13)
