"""Runs the tutorial, from a copy of the project as its ZIP unpacks."""

import os
import re
import shlex
import subprocess
import sys
import zipfile

from tests.end_to_end.test_install import copy_of_the_project
from tests.gateway.match.support import saved
from tests.support.programs import ROOT, posix_only

FENCE = re.compile(r"^(?:<!-- exit status (\d) -->\n)?```(\w+)\n(.*?)^```", re.S | re.M)
REPLACE_THE_FUNCTION = r"""
import pathlib, re, sys
bot = pathlib.Path("bot.py")
bot.write_text(re.sub(r"def choose_move.*\n( .*\n)+", sys.argv[1], bot.read_text()))
"""


def fences(page):
    return FENCE.findall((ROOT / "docs" / page).read_text("utf-8"))


def test_the_german_page_has_the_same_commands():
    assert fences("tutorial.de.md") == fences("tutorial.md")


def test_powershell_differs_only_where_it_must():
    posix, windows = (
        "".join(body for _, kind, body in fences("tutorial.md") if kind == wanted)
        for wanted in ("sh", "powershell")
    )
    assert windows == (
        posix.replace("python3", "py")
        .replace(". .venv/bin/activate", r'$env:Path = "$PWD\.venv\Scripts;$env:Path"')
        .replace("./start.sh", r".\start.bat")
    )


def test_the_lines_shown_are_real():
    (shown,) = (body for _, kind, body in fences("tutorial.md") if kind == "text")
    example = (ROOT / "specs/examples/blokus.txt").read_text("utf-8")
    assert all(f" {line}\n" in example for line in shown.splitlines())


@posix_only
def test_the_commands_run_as_written(tmp_path):
    project = copy_of_the_project(tmp_path / "turnwire-main")
    script = []
    for status, kind, body in fences("tutorial.md"):
        if kind in ("sh", "shell"):
            for line in body.splitlines():
                script += [line, f"[ $? = {status or 0} ] || exit 1"]
        elif kind == "python":
            script.append(shlex.join(["python", "-c", REPLACE_THE_FUNCTION, body]))
    (tmp_path / "script").write_text("\n".join(script))
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-v", tmp_path / "script"],
        cwd=project,
        env=os.environ | {"PATH": path, "PIP_COMPILE": "0"},  # most modules are never loaded
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    assert "warning:" not in done.stderr
    with zipfile.ZipFile(project / "mybot/mybot.zip") as archive:
        assert b"def worth" in archive.read("bot/bot.py")
        assert b"--fallback-after 1.7" in archive.read("start.sh")
        assert "lib/turnwire/gateway/commands/packed.py" in archive.namelist()
        assert any("cpython-312-x86_64-linux-gnu" in name for name in archive.namelist())
    games = saved(project / "results")
    assert [sorted(seat["bot"] for seat in game["seats"]) for game in games] == [[0, 1]] * 2
    assert "skipped" not in done.stdout
    pages = sorted(path.name for path in project.glob("site/*.html"))
    assert pages == ["game-1.html", "game-2.html", "index.html"]
