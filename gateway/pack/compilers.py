"""Building a bot's source into something that runs on the contest's machine."""

import importlib.util
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path, PurePosixPath

from ..errors import Failure, describe
from ..log import Say
from . import Files
from .c_source import C_SUFFIXES, CPP_SUFFIXES, parts_of

_RUST = {".rs"}
NATIVE_SUFFIXES = C_SUFFIXES | CPP_SUFFIXES | _RUST
_STATIC = ("-O2", "-static", "-s", "-pthread")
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
            _build_c(folder, source, files, program, say)
        return program.read_bytes()


def build_classes(folder: Path, source: str, say: Say) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        say(f"building {source} with javac")
        if not _succeeds(["javac", "-encoding", "UTF-8", "-d", scratch, f"./{source}"], folder):
            raise Failure(f"{source} does not build; the compiler's reasons are above")
        classes = Path(scratch).rglob("*.class")
        return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in classes}


def _build_c(folder: Path, source: str, files: Files, program: Path, say: Say) -> None:
    name, compiler = _c_compiler(source, program.parent)
    sources, skipped = parts_of(
        source, files, lambda part: _output([*compiler, "-E", f"./{part}"], folder) or b""
    )
    if skipped:
        say(f"not built: {', '.join(skipped)}")
    say(f"building {', '.join(sources)} with {name}")
    paths = [f"./{part}" for part in sources]
    if not _succeeds([*compiler, *_STATIC, "-o", str(program), *paths, "-lm"], folder):
        raise Failure(f"{source} does not build; the compiler's reasons are above")


def _c_compiler(source: str, scratch: Path) -> tuple[str, list[str]]:
    """Its name and command. zig is slow, so an empty program shows whether it is needed."""
    suffix = PurePosixPath(source).suffix
    local, standard = ("cc", []) if suffix in C_SUFFIXES else ("c++", ["-std=gnu++20"])
    problem = f"nothing here can build {source} for Linux"
    if _is_like_the_contest() and shutil.which(local):
        (scratch / f"empty{suffix}").write_text("int main(void) { return 0; }\n")
        trial = [local, *standard, *_STATIC, "-o", "empty", f"empty{suffix}", "-lm"]
        if _output(trial, scratch) is not None:
            return local, [local, *standard]
        problem = (
            f"{local} cannot build even an empty program with {' '.join([*standard, '-static'])}"
        )
    if not importlib.util.find_spec("ziglang"):
        raise Failure(f"{problem}; {_ZIG_ADVICE}")
    zig = [sys.executable, "-P", "-m", "ziglang", local, "-target", "x86_64-linux-musl"]
    return "zig (the first time, that takes minutes)", [*zig, *standard]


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


def _output(command: list[str], folder: Path) -> bytes | None:
    """None if it fails. Its complaints are not shown."""
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout


def _succeeds(command: list[str], folder: Path) -> bool:
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=_STDERR)
    except OSError as error:
        raise Failure(f"cannot start the compiler {command[0]}: {describe(error)}") from None
    return done.returncode == 0
