"""The start script, and the ZIP around it."""

import io
import shlex
import zipfile
from collections.abc import Sequence
from pathlib import Path

from . import Files, programs

MAIN_FILE = "start.sh"
PYTHON = "\0python"
"""Stands in a command for the Python that the start script finds."""

_COMMENT = b"Made by turnwire pack"
_UNIX = 3
_START = """\
#!/bin/sh
# The main file, made by turnwire pack. It needs Python {python} on Linux x86-64.

unset CDPATH
cd "$(dirname "$0")" || exit
export PYTHONPATH="$PWD/lib" PYTHONUTF8=1
cd bot || exit
{chmod}
for python in python{python} python3 python; do
    if "$python" -Sc 'import sys; sys.exit(sys.version_info[:2] != ({numbers}))' 2>/dev/null; then
        exec {command}
    fi
done
echo "This ZIP needs Python {python}, but the image has: $(python3 -V 2>&1)" >&2
echo "Choose the image for Python {python}, or pack again with --python VERSION." >&2
exit 1
"""


def make_zip(bot: Files, lib: Files, python: str, command: Sequence[str]) -> bytes:
    """The contest's arguments are added to `command`."""
    files = {MAIN_FILE: _start_script(bot, python, command).encode("utf-8", "surrogateescape")}
    for folder, contents in (("bot", bot), ("lib", lib)):
        files |= {f"{folder}/{name}": contents[name] for name in sorted(contents)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = _COMMENT
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX  # or unzip ignores the mode of a ZIP made on Windows
            entry.external_attr = (0o100755 if programs.is_executable(content) else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _COMMENT
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def _start_script(bot: Files, python: str, command: Sequence[str]) -> str:
    chmod = ""
    if executables := [f"./{name}" for name in sorted(bot) if programs.is_executable(bot[name])]:
        chmod = f"chmod +x {shlex.join(executables)} # the upload loses execute bits\n"
    words = [*map(_quoted, command), '"$@"']
    numbers = python.replace(".", ", ")
    return _START.format(python=python, numbers=numbers, chmod=chmod, command=" ".join(words))


def _quoted(word: str) -> str:
    return '"$python"' if word == PYTHON else shlex.quote(word)
