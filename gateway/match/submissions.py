"""Reading the folder of `--bots`: contest ZIPs and bot folders, each of which is one entrant."""

import hashlib
import lzma
import os
import re
import shlex
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from ..errors import Failure, describe
from .entrants import Entrant, Problem
from .folder import is_match_folder

UNPACKED = ".unpacked"
LARGEST_MIB = 500
MOST_FILES = 50_000
_OTHER_ARCHIVES = (".7z", ".gz", ".jar", ".rar", ".tar", ".tgz", ".xz")
_IGNORED = (".", "__MACOSX", "__pycache__")
_SEARCH_DEPTH = 3
_MAIN_FILES = (*(["start.bat"] if sys.platform == "win32" else []), "start.sh", "*.jar", "logic.py")
_join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
_LauncherFor = Callable[[bytes], list[str]]


class _Unusable(Exception):
    """The arguments are those of a `Problem`."""


def read_submissions(
    folder: str, protocol: str, launcher_for: _LauncherFor = lambda _: []
) -> list[Entrant]:
    """All are clients of that protocol. One that cannot be unpacked or run has a `problem`.

    `launcher_for` gets a start script, and returns words to put before its command.
    """
    try:
        paths = sorted(filter(_is_entry, Path(os.path.abspath(folder)).iterdir()))
    except OSError as error:
        raise Failure(f"cannot read {folder}: {describe(error)}") from None
    if not paths:
        raise Failure(f"{folder} holds no ZIP and no folder")
    stems = [path.name if path.is_dir() else path.stem for path in paths]
    counts = Counter(stems)
    return [
        _entrant(path, stem if counts[stem] == 1 else path.name, protocol, launcher_for)
        for path, stem in zip(paths, stems, strict=True)
    ]


def _is_entry(path: Path) -> bool:
    if path.name.startswith(_IGNORED):
        return False
    if path.is_dir():
        return not is_match_folder(path)
    return path.suffix.lower() in (".zip", *_OTHER_ARCHIVES)


def _entrant(path: Path, name: str, protocol: str, launcher_for: _LauncherFor) -> Entrant:
    readable = os.fsencode(name).decode(errors="replace")
    try:
        if path.is_dir() and readable != name:
            raise _Unusable("its name is not valid UTF-8")
        words, place = _command_in(path if path.is_dir() else _unpack(path), launcher_for)
        return Entrant(readable, f"{protocol}:{_join(words)}", str(place))
    except _Unusable as error:
        return Entrant(readable, "", problem=Problem(*error.args))
    except OSError as error:
        return Entrant(readable, "", problem=Problem("it cannot be read", (describe(error),)))


def _unpack(path: Path) -> Path:
    """The folder is named after the ZIP's contents, so a changed ZIP is another bot."""
    if path.suffix.lower() != ".zip":
        raise _Unusable(f"it is a {path.suffix} file, not a ZIP")
    with open(path, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:12]
    name = re.sub(r"[^\w-]", "_", path.stem)[:40]
    target = path.parent / UNPACKED / f"{name}-{digest}"
    if target.is_dir():
        return target
    try:
        target.parent.mkdir(exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=target.parent)
    except OSError as error:
        raise Failure(f"cannot unpack into {target.parent}: {describe(error)}") from None
    with scratch:
        (draft := Path(scratch.name, "draft")).mkdir()
        try:
            with zipfile.ZipFile(path) as archive:
                _extract(archive, draft)
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError) as error:
            raise _Unusable("the ZIP is damaged", (str(error),)) from None
        except NotImplementedError:
            raise _Unusable("the ZIP uses an unknown compression method") from None
        except OSError as error:
            raise _Unusable("the ZIP cannot be unpacked", (describe(error),)) from None
        draft.rename(target)
    return target


def _extract(archive: zipfile.ZipFile, target: Path) -> None:
    """`zipfile` makes no links, and writes no more of a file than its stated size."""
    members = archive.infolist()
    if len(members) > MOST_FILES:
        raise _Unusable(f"the ZIP holds more than {MOST_FILES} files")
    if sum(member.file_size for member in members) > LARGEST_MIB * 2**20:
        raise _Unusable(f"the ZIP unpacks to more than {LARGEST_MIB} MiB")
    for member in members:
        name = PureWindowsPath(member.filename)
        if name.anchor or ".." in name.parts:
            raise _Unusable("the ZIP holds a file outside its own folder", (member.filename,))
        if member.flag_bits & 1:
            raise _Unusable("the ZIP needs a password")
    for member in members:
        member.filename = member.filename.replace("\\", "/")  # as Windows PowerShell writes them
        if member.filename:
            os.chmod(archive.extract(member, target), 0o755)  # many ZIPs lack the execute bits


def _command_in(root: Path, launcher_for: _LauncherFor) -> tuple[list[str], Path]:
    """The words that start the bot, and the folder in which they run."""
    main = _main_file(root)
    if main.suffix == ".jar":
        return ["java", "-jar", f"./{main.name}"], main.parent
    if main.suffix == ".py":
        return ["python" if sys.platform == "win32" else "python3", main.name], main.parent
    if main.suffix == ".bat":
        return [main.name], main.parent
    script = main.read_bytes()
    shell = [*launcher_for(script), "bash" if b"bash" in script.partition(b"\n")[0] else "sh"]
    # The script of the contest's Python client names its files from the folder above.
    if os.fsencode(f"./{main.parent.name}/") in script:
        return [*shell, f"./{main.parent.name}/{main.name}"], main.parent.parent
    return [*shell, main.name], main.parent


def _main_file(root: Path) -> Path:
    """The one that lies highest, and among those, the first kind in `_MAIN_FILES`."""
    for depth in range(_SEARCH_DEPTH):
        for pattern in _MAIN_FILES:
            found = [path.relative_to(root) for path in root.glob("*/" * depth + pattern)]
            found = [path for path in found if not any(p.startswith(_IGNORED) for p in path.parts)]
            if len(found) > 1:
                names = ", ".join(sorted(map(ascii, map(str, found))))
                raise _Unusable(f"it holds more than one {pattern}", (names,))
            if found:
                return root / found[0]
    raise _Unusable("it holds no start.sh, JAR or logic.py")
