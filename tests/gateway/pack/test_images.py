"""What the ZIP's start script says in a wrong image. The images' programs are stand-ins."""

import shutil
import zipfile
from io import BytesIO

import pytest

from tests.support.programs import posix_only, run
from turnwire.gateway.pack.archive import make_zip
from turnwire.gateway.pack.image import Image, Runtime

pytestmark = posix_only
JAVA, DOTNET = Runtime("java", 11), Runtime("dotnet", 9)


def java(version):
    lines = f'Picked up _JAVA_OPTIONS: -Xmx1g\nopenjdk version "{version}" 2020-01-01\nbuild 5'
    return {"java": f"echo '{lines}' >&2"}


def dotnet(*versions):
    kinds = ("AspNetCore", "NETCore")
    lines = (f"echo 'Microsoft.{kind}.App {v} [/usr/lib]'" for kind in kinds for v in versions)
    return {"dotnet": "\n".join(lines)}


def start(folder, image, programs):
    content = make_zip({"a": b""}, {}, {"bin/python3": b"#!/bin/sh\n"}, image, ["echo", "started"])
    zipfile.ZipFile(BytesIO(content)).extractall(folder)
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    for name in ("chmod", "echo"):
        (folder / name).symlink_to(shutil.which(name))
    done = run([shutil.which("sh"), "start.sh"], cwd=folder, env={"PATH": str(folder)})
    assert done.returncode == (0 if done.stdout == "started\n" else 1)
    return done.stderr


@pytest.mark.parametrize(
    ("runtime", "programs", "problem"),
    [
        (Runtime("node"), java("17"), "This image has no node"),
        (JAVA, {}, "This image has no java"),
        (JAVA, java("1.8.0_292"), "This image's java is version 8"),
        (JAVA, java("11.0.2"), None),
        (JAVA, java("21"), None),
        (JAVA, {"java": "echo another maker"}, None),
        (DOTNET, dotnet("6.0.1", "8.0.11"), "This image's dotnet is version 8"),
        (DOTNET, dotnet("8.0.11", "10.0.0"), None),
    ],
)
def test_the_bot_s_runtime(tmp_path, runtime, programs, problem):
    said = start(tmp_path, Image("3.12", True, runtime, ()), programs)
    assert said == (f"{problem}. Choose the image: {runtime} (not Alpine)\n" if problem else "")


@pytest.mark.parametrize(
    ("programs", "found"),
    [({}, "no Python"), ({"python3": '[ "$1" = -V ] && echo Python 3.9.2'}, "Python 3.9.2")],
)
def test_the_image_s_python(tmp_path, programs, found):
    (line,) = start(tmp_path, Image("3.12", False, None, ()), programs).splitlines()
    assert f"needs Python 3.12, but the image has: {found}. Choose the image: Python 3.12" in line
