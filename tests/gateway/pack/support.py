import shlex
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.programs import run
from turnwire.gateway.commands import new, pack
from turnwire.gateway.pack import starters


def succeed(*command, **options):
    done = run(command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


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
        assert new.run([language.name, str(folder), *flags]) == 0

    def build(self):
        if self._build:
            succeed(*self._build, cwd=self.folder)
        if self.command == ["./bot"]:
            self.command = [self.folder / "bot"]
        return self
