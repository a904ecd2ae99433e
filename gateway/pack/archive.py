"""Writes the ZIP and its start script."""

import io
import shlex
import zipfile
from collections.abc import Sequence

from . import Files
from .folder import ZIP_COMMENT, is_executable
from .image import GLIBC, Image, Runtime
from .own_python import PROGRAM

MAIN_FILE = "start.sh"
PYTHON = "\0python"
"""A placeholder in a command for the Python that the start script finds."""

_UNIX = 3
_START = """\
#!/bin/sh
# The main file, made by turnwire pack, for Linux x86-64.

image={image}
wrong_image() {{
    printf '%s\\n' "$1. Choose the image: $image$2" >&2
    exit 1
}}

unset CDPATH
case $0 in */*) cd "${{0%/*}}/" || exit ;; esac
export PYTHONPATH="$PWD/lib" PYTHONUTF8=1
{python}{runtime}
cd bot || exit
{chmod}exec {command} "$@"
"""
_FIND_PYTHON = """
for python in python{version} python3 python ""; do
    "$python" -Sc 'import sys; sys.exit(sys.version_info[:2] != ({numbers}))' 2>/dev/null && break
done
if [ -z "$python" ]; then
    found=$(python3 -V 2>/dev/null) || found="no Python"
    wrong_image "This ZIP needs Python {version}, but the image has: $found" \\
        ", or pack again with --python VERSION or --with-python"
fi
"""
_OWN_PYTHON = f"""
unset PYTHONHOME
python=$PWD/python/{PROGRAM}
PATH=${{python%/*}}:$PATH
[ -x "$python" ] || chmod +x "$python" || exit # the upload loses execute bits
"$python" -Sc '' 2>/dev/null ||
    wrong_image "This ZIP's Python cannot start: it needs x86-64 and glibc {GLIBC} or newer"
"""
_FIND_RUNTIME = """
command -v {program} >/dev/null || wrong_image {missing}
"""
_CHECK_VERSION = """\
found=$({program} {flag} 2>&1)
found=${{found##*{before}}}
found=${{found#1.}} # as in Java 1.8
found=${{found%%[!0-9]*}}
[ "${{found:-{version}}}" -ge {version} ] || wrong_image "This image's {program} is version $found"
"""
# The flag that makes a program print its versions, and what precedes the newest one.
_VERSION_QUERIES = {
    "java": ("-version", ' version "'),
    "dotnet": ("--list-runtimes", "Microsoft.NETCore.App "),
}


def make_zip(bot: Files, lib: Files, python: Files, image: Image, command: Sequence[str]) -> bytes:
    """The ZIP's bytes. Its start script runs `command` with the contest's arguments."""
    files = {MAIN_FILE: _start_script(bot, image, command).encode("utf-8", "surrogateescape")}
    for folder, contents in (("bot", bot), ("lib", lib), ("python", python)):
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


def _start_script(bot: Files, image: Image, command: Sequence[str]) -> str:
    chmod = ""
    if executables := [f"./{name}" for name in sorted(bot) if is_executable(bot[name])]:
        chmod = f"chmod +x {shlex.join(executables)} # the upload loses execute bits\n"
    find_python = _FIND_PYTHON.format(version=image.python, numbers=image.python.replace(".", ", "))
    return _START.format(
        image=shlex.quote(str(image)),
        python=_OWN_PYTHON if image.brings_python else find_python,
        runtime=_runtime_check(image.runtime) if image.runtime else "",
        chmod=chmod,
        command=" ".join('"$python"' if word == PYTHON else shlex.quote(word) for word in command),
    )


def _runtime_check(runtime: Runtime) -> str:
    missing = shlex.quote(f"This image has no {runtime.program}")
    check = _FIND_RUNTIME.format(program=shlex.quote(runtime.program), missing=missing)
    if runtime.version:
        flag, before = _VERSION_QUERIES[runtime.program]
        check += _CHECK_VERSION.format(
            program=runtime.program, version=runtime.version, flag=flag, before=shlex.quote(before)
        )
    return check
