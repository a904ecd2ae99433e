"""Compiles a bot in C, C++ or Rust for the contest's machine."""

import importlib.util
import platform
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path, PurePosixPath

from ..errors import Failure, describe
from ..log import Say
from . import Files

_C, _CPP, _RUST = {".c"}, {".cpp", ".cc", ".cxx"}, {".rs"}
NATIVE_SUFFIXES = _C | _CPP | _RUST
_STATIC = ("-O2", "-static", "-s", "-pthread")
_STDERR = 2
_RUST_TARGET = "x86_64-unknown-linux-musl"
_TOKEN = re.compile(
    rb"""
      (?P<comment> //(?:\\\n|[^\n])* | /\*.*?\*/ )
    | (?P<text> (?:u8|[uUL])?R"(?P<mark>[^\s()\\]{0,16})\(.*?\)(?P=mark)"
              | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' )
    | \d[\w.']* | \w+   # matched whole, so that the ' in 1'000 does not open a literal
    """,
    re.DOTALL | re.VERBOSE,
)
_MAIN_OR_BRACE = re.compile(
    rb"(?<![\w:.>])main\s*\((?:[^(){};]|\([^(){};]*\))*\)[^(){};]*(?=\{)|[{}]"
)


def build_program(folder: Path, source: str, files: Files, say: Say) -> bytes:
    """A static program for Linux x86-64."""
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "bot")
        if PurePosixPath(source).suffix in _RUST:
            _build_rust(folder, source, program, say)
        else:
            _build_c(folder, source, files, program, say)
        return program.read_bytes()


def _build_c(folder: Path, source: str, files: Files, program: Path, say: Say) -> None:
    name, compiler = _c_compiler(source, program.parent)
    sources, skipped = _select_sources(source, files, compiler, folder)
    if skipped:
        say(f"not built: {', '.join(skipped)}")
    say(f"building {', '.join(sources)} with {name}")
    paths = [f"./{part}" for part in sources]
    run_compiler([*compiler, *_STATIC, "-o", str(program), *paths, "-lm"], folder, source)


def _c_compiler(source: str, scratch: Path) -> tuple[str, list[str]]:
    """A compiler's name and command: the local one if it links statically, or else zig."""
    suffix = PurePosixPath(source).suffix
    local, standard = ("cc", []) if suffix in _C else ("c++", ["-std=gnu++20"])
    problem = f"no installed compiler can build {source} for Linux"
    if is_like_the_contest() and shutil.which(local):
        (scratch / f"empty{suffix}").write_text("int main(void) { return 0; }\n")
        trial = [local, *standard, *_STATIC, "-o", "empty", f"empty{suffix}", "-lm"]
        if output_of(trial, scratch) is not None:
            return local, [local, *standard]
        problem = (
            f"{local} cannot build even an empty program with {' '.join([*standard, '-static'])}"
        )
    if not importlib.util.find_spec("ziglang"):
        raise Failure(f"{problem}; install zig with: python -m pip install ziglang")
    zig = [sys.executable, "-P", "-m", "ziglang", local, "-target", "x86_64-linux-musl"]
    return "zig (the first run takes minutes)", [*zig, *standard]


def _build_rust(folder: Path, source: str, program: Path, say: Say) -> None:
    target, flags, advice = rust_target()
    command = ["rustc", "--edition", "2021", "-O", "--target", target, *flags, "-o", str(program)]
    say(f"building {source} with rustc")
    run_compiler([*command, f"./{source}"], folder, source, advice)


def rust_target() -> tuple[str, list[str], str]:
    """The target and rustc's flags for a static program, and advice in case the build fails."""
    if is_like_the_contest():
        libc = "gnu" if platform.libc_ver()[0] == "glibc" else "musl"
        flags = ["-Cstrip=symbols", "-Ctarget-feature=+crt-static"]
        return f"x86_64-unknown-linux-{libc}", flags, ""
    advice = f". Building for Linux needs: rustup target add {_RUST_TARGET}"
    return _RUST_TARGET, ["-Cstrip=symbols", "-Clinker=rust-lld"], advice


def is_like_the_contest() -> bool:
    return (platform.system(), platform.machine()) == ("Linux", "x86_64")


def output_of(command: list[str], folder: Path) -> bytes | None:
    """The command's stdout, or None if it fails."""
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout


def run_compiler(
    command: list[str], folder: Path, source: str, advice: str = "", capture: bool = False
) -> bytes:
    """Its messages go to stderr. With `capture`, its stdout is returned instead."""
    stdout = subprocess.PIPE if capture else _STDERR
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=stdout)
    except OSError as error:
        raise Failure(f"cannot start the compiler {command[0]}: {describe(error)}") from None
    if done.returncode:
        raise Failure(f"{source} does not compile; see the compiler's messages above{advice}")
    return done.stdout or b""


def _select_sources(
    source: str, files: Files, compiler: list[str], folder: Path
) -> tuple[list[str], list[str]]:
    """The files that make up the program, and a note on each other C or C++ file."""
    main = PurePosixPath(source)
    suffixes = _C if main.suffix in _C else _CPP
    parts, skipped = [], {}
    for name, content in files.items():
        path = PurePosixPath(name)
        if name == source or path.suffix not in _C | _CPP:
            continue
        if path.parent != main.parent:
            skipped[name] = f"not beside {main.name}"
        elif path.suffix not in suffixes:
            skipped[name] = "another language"
        elif _has_main(content, [*compiler, "-E", f"./{name}"], folder):
            skipped[name] = "has a main of its own"
        else:
            parts.append(name)
    included = _included([source, *parts], files)
    return (
        [source, *(name for name in parts if name not in included)],
        [f"{name} ({reason})" for name, reason in skipped.items() if name not in included],
    )


def _has_main(content: bytes, preprocess: list[str], folder: Path) -> bool:
    code = _without(content, "comment", "text")
    # Only the compiler knows whether a main under #ifdef TEST is there.
    if re.search(rb"\bmain\b", code) and re.search(rb"#\s*if", code):
        code = _without(output_of(preprocess, folder) or content, "comment", "text")
    depth = 0
    for found in _MAIN_OR_BRACE.findall(code):
        if found.startswith(b"main") and depth == 0:
            return True
        depth += {b"{": 1, b"}": -1}.get(found, 0)
    return False


def _included(sources: list[str], files: Files) -> set[str]:
    included: set[str] = set()
    pending = list(sources)
    while pending:
        name = pending.pop()
        for target in re.findall(rb'#\s*include\s*"([^"]+)"', without_comments(files[name])):
            path = posixpath.join(posixpath.dirname(name), target.decode(errors="replace"))
            if (path := posixpath.normpath(path)) in files and path not in included:
                included.add(path)
                pending.append(path)
    return included


def without_comments(content: bytes) -> bytes:
    return _without(content, "comment")


def _without(content: bytes, *kinds: str) -> bytes:
    return _TOKEN.sub(lambda token: b" " if token.lastgroup in kinds else token[0], content)
