"""Matches of a plugin's game, whose host has timers, prints or fails."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.programs import TIMEOUT, TURNWIRE, posix_only

from .support import RANDOM, match, saved

PLUGIN = """
import dataclasses, os, sys
from turnwire.adapters.host import SetTimer
from turnwire.gateway import plugins

SHEEP = plugins.game("sheep")
{on_import}

class LateHost:
    '''Holds back the game until its slow timer rings, while a quick one keeps beating.'''

    def __init__(self, options):
        self.host, self.held, self.beats = SHEEP.host(options), [], 0
        self.closed = self.host.closed

    def opened(self, *arguments):
        self.held += self.host.opened(*arguments)
        return [SetTimer("beat", 0.1), SetTimer("start", 0.35)]

    def received(self, *arguments):
        if self.held is None:
            return self.host.received(*arguments)
        self.held += self.host.received(*arguments)
        return []

    def time_is_up(self, key):
        if key == "beat":
            self.beats += 1
            return [SetTimer("beat", 0.1)]
        {on_start}
        held, self.held = self.held, None
        return held

GAME = dataclasses.replace(SHEEP, name="late", host=LateHost)
"""
WORDS = ["late", "--bot", RANDOM, "--games", "2", "--jobs", "1"]


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(on_start="", on_import=""):
        (tmp_path / "late.py").write_text(PLUGIN.format(on_start=on_start, on_import=on_import))
        (info := tmp_path / "late-1.dist-info").mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: late\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[turnwire.games]\nlate = late:GAME\n")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return install


def test_timers_ring_in_the_order_of_their_deadlines(install):
    install("assert self.beats == 3")
    done = match(*WORDS)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("flags", [[], ["--skip-broken"]])
def test_a_fault_in_a_host_is_a_line_and_a_file(install, flags):
    install("1 / 0")
    done = match(*WORDS, *flags, may_fault=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "in time_is_up" in Path(line.partition("the details are in ")[2]).read_text()


def test_an_unread_stderr_holds_up_no_game(install, tmp_path):
    install("print('x' * 500_000, file=sys.stderr)")
    command = [*TURNWIRE, "match", *WORDS, "--out", tmp_path / "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.wait(TIMEOUT) == 0
        finally:
            process.kill()
    assert len(saved(tmp_path / "out")) == 2


@posix_only
@pytest.mark.parametrize("closing", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_streams_are_no_error(tmp_path, closing):
    words = ["match", "sheep", *WORDS[1:], "--out", tmp_path / "out"]
    command = ["sh", "-c", f'"$@" {closing}', "sh", *TURNWIRE, *words]
    done = subprocess.run(command, capture_output=True, timeout=TIMEOUT, check=False)
    assert (done.returncode, done.stderr, len(saved(tmp_path / "out"))) == (0, b"", 2)


@posix_only
def test_ctrl_c_that_reaches_a_starting_job_prints_no_traceback(install):
    both = f"[os.kill(pid, {signal.SIGINT}) for pid in (os.getppid(), os.getpid())]"
    install(on_import=f"if sys.argv[0] == '-c': {both}")
    done = match(*WORDS)
    assert (done.returncode, "Traceback" in done.stderr) == (130, False)
