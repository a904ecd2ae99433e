"""Which of a folder's C or C++ files make up one program."""

import posixpath
import re
from collections.abc import Callable
from pathlib import PurePosixPath

from . import Files

C_SUFFIXES, CPP_SUFFIXES = {".c"}, {".cpp", ".cc", ".cxx"}

_TOKEN = re.compile(
    rb"""
      (?P<comment> //(?:\\\n|[^\n])* | /\*.*?\*/ )
    | (?P<text> (?:u8|[uUL])?R"(?P<mark>[^\s()\\]{0,16})\(.*?\)(?P=mark)"
              | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' )
    | \d[\w.']* | \w+   # whole, because the ' of 1'000 opens no text
    """,
    re.DOTALL | re.VERBOSE,
)
_MAIN_OR_BRACE = re.compile(
    rb"(?<![\w:.>])main\s*\((?:[^(){};]|\([^(){};]*\))*\)[^(){};]*(?=\{)|[{}]"
)


def parts_of(
    source: str, files: Files, preprocessed: Callable[[str], bytes]
) -> tuple[list[str], list[str]]:
    """The files to compile, and a word on each other C or C++ file."""
    main = PurePosixPath(source)
    suffixes = C_SUFFIXES if main.suffix in C_SUFFIXES else CPP_SUFFIXES
    parts, skipped = [], {}
    for name, content in files.items():
        path = PurePosixPath(name)
        if name == source or path.suffix not in C_SUFFIXES | CPP_SUFFIXES:
            continue
        if path.parent != main.parent:
            skipped[name] = f"not beside {main.name}"
        elif path.suffix not in suffixes:
            skipped[name] = "another language"
        elif _has_main(name, content, preprocessed):
            skipped[name] = "has a main of its own"
        else:
            parts.append(name)
    included = _included([source, *parts], files)
    return (
        [source, *(name for name in parts if name not in included)],
        [f"{name} ({reason})" for name, reason in skipped.items() if name not in included],
    )


def _has_main(name: str, content: bytes, preprocessed: Callable[[str], bytes]) -> bool:
    code = _without(content, "comment", "text")
    # Only the compiler knows whether a main under #ifdef TEST is there.
    if re.search(rb"\bmain\b", code) and re.search(rb"#\s*if", code):
        code = _without(preprocessed(name) or content, "comment", "text")
    depth = 0
    for found in _MAIN_OR_BRACE.findall(code):
        if found.startswith(b"main") and depth == 0:
            return True
        depth += {b"{": 1, b"}": -1}.get(found, 0)
    return False


def _included(sources: list[str], files: Files) -> set[str]:
    included: set[str] = set()
    waiting = list(sources)
    while waiting:
        name = waiting.pop()
        for target in re.findall(rb'#\s*include\s*"([^"]+)"', _without(files[name], "comment")):
            path = posixpath.join(posixpath.dirname(name), target.decode(errors="replace"))
            if (path := posixpath.normpath(path)) in files and path not in included:
                included.add(path)
                waiting.append(path)
    return included


def _without(content: bytes, *kinds: str) -> bytes:
    return _TOKEN.sub(lambda token: b" " if token.lastgroup in kinds else token[0], content)
