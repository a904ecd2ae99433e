"""Reads the bot's folder, leaves out what is useless in the contest, and recognises programs."""

import gzip
import os
import re
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from turnwire.codecs.text import BOM, Recoder

from ..errors import Failure, describe
from ..recording import last_game
from . import Files, elf
from .starters import BUILD_LOG

ZIP_COMMENT = b"Made by turnwire pack"
_SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".h", ".hpp", ".java", ".js", ".py", ".rb", ".rs", ".sh"}
DOTNET_PROJECTS = (".csproj", ".fsproj", ".vbproj")
_MAX_TOTAL_SIZE = 500 * 2**20
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe")
# A Java class has the same first bytes, followed by its version, which is 45 or more.
_MACH_O_UNIVERSAL = re.compile(rb"\xca\xfe\xba\xbe\0\0\0[\x01-\x10]")


def read_folder(folder: Path, wanted: Collection[str]) -> tuple[Files, list[str]]:
    """The files, and a note on each one left out. Those in `wanted` are always included."""
    files: Files = {}
    left_out = []
    total = 0
    pending = [folder]
    try:
        paths = [folder / name for name in wanted]
        while pending:
            for path in sorted(pending.pop().iterdir()):
                name = path.relative_to(folder).as_posix()
                if name in wanted or path.name == "__pycache__":
                    continue
                if reason := _reason_to_leave_out(path, name):
                    left_out.append(f"{name} ({reason})")
                else:
                    (pending if path.is_dir() else paths).append(path)
        for path in paths:
            total += path.stat().st_size
            if total > _MAX_TOTAL_SIZE:
                raise Failure(
                    f"{folder} holds more than {_MAX_TOTAL_SIZE >> 20} MiB; "
                    "give the bot a folder of its own"
                )
            name = path.relative_to(folder).as_posix()
            files[name] = path.read_bytes() if _is_in_node_package(name) else _for_linux(path)
    except OSError as error:
        raise Failure(f"cannot read {error.filename or folder}: {describe(error)}") from None
    return files, left_out


def files_in(folder: Path) -> Files:
    """All files in and below a folder that a compiler has filled."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _is_in_node_package(name: str) -> bool:
    """A package is packed as it was published. Hidden folders beside it belong to npm."""
    return bool(re.search(r"(^|/)node_modules/[^./][^/]*/", name))


def _reason_to_leave_out(path: Path, name: str) -> str | None:
    if path.name.startswith(".") and not _is_in_node_package(name):
        return "hidden"
    if re.search("[\ud800-\udfff]", name):
        return "its name is not UTF-8"
    if path.is_dir():
        if (path / "pyvenv.cfg").exists():
            return "a Python environment"
        if path.is_symlink():
            return "a link to a folder"
        if path.name in ("bin", "obj") and dotnet_projects_in(path.parent):
            return "written by dotnet"
        return "a cache" if (path / "CACHEDIR.TAG").exists() else None
    if not path.is_file():
        return "not a file"
    if name in ("start.sh", "start.bat"):
        return "for this computer"
    if path.name == BUILD_LOG or last_game.FILE_NAME.fullmatch(path.name):
        return "written by the start script"
    if is_earlier_pack(path):
        return "an earlier pack"
    with path.open("rb") as file:
        start = file.read(64)
    if system := foreign_system(start):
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
    """The file's content. Source files and scripts get LF line ends and no BOM."""
    content = path.read_bytes()
    if path.suffix.lower() not in _SOURCE_SUFFIXES and not content.startswith((b"#!", BOM + b"#!")):
        return content
    if Recoder().feed(content) != content:
        raise Failure(f"{path} is saved as UTF-16, which Linux cannot run; save it as UTF-8")
    # Not decoded: a source may declare its own encoding, and a script may carry binary data.
    return content if b"\0" in content else content.removeprefix(BOM).replace(b"\r\n", b"\n")


def name_inside(folder: Path, word: str) -> str | None:
    """The path in the folder, if this word of a command names one of its files."""
    spellings = (word, word.replace("\\", "/"))
    for path in (base / spelling for base in (folder, Path()) for spelling in spellings):
        whole = Path(os.path.abspath(path))
        if os.path.isfile(whole) and whole.is_relative_to(os.path.abspath(folder)):
            return whole.relative_to(os.path.abspath(folder)).as_posix()
    return None


def dotnet_projects_in(folder: Path) -> list[str]:
    return sorted(path.name for suffix in DOTNET_PROJECTS for path in folder.glob(f"*{suffix}"))


def is_earlier_pack(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == ZIP_COMMENT
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def is_executable(content: bytes) -> bool:
    return content.startswith((elf.MAGIC, b"#!"))


def foreign_system(content: bytes) -> str | None:
    """The system that a program was built for; None for Linux on x86-64 and for other files."""
    if content.startswith(b"MZ") and b"\0" in content[:64]:
        return "Windows"
    if content.startswith(_MACH_O) or _MACH_O_UNIVERSAL.match(content):
        return "macOS"
    is_foreign = content.startswith(elf.MAGIC) and not elf.is_for_x86_64(content)
    return "another processor" if is_foreign else None


def interpreter_of(content: bytes) -> str | None:
    """The program that a script's #! line names."""
    if not content.startswith(b"#!"):
        return None
    words = content[2:200].partition(b"\n")[0].decode(errors="replace").split()
    names = (PurePosixPath(word).name for word in words if not word.startswith("-"))
    return next((name for name in names if name != "env"), None)
