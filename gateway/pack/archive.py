"""Writes the ZIP and its start script."""

import io
import shlex
import zipfile
from collections.abc import Sequence

from . import Files
from .folder import ZIP_COMMENT, is_executable

MAIN_FILE = "start.sh"
PYTHON = "\0python"
"""A placeholder in a command for the Python that the start script finds."""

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
        exec {command} "$@"
    fi
done
echo "This ZIP needs Python {python}, but the image has: $(python3 -V 2>&1)" >&2
echo "Choose the image for Python {python}, or pack again with --python VERSION." >&2
exit 1
"""


def make_zip(bot: Files, lib: Files, python: str, command: Sequence[str]) -> bytes:
    """The ZIP's bytes. Its start script runs `command` with the contest's arguments."""
    files = {MAIN_FILE: _start_script(bot, python, command).encode("utf-8", "surrogateescape")}
    for folder, contents in (("bot", bot), ("lib", lib)):
        files |= {f"{folder}/{name}": contents[name] for name in sorted(contents)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = ZIP_COMMENT
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX  # or unzip ignores the mode of a ZIP made on Windows
            entry.external_attr = (0o100755 if is_executable(content) else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _start_script(bot: Files, python: str, command: Sequence[str]) -> str:
    chmod = ""
    if executables := [f"./{name}" for name in sorted(bot) if is_executable(bot[name])]:
        chmod = f"chmod +x {shlex.join(executables)} # the upload loses execute bits\n"
    words = ['"$python"' if word == PYTHON else shlex.quote(word) for word in command]
    numbers = python.replace(".", ", ")
    return _START.format(python=python, numbers=numbers, chmod=chmod, command=" ".join(words))
