import shlex
import shutil
import sys

import pytest

from tests.support.programs import TURNWIRE, run
from turnwire.gateway.pack import starters


def succeed(*command, **options):
    done = run(command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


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
        succeed(*TURNWIRE, "new", language.name, folder, *flags)

    def build(self):
        if self._build:
            succeed(*self._build, cwd=self.folder)
        if self.command == ["./bot"]:
            self.command = [self.folder / "bot"]
        return self
