import contextlib
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.programs import run
from turnwire.gateway.commands import new, pack
from turnwire.gateway.commands.turnwire import main
from turnwire.gateway.pack import starters


def succeed(*command, **options):
    done = run(command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@contextlib.contextmanager
def open_island():
    """What to put before a command for a network of its own: only loopback, all ports free."""
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("unshare, nsenter or ip is not installed")
    script = "ip link set lo up && echo up && exec cat"
    command = ["unshare", "--map-root-user", "--net", "sh", "-c", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if holder.stdout.readline() != b"up\n":
            pytest.skip("this system allows no network namespace")
        nsenter = shutil.which("nsenter")  # the command may have a PATH of its own
        yield [nsenter, "--target", holder.pid, "--user", "--net", "--preserve-credentials"]


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def packed(*arguments):
    assert pack.run(arguments) == 0
    with zipfile.ZipFile("mine.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def started(*arguments):
    return packed(*arguments)["start.sh"].decode().partition("\nexec ")[2].partition("\n")[0]


class Starter:
    """A folder that `turnwire new` has filled."""

    def __init__(self, language, folder, *flags):
        self.language, self.folder = language, folder
        self._build = shlex.split(starters.build_command(language, sys.platform == "win32"))
        self.command = shlex.split(language.command)
        if self.command[0] == "python":
            self.command[0] = sys.executable
        if not shutil.which(tool := (self._build or self.command)[0]):
            pytest.skip(f"{tool} is not installed")
        if self.command == ["./bot"]:
            self.command = [folder / "bot"]
        assert new.run([language.name, str(folder), *flags]) == 0

    def build(self):
        if self._build:
            succeed(*self._build, cwd=self.folder)
        return self

    def check(self, game, *flags, bot_flags=()):
        """`turnwire check` passes it. In this process, as starting one would double the cost."""
        words = ["check", game, "--seed", 1, "--move-time", 60, *flags, "--", *self.command]
        with contextlib.chdir(self.folder):
            assert main(list(map(str, [*words, *bot_flags]))) == 0
