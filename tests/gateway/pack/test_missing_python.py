"""A class's ZIPs on a computer that lacks their Python. The tutorial's test has a real one."""

import shlex
import sys

import pytest

from tests.support.programs import run
from turnwire.gateway.commands import match
from turnwire.gateway.errors import Failure
from turnwire.gateway.pack import compilers, own_python
from turnwire.gateway.pack.archive import PYTHON, make_zip
from turnwire.gateway.pack.image import Image
from turnwire.gateway.pack.missing_python import MissingPythons

pytestmark = pytest.mark.skipif(not compilers.is_like_the_contest(), reason="needs Linux x86-64")


def start_class(folder, version):
    """What each of two ZIPs printed, and what the teacher was told."""
    for name in ("Anna", "Ben"):
        image = Image(version, False, None, ())
        (folder / f"{name}.zip").write_bytes(make_zip({"a": b""}, {}, {}, image, [PYTHON, "-V"]))
    said = []
    bots = match.parse(["blokus", "--bots", str(folder)], said.append).bots
    runs = [run(shlex.split(bot.command.removeprefix("socha:")), cwd=bot.folder) for bot in bots]
    return [done.stdout + done.stderr for done in runs], said


def test_it_is_fetched_once(tmp_path, monkeypatch):
    (folder := tmp_path / "Jürgen's class").mkdir()
    python = {"bin/python3": b"#!/bin/sh\n[ $1 != -V ] || echo fetched"}
    monkeypatch.setattr(own_python, "fetch", lambda *_: python)
    printed, said = start_class(folder, "3.99")
    assert (printed, len(said)) == (["fetched\n"] * 2, 1)
    assert start_class(folder, "3.99") == (printed, [])


def test_an_installed_one_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{sys.prefix}/bin", prepend=":")
    printed, said = start_class(tmp_path, "{}.{}".format(*sys.version_info))
    assert (printed, said) == ([f"Python {sys.version.split()[0]}\n"] * 2, [])


def test_a_failed_download_leaves_it_to_the_trial_start(tmp_path, monkeypatch):
    def fail(*_):
        raise Failure("no network")

    monkeypatch.setattr(own_python, "fetch", fail)
    printed, said = start_class(tmp_path, "3.99")
    assert said[1:] == ["warning: these bots get no Python 3.99: no network"]
    assert all(text.startswith("This ZIP needs Python 3.99") for text in printed)


def test_the_version_is_read_from_the_first_release_s_script(tmp_path, monkeypatch):
    script = b'echo "This ZIP needs Python 3.99, but the image has: $(python3 -V 2>&1)" >&2\n'
    monkeypatch.setattr(own_python, "fetch", lambda *_: {})
    launcher = MissingPythons(tmp_path, lambda _: None).launcher_for(script)
    assert launcher == ["sh", str(tmp_path / "python-3.99/first-on-path.sh")]
