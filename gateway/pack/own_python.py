"""The ZIP's `python` folder: conda-forge's Python for Linux, trimmed, for images that have none.

The packages are read in memory and never installed, so the packing computer needs no links,
execute bits or case-sensitive names.
"""

import asyncio
import hashlib
import io
import posixpath
import re
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
from rich import console, progress

from ..errors import Failure, describe
from ..files import replacing
from ..log import Say
from . import Files, elf
from .image import GLIBC
from .libraries import network_failure

if TYPE_CHECKING:
    import rattler

PROGRAM = "bin/python3"
_CHANNEL = "conda-forge"
_REVISION = 1  # of what is kept; a new one makes every cache outdated
_SYSTEM = {"__glibc": GLIBC, "__linux": "3.10", "__unix": "0"}
_LICENCES = "info/licenses/"
_STANDARD_LIBRARY = re.compile(r"lib/python3\.\d+/(.+)")
_SHARED_LIBRARY = re.compile(r"lib/[^/]+\.so[.\d]*")
# What needs a screen or a terminal, installs or builds packages, or tests Python itself.
_UNUSED = re.compile(
    r"""
      (.*/)? (__pycache__ | tests?) /.*
    | (config-[^/]* | curses | ensurepip | idlelib | lib2to3 | pydoc_data | site-packages) /.*
    | (tkinter | turtledemo | venv) /.* | turtle\.py | .*\.(exe | orig)
    | lib-dynload/ (_crypt | _ctypes_test | _curses | _test | _tkinter | _?xx | nis | readline) .*
    """,
    re.VERBOSE,
)


@dataclass
class _Package:
    """The part of a conda package that may be needed."""

    name: str
    description: str
    files: Files = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    licences: Files = field(default_factory=dict)


class _Download(io.BytesIO):
    def __init__(self, advance: Callable[[int], None]) -> None:
        super().__init__()
        self._advance = advance

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._advance(len(data))
        return super().write(data)


def fetch(version: str, say: Say) -> Files:
    """The folder's files, from the cache if they are there."""
    cache = platformdirs.user_cache_path("turnwire", appauthor=False)
    cache /= f"python-{version}-linux-r{_REVISION}.zip"
    try:
        with zipfile.ZipFile(cache) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        say(f"downloading Python {version} for Linux from {_CHANNEL}, to keep in {cache.parent}")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files = _assemble(asyncio.run(_packages(version, Path(scratch))), version)
    try:
        cache.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cache) as file, zipfile.ZipFile(file, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    except OSError as error:
        say(f"warning: cannot keep the download in {cache.parent}: {describe(error)}")
    return files


async def _packages(version: str, scratch: Path) -> list[_Package]:
    """Python's package and those that it depends on. rattler needs asyncio."""
    try:
        import rattler
        from rattler.exceptions import SolverError
    except ImportError:
        raise Failure(
            "a ZIP with its own Python needs py-rattler; "
            "install it with: python -m pip install py-rattler==0.30.*"
        ) from None
    client = rattler.Client([rattler.networking.RetryMiddleware()])
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(number), rattler.BuildString("0")
        )
        for name, number in _SYSTEM.items()
    ]
    try:
        records = await rattler.solve(
            [_CHANNEL],
            [f"python {version}.*"],
            gateway=rattler.Gateway(scratch, client=client, show_progress=sys.stderr.isatty()),
            platforms=["linux-64", "noarch"],
            virtual_packages=system,
        )
        await _download(client, records, scratch)
        return [await _read(record, scratch / record.file_name) for record in records]
    except Failure:
        raise
    except SolverError:
        raise Failure(
            f"{_CHANNEL} has no Python {version} for Linux with glibc {GLIBC}; "
            "choose another with --python"
        ) from None
    except Exception as error:  # rattler's errors have no other base class in common
        problem = f"cannot download Python {version} from {_CHANNEL}"
        raise network_failure(problem, str(error)) from None


async def _download(
    client: "rattler.Client", records: "list[rattler.RepoDataRecord]", folder: Path
) -> None:
    from rattler.package_streaming import download_to_writer

    bar = progress.Progress(
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    with bar:
        task = bar.add_task("", total=sum(record.size or 0 for record in records))
        for record in records:
            download = _Download(lambda size: bar.advance(task, size))
            await download_to_writer(client, record.url, download)
            if hashlib.sha256(download.getvalue()).digest() != record.sha256:
                raise Failure(f"the download of {record.file_name} is damaged; pack again")
            (folder / record.file_name).write_bytes(download.getvalue())


async def _read(record: "rattler.RepoDataRecord", path: Path) -> _Package:
    from rattler.package_streaming import PackageArchive

    name = record.name.normalized
    package = _Package(name, f"{name} {record.version} ({record.build}): {record.license}")
    archive = await PackageArchive.from_path(path)
    async for entry in archive.stream("info"):
        if entry.is_file and entry.name.startswith(_LICENCES):
            package.licences[entry.name.removeprefix(_LICENCES)] = await entry.read()
    async for entry in archive.stream("pkg"):
        if not _may_be_needed(entry.name):
            continue
        if entry.is_file:
            package.files[entry.name] = elf.stripped(await entry.read())
        elif entry.link_target:
            base = posixpath.dirname(entry.name) if entry.is_symlink else ""
            package.links[entry.name] = posixpath.normpath(posixpath.join(base, entry.link_target))
    # An installer puts the prefix into some files. Python finds its own from where it lies, but
    # its settings also name folders such as that of the time zones, which an image has in /usr.
    for listed in (await archive.paths_json()).paths:
        file, prefix = Path(listed.relative_path).as_posix(), listed.prefix_placeholder
        if prefix and file.endswith(".py") and file in package.files:
            package.files[file] = package.files[file].replace(prefix.placeholder.encode(), b"/usr")
    return package


def _may_be_needed(name: str) -> bool:
    if module := _STANDARD_LIBRARY.fullmatch(name):
        return not _UNUSED.fullmatch(module[1])
    return name.startswith("bin/python3") or bool(_SHARED_LIBRARY.fullmatch(name))


def _assemble(packages: list[_Package], version: str) -> Files:
    """Python, the libraries that it loads under the names that it asks for, and their licences."""
    owners = {name: package for package in packages for name in package.files}
    links = {name: target for package in packages for name, target in package.links.items()}
    files: Files = {}
    used = {}
    pending = [PROGRAM, *(name for name in owners if name.startswith(f"lib/python{version}/"))]
    while pending:
        name = target = pending.pop()
        while target in links:
            target = links[target]
        if name not in files and (owner := owners.get(target)):  # otherwise it is part of glibc
            files[name] = owner.files[target]
            used[owner.name] = owner
            pending += [f"lib/{library}" for library in elf.needed_libraries(files[name])]
    for package in used.values():
        files |= {f"licenses/{package.name}/{n}": text for n, text in package.licences.items()}
    heading = f"Parts of these packages from {_CHANNEL}, without their debugging data:\n"
    listing = [heading, *sorted(package.description for package in used.values()), ""]
    files["licenses/README.txt"] = "\n".join(listing).encode()
    return files
