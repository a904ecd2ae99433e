"""The example plugin, of today and of 0.1.0, installed as a package next to a broken one."""

import os
import re
import shutil
import sys

import pytest

from tests.support.captures import DATA
from tests.support.programs import RANDOM_BOT, ROOT, TURNWIRE, run

SOURCES = {"today": ROOT / "docs/plugin-example", "0.1.0": DATA / "release-0.1.0/plugin-example"}


@pytest.fixture(scope="module", params=SOURCES)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def env(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(SOURCES[release], folder / "source")
    installed = run([sys.executable, "-m", "pip", "install", "--target", folder / "site", source])
    assert installed.returncode == 0, installed.stderr
    broken = folder / "site/broken-1.dist-info"
    broken.mkdir()
    (broken / "METADATA").write_text("Name: broken\nVersion: 1\n")
    points = "".join(
        f"[turnwire.{group}]\nbroken = broken:X\n"
        for group in ("codecs", "games", "protocols", "commands")
    )
    (broken / "entry_points.txt").write_text(points)
    (folder / "site/broken.py").write_text("1 / 0")
    return os.environ | {"PYTHONPATH": str(folder / "site")}


def test_it_works_through_the_commands_and_the_broken_one_is_only_reported(
    stage, env, release, tmp_path
):
    listed = run([*TURNWIRE, "list"], env=env)
    assert (listed.returncode, listed.stderr.count("broken: ZeroDivisionError")) == (0, 3)
    assert all(f"\n  {name} " in listed.stdout for name in ("nim", "arrays", "sheep", "pipe"))
    assert run([*TURNWIRE, "play", "broken"], env=env).returncode == 1

    checks = "import turnwire_arrays as a, turnwire.codecs.testing as t; t.check_codec(a.CODEC)"
    assert run([sys.executable, "-c", checks], env=env).returncode == 0
    converted = run([*TURNWIRE, "convert", "--to", "arrays"], input='<protocol><a b="1"/>', env=env)
    assert converted.stdout == '["a", {"b": "1"}]\n'
    log = run([*TURNWIRE, "play", "nim", "--record", tmp_path / "r", "--", *RANDOM_BOT], env=env)
    outcome, seat, cause = re.search(r"game over: (\w+) for (\w+) \((.+)\)", log.stderr).groups()
    summary = run([*TURNWIRE, "show", tmp_path / "r", "--summary"], env=env).stdout
    assert re.match(rf"#0 nim, seat {seat}: {outcome}.*\n +Cause: {re.escape(cause)}\n", summary)
    move, board = ("1\n", "17 left") if release == "today" else ("sticks:1\n", "PILE sticks:16")
    typed = run([*TURNWIRE, "play", "nim", "--human", "--seed", 1], input=move, env=env)
    assert board in typed.stdout

    server = stage.turnwire("serve", "nim", "--format", "arrays", env=env)
    flags = (
        "--connect",
        f"localhost:{server.port}",
        "--server-format",
        "arrays",
        "--format",
        "native",
    )
    proxy = stage.turnwire("proxy", "nim", *flags, "--listen", 0, env=env)
    players = [stage.turnwire("play", "nim", "-p", proxy.port, "-a", env=env) for _ in range(2)]
    # The host of 0.1.0 stops after its game.
    ending = [*players, server] if release == "0.1.0" else players
    assert {program.status() for program in ending} == {0}
    assert sorted("game over: win" in player.log for player in players) == [False, True]
