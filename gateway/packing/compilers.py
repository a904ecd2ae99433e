"""Building a bot's source into something that runs on the contest's machine."""

import importlib.util
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ..errors import Failure, describe
from ..log import Say
from . import Files

_C, _CPP, _RUST = {".c"}, {".cpp", ".cc", ".cxx"}, {".rs"}
NATIVE_SUFFIXES = _C | _CPP | _RUST
_ZIG_ADVICE = "install the extra zig: python -m pip install ziglang"
_STDERR = 2
_RUST_TARGET = "x86_64-unknown-linux-musl"


def build_program(folder: Path, source: str, files: Files, say: Say) -> bytes:
    """A static program for Linux x86-64."""
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "bot")
        if PurePosixPath(source).suffix in _RUST:
            _build_rust(folder, source, program, say)
        else:
            _build_c(folder, [source, *_companions(source, files)], program, say)
        return program.read_bytes()


def build_classes(folder: Path, source: str, say: Say) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        say(f"building {source} with javac")
        if not _succeeds(["javac", "-encoding", "UTF-8", "-d", scratch, f"./{source}"], folder):
            raise Failure(f"{source} does not build; the compiler's reasons are above")
        classes = Path(scratch).rglob("*.class")
        return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in classes}


def _companions(source: str, files: Files) -> Iterator[str]:
    """The other parts of the program. A file with a main of its own is another program."""
    suffixes = _C if PurePosixPath(source).suffix in _C else _CPP
    included = {
        PurePosixPath(name.decode(errors="replace")).name
        for content in files.values()
        for name in re.findall(rb'#\s*include\s*"([^"]+)"', content)
    }
    for name, content in files.items():
        path = PurePosixPath(name)
        is_part = path.suffix in suffixes and path.parent == PurePosixPath(source).parent
        has_main = re.search(rb"\b(int|void)\s+main\s*\(", content)
        if is_part and name != source and not has_main and path.name not in included:
            yield name


def _build_c(folder: Path, sources: list[str], program: Path, say: Say) -> None:
    is_c = PurePosixPath(sources[0]).suffix in _C
    compiler, standard = ("cc", []) if is_c else ("c++", ["-std=gnu++20"])
    flags = [*standard, "-O2", "-static", "-s", "-pthread", "-o", str(program)]
    flags += [*(f"./{source}" for source in sources), "-lm"]
    ways = {}
    if _is_like_the_contest() and shutil.which(compiler):
        ways[compiler] = [compiler]
    if importlib.util.find_spec("ziglang"):
        zig = [sys.executable, "-P", "-m", "ziglang", compiler, "-target", "x86_64-linux-musl"]
        ways["zig (the first time, that takes minutes)"] = zig
    if not ways:
        raise Failure(f"nothing here can build {sources[0]} for Linux; {_ZIG_ADVICE}")
    for name, command in ways.items():
        say(f"building {', '.join(sources)} with {name}")
        if _succeeds([*command, *flags], folder):
            return
    advice = f". If static libraries are missing, {_ZIG_ADVICE}" if list(ways) == [compiler] else ""
    raise Failure(f"{sources[0]} does not build; the compiler's reasons are above{advice}")


def _build_rust(folder: Path, source: str, program: Path, say: Say) -> None:
    command = ["rustc", "--edition", "2021", "-O", "-Cstrip=symbols", "-o", str(program)]
    advice = ""
    if _is_like_the_contest():
        command += ["-Ctarget-feature=+crt-static"]
    else:
        command += ["--target", _RUST_TARGET, "-Clinker=rust-lld"]
        advice = f". Building for Linux needs: rustup target add {_RUST_TARGET}"
    say(f"building {source} with rustc")
    if not _succeeds([*command, f"./{source}"], folder):
        raise Failure(f"{source} does not build; the compiler's reasons are above{advice}")


def _is_like_the_contest() -> bool:
    return (platform.system(), platform.machine()) == ("Linux", "x86_64")


def _succeeds(command: list[str], folder: Path) -> bool:
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=_STDERR)
    except OSError as error:
        raise Failure(f"cannot start the compiler {command[0]}: {describe(error)}") from None
    return done.returncode == 0
