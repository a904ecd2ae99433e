"""turnwire as it is installed here, and other packages as they are published for Linux.

pip's --platform picks the wheels, but pip still judges markers such as `os_name == "nt"` by the
system it runs on. So dependencies are followed here, and pip fetches without them.
"""

import email
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from importlib import metadata, resources
from importlib.resources.abc import Traversable
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from turnwire.codecs.decoding import text_of_file

from ..errors import Failure
from ..log import Say
from . import Files

_PACKAGES = ("adapters", "codecs", "engines", "examples", "gateway")
# The contest's guide for Python names this one. A newer wheel might fail only when it is imported.
_PLATFORM = "manylinux2014_x86_64"
# The same or older systems by their glibc's version, which pip does not derive from that name.
_PLATFORMS = (_PLATFORM, *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 4, -1)))


def own_files() -> Files:
    """Read through importlib, because an editable install lists no files."""
    installed = metadata.distribution("turnwire")
    info = f"turnwire-{installed.version}.dist-info"
    heading = f"Metadata-Version: 2.1\nName: turnwire\nVersion: {installed.version}\n"
    files = {
        f"{info}/METADATA": heading.encode(),
        f"{info}/entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }
    for package in _PACKAGES:
        files.update(_walk(resources.files(f"turnwire.{package}"), f"turnwire/{package}"))
    return files


def _walk(folder: Traversable, name: str) -> Iterator[tuple[str, bytes]]:
    for child in folder.iterdir():
        if child.is_file():
            yield f"{name}/{child.name}", child.read_bytes()
        elif child.is_dir() and child.name != "__pycache__":
            yield from _walk(child, f"{name}/{child.name}")


def requirements_of(listing: bytes, python: str) -> list[Requirement]:
    """turnwire's own, and those in the bot's requirements.txt."""
    found, extras = [], {""}
    for number, line in enumerate(text_of_file(listing).splitlines(), 1):
        if not (text := re.sub(r"(^|\s)#.*", "", line).strip()):
            continue
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            raise Failure(
                f"requirements.txt, line {number}: '{text}' names no package; "
                "write one a line, such as numpy or numpy==2.2.6"
            ) from None
        if canonicalize_name(requirement.name) == "turnwire":
            extras |= requirement.extras
        else:
            found.append(requirement)
    own = map(Requirement, metadata.requires("turnwire") or [])
    return applying(found, python, {""}) + applying(own, python, extras)


def applying(wishes: Iterable[Requirement], python: str, extras: set[str]) -> list[Requirement]:
    """Those that hold on the contest's machine."""
    machine = {
        "implementation_name": "cpython",
        "implementation_version": f"{python}.0",
        "os_name": "posix",
        "platform_machine": "x86_64",
        "platform_python_implementation": "CPython",
        "platform_release": "",
        "platform_system": "Linux",
        "platform_version": "",
        "python_full_version": f"{python}.0",
        "python_version": python,
        "sys_platform": "linux",
    }
    return [
        wish
        for wish in wishes
        if not wish.marker or any(wish.marker.evaluate(machine | {"extra": e}) for e in extras)
    ]


def fetch(wishes: list[Requirement], python: str, say: Say) -> Files:
    """The packages with all that they need, unpacked."""
    files: Files = {}
    fetched: dict[str, tuple[Version, list[Requirement]]] = {}
    followed: set[Requirement] = set()
    while wishes := [w for w in wishes if w not in followed and _name(w) != "turnwire"]:
        followed.update(wishes)
        if missing := [wish for wish in wishes if _name(wish) not in fetched]:
            say(f"fetching {', '.join(sorted(set(map(_name, missing))))} for Python {python}")
            with tempfile.TemporaryDirectory() as scratch:
                for wheel in _download(missing, python, Path(scratch), say):
                    name, version, _, _ = parse_wheel_filename(wheel.name)
                    fetched[name] = version, _unpack(wheel, files)
        further = []
        for wish in wishes:
            version, needs = fetched[_name(wish)]
            if not wish.specifier.contains(version, prereleases=True):
                raise Failure(
                    f"one package needs {wish}, but {version} was chosen; "
                    f"add a version of {wish.name} that suits all to requirements.txt"
                )
            further += applying(needs, python, {"", *wish.extras})
        wishes = further
    return files


def _name(wish: Requirement) -> str:
    return canonicalize_name(wish.name)


def _download(wishes: list[Requirement], python: str, target: Path, say: Say) -> list[Path]:
    """The versions that the bot was tried with here, if they exist for the contest."""
    command = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--no-input", "--no-deps"]
    command += ["--disable-pip-version-check", "--only-binary=:all:", "--dest", str(target)]
    command += [f"--platform={platform}" for platform in _PLATFORMS]
    command += ["--implementation", "cp", "--python-version", python]
    loose = [f"{w.name} @ {w.url}" if w.url else f"{w.name}{w.specifier}" for w in wishes]
    pins = dict(filter(None, map(_installed_version, wishes)))
    for words in ([*(f"{name}=={version}" for name, version in pins.items()), *loose], loose):
        done = subprocess.run(
            [*command, *words], capture_output=True, text=True, errors="replace", check=False
        )
        if done.returncode == 0 or not pins:
            break
    if done.returncode:
        raise Failure(_why_not_fetched(done.stderr, python))
    wheels = sorted(target.glob("*.whl"))
    for name, version, _, _ in (parse_wheel_filename(wheel.name) for wheel in wheels):
        if pins.get(name, version) != version:
            say(f"packing {name} {version}, although you have {pins[name]}")
    return wheels


def _why_not_fetched(complaint: str, python: str) -> str:
    reason = (complaint.strip().splitlines() or ["no reason given"])[-1]
    advice = "Packing needs pip, the internet, and packages that are published for that system"
    if offer := re.search(r"requirement ([\w.-]+).*\(from versions: (?:.*, )?(\d.*)\)", complaint):
        advice = (
            "The contest's image is not known to run wheels for a newer Linux, but another "
            f"version has such wheels: try {offer[1]}=={offer[2]} in requirements.txt"
        )
    elif "No matching distribution" in reason:
        advice += "; an older version, or one for another --python, may have such wheels"
    return f"pip cannot fetch wheels for Python {python} on {_PLATFORM}: {reason}. {advice}"


def _installed_version(wish: Requirement) -> tuple[str, Version] | None:
    try:
        version = Version(metadata.version(wish.name))
    except (metadata.PackageNotFoundError, ValueError):
        return None
    return (_name(wish), version) if version in wish.specifier and not wish.url else None


def _unpack(wheel: Path, files: Files) -> list[Requirement]:
    """Add the wheel's importable files, and return what it requires."""
    needs: list[str] = []
    with zipfile.ZipFile(wheel) as archive:
        for entry in archive.infolist():
            name = re.sub(r"^[^/]+\.data/(purelib|platlib)/", "", entry.filename)
            if not entry.is_dir() and not re.match(r"[^/]+\.data/", name):
                files[name] = archive.read(entry)
                if re.fullmatch(r"[^/]+\.dist-info/METADATA", name):
                    needs = email.message_from_bytes(files[name]).get_all("Requires-Dist", [])
    return [Requirement(need) for need in needs]
