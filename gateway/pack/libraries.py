"""The ZIP's `lib` folder: turnwire as it is installed here, and Linux wheels that uv fetches."""

import ast
import functools
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import metadata, resources
from importlib.resources.abc import Traversable
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from turnwire.codecs.text import to_text

from ..errors import Failure
from ..log import Say
from . import Files

_PACKAGES = ("adapters", "codecs", "engines", "examples", "gateway")
_NOT_NEEDED_TO_PLAY = {
    "packaging",
    "platformdirs",
    "py-rattler",
    "rich",
    "uv",
    "xmltodict",
    "websockets",
}
# The contest's guide for Python names this one. A newer wheel might fail only when it is imported.
_PLATFORM = "x86_64-manylinux2014"
# uv does not read pip's configuration. These environment variables of uv mean the same.
_PIP_SETTINGS = {
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "constraint": "UV_CONSTRAINT",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "index-url": "UV_INDEX_URL",
    "proxy": "HTTP_PROXY HTTPS_PROXY",
    "trusted-host": "UV_INSECURE_HOST",
}


def own_files() -> Files:
    """turnwire's files, read through importlib because an editable install lists none."""
    installed = metadata.distribution("turnwire")
    info = f"turnwire-{installed.version}.dist-info"
    heading = f"Metadata-Version: 2.1\nName: turnwire\nVersion: {installed.version}\n"
    files = {
        f"{info}/METADATA": heading.encode(),
        f"{info}/entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }
    for package in _PACKAGES:
        files.update(_walk(resources.files(f"turnwire.{package}"), f"turnwire/{package}/"))
    return files


def _walk(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    for child in folder.iterdir():
        if child.is_file():
            yield prefix + child.name, child.read_bytes()
        elif child.is_dir() and child.name != "__pycache__":
            yield from _walk(child, f"{prefix}{child.name}/")


def requirements_of(listing: bytes) -> list[str]:
    """The requirements in the bot's requirements.txt, and those that turnwire needs to play."""
    found, extras = [], {""}
    for number, line in enumerate(to_text(listing).splitlines(), 1):
        if not (text := re.sub(r"(^|\s)#.*", "", line).strip()):
            continue
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            raise Failure(
                f"requirements.txt, line {number}: '{text}' is not a package name; "
                "write one package per line, such as numpy or numpy==2.2.6"
            ) from None
        if canonicalize_name(requirement.name) == "turnwire":
            extras |= requirement.extras
        else:
            found.append(text)
    for own in map(Requirement, metadata.requires("turnwire") or []):
        applies = not own.marker or any(own.marker.evaluate({"extra": e}) for e in extras)
        if applies and own.name not in _NOT_NEEDED_TO_PLAY:
            found.append(f"{own.name}{own.specifier}")
    return found


def fetch(requirements: list[str], python: str, say: Say) -> Files:
    """The unpacked wheels of these requirements and of all that they depend on."""
    say(f"fetching packages for Python {python}")
    installed = _versions(sys.path)
    with tempfile.TemporaryDirectory() as scratch:
        pins, skip, target = (Path(scratch, name) for name in ("pins.txt", "skip.txt", "lib"))
        # uv keeps the versions that it finds in its output file, wherever they fit.
        pins.write_text("".join(f"{name}=={version}\n" for name, version in installed.items()))
        skip.write_text("turnwire")  # a plugin depends on it, but it must not come from an index
        uv = functools.partial(_run_uv, python, scratch, _pip_settings())
        done = uv("compile", "-", "-o", pins, "--excludes", skip, stdin="\n".join(requirements))
        if done.returncode == 0:
            done = uv("install", "--no-deps", "-r", pins, "--target", target)
        if done.returncode and "error sending request" in done.stderr:
            raise network_failure("cannot reach the package index", done.stderr)
        if done.returncode:
            advice = "Packing needs a package index, and packages with wheels for that system"
            if unfit := re.search(r"([\w.-]+)\S* has no (usable )?wheels", done.stderr):
                newest = uv("compile", "-", "--no-deps", "--no-annotate", stdin=unfit[1]).stdout
                advice = f"Try {newest.split()[-1]} in requirements.txt" if newest else advice
            reason = " ".join(done.stderr.partition("hint:")[0].removeprefix("error:").split())
            raise Failure(
                f"cannot fetch wheels for Python {python} on {_PLATFORM}: "
                f"{reason.rstrip('.')}. {advice}"
            )
        for name, version in sorted(_versions([str(target)]).items()):
            if installed.get(name, version) != version:
                say(f"packing {name} {version}, although you have {installed[name]}")
        unwanted = ("bin/", ".lock")  # launchers for this computer's Python, and uv's lock
        return {name: data for name, data in _walk(target) if not name.startswith(unwanted)}


def network_failure(problem: str, complaint: str) -> Failure:
    """uv and rattler list each layer's error; only the last and the address tell a user much."""
    causes = re.split("cause:|Caused by:", complaint.partition("hint:")[0])
    cause = " ".join(causes[-1].split())
    if (url := re.search(r"for url \((\S+)\)", complaint)) and url[1] not in cause:
        cause += f" ({url[1]})"
    advice = "Check the internet connection; behind a proxy, set HTTPS_PROXY"
    return Failure(f"{problem}: {cause}. {advice}")


def _versions(path: list[str]) -> dict[str, str]:
    """The version of each package on `path`, except for damaged ones and local builds."""
    found = (f"{d.name}=={d.version}" for d in metadata.distributions(path=path[::-1]))
    pins = (re.fullmatch(r"(?a)([^\W_][\w.-]*)==(\d+(\.\d+)*(\.?[a-z]+\d+)*)", p) for p in found)
    return {canonicalize_name(pin[1]): pin[2] for pin in pins if pin}


def _pip_settings() -> dict[str, str]:
    """What pip's files and variables say about downloads. Empty if pip is not installed."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", "pip", "config", "list"]
    listing = subprocess.run(command, capture_output=True, encoding="utf-8").stdout
    settings = {"cert": os.environ.get("REQUESTS_CA_BUNDLE", "")}
    for section in ("global", "install", "download", ":env:"):
        for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.*)", listing):
            settings[name] = os.path.expanduser(ast.literal_eval(value).replace("\n", " ").strip())
    return {name: value for name, value in settings.items() if value}


def _run_uv(
    python: str, cache: str, pip: dict[str, str], *arguments: str | Path, stdin: str = ""
) -> "subprocess.CompletedProcess[str]":
    """Run `uv pip` for the contest's machine, with the index, proxy and certificates of pip."""
    uv = [sys.executable, "-P", "-m", "uv"] if importlib.util.find_spec("uv") else ["uv"]
    command = [*uv, "pip", *arguments, "--python", sys.executable, "--cache-dir", cache]
    command += ["--python-platform", _PLATFORM, "--python-version", python, "--only-binary=:all:"]
    command += ["--index-strategy=unsafe-best-match", "--system-certs"]  # as pip behaves
    command += ["--no-config", "--color=never"]
    for link in pip.get("find-links", "").split():
        if "://" in link or os.path.exists(link):  # pip skips a missing folder, and uv fails
            command.append(f"--find-links={link}")
    if pip.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        command.append("--no-index")
    env = {key: pip[name] for name in pip for key in _PIP_SETTINGS.get(name, "").split()}
    timeout = pip.get("timeout") or pip.get("default-timeout", "30")
    env = os.environ | env | {"UV_HTTP_TIMEOUT": timeout.partition(".")[0], "UV_NO_WRAP": "1"}
    try:
        return subprocess.run(command, input=stdin, env=env, capture_output=True, encoding="utf-8")
    except OSError:
        raise Failure("packing needs uv; install it with: python -m pip install uv") from None
