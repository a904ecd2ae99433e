"""A Python for running a ZIP on this computer, where the one that it was packed for is missing."""

import re
import tempfile
from pathlib import Path

from ..errors import Failure, describe
from ..log import Say
from . import own_python
from .compilers import is_like_the_contest, output_of
from .folder import is_executable

_NEEDED = re.compile(rb"This ZIP needs Python (3\.\d+),")  # in the scripts of every release
_LAUNCHER = "first-on-path.sh"
_LAUNCH = b'PATH=${0%/*}/bin:$PATH\nexec "$@"\n'


class MissingPythons:
    """Installs each missing version once, into a folder of its own below `root`."""

    def __init__(self, root: Path, say: Say) -> None:
        self._root, self._say = root, say
        self._launchers: dict[str, list[str]] = {}

    def launcher_for(self, script: bytes) -> list[str]:
        """The words to put before a start script's command. Empty if it needs no help."""
        if not (needed := _NEEDED.search(script)) or not is_like_the_contest():
            return []
        if (version := needed[1].decode()) not in self._launchers:
            self._launchers[version] = self._launcher(version)
        return self._launchers[version]

    def _launcher(self, version: str) -> list[str]:
        folder = self._root / f"python-{version}"
        if not folder.is_dir():
            if _is_installed(version):
                return []
            self._say(f"some bots need Python {version}, so it is put into {folder}")
            try:
                self._install(version, folder)
            except (Failure, OSError) as error:
                reason = describe(error) if isinstance(error, OSError) else error
                self._say(f"warning: these bots get no Python {version}: {reason}")
                return []
        return ["sh", str(folder / _LAUNCHER)]

    def _install(self, version: str, folder: Path) -> None:
        files = own_python.fetch(version, self._say) | {_LAUNCHER: _LAUNCH}
        self._root.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._root) as scratch:
            for name, content in files.items():
                (path := Path(scratch, "draft", name)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                path.chmod(0o755 if is_executable(content) else 0o644)
            Path(scratch, "draft").rename(folder)


def _is_installed(version: str) -> bool:
    """Under one of the names that the start script tries."""
    answers = (
        output_of([name, "-V"], Path()) for name in (f"python{version}", "python3", "python")
    )
    return any(answer and answer.startswith(f"Python {version}.".encode()) for answer in answers)
