"""Reading the user's folder, without what has no use in the contest."""

import gzip
import os
import re
import zlib
from collections.abc import Collection
from pathlib import Path

from turnwire.codecs.decoding import BOM, UTF_16_MARKS

from ..errors import Failure, describe
from ..recording import last_game
from . import Files, programs
from .archive import is_ours
from .starters import BUILD_LOG

_SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".h", ".hpp", ".java", ".js", ".py", ".rb", ".rs", ".sh"}
_LARGEST_TOTAL = 500 * 2**20


def read_folder(folder: Path, wanted: Collection[str]) -> tuple[Files, list[str]]:
    """The files, and a word on each that was left out. Those in `wanted` always come along."""
    files: Files = {}
    left_out = []
    total = 0
    waiting = [folder]
    try:
        paths = [folder / name for name in wanted]
        while waiting:
            for path in sorted(waiting.pop().iterdir()):
                name = path.relative_to(folder).as_posix()
                if name in wanted or path.name == "__pycache__":
                    continue
                if reason := _reason_to_leave_out(path, name):
                    left_out.append(f"{name} ({reason})")
                else:
                    (waiting if path.is_dir() else paths).append(path)
        for path in paths:
            total += path.stat().st_size
            if total > _LARGEST_TOTAL:
                raise Failure(
                    f"{folder} holds more than {_LARGEST_TOTAL >> 20} MiB; "
                    "give the bot a folder of its own"
                )
            files[path.relative_to(folder).as_posix()] = _for_linux(path)
    except OSError as error:
        raise Failure(f"cannot read {error.filename or folder}: {describe(error)}") from None
    return files, left_out


def _reason_to_leave_out(path: Path, name: str) -> str | None:
    if path.name.startswith("."):
        return "hidden"
    if re.search("[\ud800-\udfff]", name):
        return "its name is not UTF-8"
    if path.is_dir():
        if (path / "pyvenv.cfg").exists():
            return "a Python environment"
        if path.is_symlink():
            return "a link to a folder"
        return "a cache" if (path / "CACHEDIR.TAG").exists() else None
    if not path.is_file():
        return "not a file"
    if name in ("start.sh", "start.bat"):
        return "for this computer"
    if path.name == BUILD_LOG or last_game.FILE_NAME.fullmatch(path.name):
        return "written by the start script"
    if is_ours(path):
        return "an earlier pack"
    with path.open("rb") as file:
        start = file.read(64)
    if system := programs.foreign_system(start):
        return f"built for {system}"
    return "a recording" if _is_recording(path, start) else None


def _is_recording(path: Path, start: bytes) -> bool:
    if path.suffix == ".gz":
        try:
            with gzip.open(path) as file:
                start = file.read(64)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            return False
    return start.startswith(b'{"recording":')


def _for_linux(path: Path) -> bytes:
    """Source and scripts lose what a Windows editor adds. Data stays as it is."""
    content = path.read_bytes()
    text = content.removeprefix(BOM)
    if path.suffix.lower() not in _SOURCE_SUFFIXES and not text.startswith(b"#!"):
        return content
    if content.startswith(UTF_16_MARKS):
        raise Failure(f"{path} is saved as UTF-16, which Linux cannot run; save it as UTF-8")
    return content if b"\0" in content else text.replace(b"\r\n", b"\n")


def name_inside(folder: Path, word: str) -> str | None:
    """The path in the folder, if this word of a command names one of its files."""
    spellings = (word, word.replace("\\", "/"))
    for path in (base / spelling for base in (folder, Path()) for spelling in spellings):
        whole = Path(os.path.abspath(path))
        if os.path.isfile(whole) and whole.is_relative_to(os.path.abspath(folder)):
            return whole.relative_to(os.path.abspath(folder)).as_posix()
    return None
