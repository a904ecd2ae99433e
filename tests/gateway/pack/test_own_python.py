"""Fetching and trimming a Python, from a channel of tiny packages on loopback."""

import functools
import hashlib
import http.server
import io
import json
import sys
import tarfile
import threading

import pytest

from tests.gateway.pack.support import succeed
from tests.support.programs import needs
from turnwire.gateway.errors import Failure
from turnwire.gateway.pack import elf, own_python

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="needs Linux"), needs("cc")]
PREFIX = "/build/placeholder"
SETTINGS = "lib/python3.12/_sysconfigdata.py"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A program that loads libpart.so.1 from ../lib, and that library."""
    folder = tmp_path_factory.mktemp("built")
    (folder / "part.c").write_text("int part(void) { return 0; }")
    (folder / "main.c").write_text("int part(void); int main(void) { return part(); }")
    succeed("cc", "-g", "-shared", "-Wl,-soname,libpart.so.1", "-o", "part", "part.c", cwd=folder)
    succeed("cc", "-g", "-Wl,-rpath,$ORIGIN/../lib", "-o", "main", "main.c", "./part", cwd=folder)
    return (folder / "main").read_bytes(), (folder / "part").read_bytes()


def write_package(folder, name, files, depends=()):
    """A text in `files` is a link's target. Returns the package's entry in the index."""
    prefix = {"path_type": "hardlink", "prefix_placeholder": PREFIX, "file_mode": "text"}
    paths = {"paths_version": 1, "paths": [{"_path": SETTINGS, **prefix}]}
    info = {"info/paths.json": json.dumps(paths).encode(), "info/licenses/COPYING": name.encode()}
    path = folder / f"{name}-3.12.1-0.tar.bz2"
    with tarfile.open(path, "w:bz2") as package:
        for file, content in (info | files).items():
            member = tarfile.TarInfo(file)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            package.addfile(member, io.BytesIO(content))
    record = {"name": name, "version": "3.12.1", "build": "0", "build_number": 0, "license": "MIT"}
    record |= {"sha256": hashlib.sha256(path.read_bytes()).hexdigest(), "size": path.stat().st_size}
    return {path.name: record | {"depends": list(depends), "subdir": "linux-64"}}


@pytest.fixture
def channel(built, tmp_path, monkeypatch):
    """The folder that holds the packages."""
    program, library = built
    python = {"bin/python3": "python3.12", "bin/python3.12": program, "include/Python.h": b""}
    python |= {f"lib/python3.12/{name}": b"" for name in ("os.py", "test/a.py", "tkinter/a.py")}
    python[SETTINGS] = f"'{PREFIX}/share'".encode()
    part = {"lib/libpart.so": "libpart.so.1", "lib/libpart.so.1": "libpart.so.1.2"}
    (folder := tmp_path / "channel/linux-64").mkdir(parents=True)
    index = write_package(folder, "python", python, ["part", "unused", "__glibc >=2.17"])
    index |= write_package(folder, "part", part | {"lib/libpart.so.1.2": library})
    index |= write_package(folder, "unused", {"lib/libunused.so.1": library})
    (folder / "repodata.json").write_text(json.dumps({"packages": index}))
    (tmp_path / "channel/noarch").mkdir()
    (tmp_path / "channel/noarch/repodata.json").write_text('{"packages": {}}')
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(
            own_python, "_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel"
        )
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield folder
        server.shutdown()


def test_what_is_kept_runs_without_links_and_has_its_licences(channel, built, tmp_path):
    files = own_python.fetch("3.12", print)
    licences = {"licenses/README.txt", "licenses/python/COPYING", "licenses/part/COPYING"}
    programs = {"bin/python3", "lib/libpart.so.1"}
    assert set(files) == {*programs, "lib/python3.12/os.py", SETTINGS, *licences}
    assert files[SETTINGS] == b"'/usr/share'"
    assert b"part 3.12.1 (0): MIT" in files["licenses/README.txt"]
    assert b".debug_info" in built[0]
    assert b".debug_info" not in files["bin/python3"]
    assert elf.needed_libraries(files["bin/python3"])[0] == "libpart.so.1"
    for name in programs:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(files[name])
        (tmp_path / name).chmod(0o755)
    succeed(tmp_path / "bin/python3")


def test_it_is_downloaded_once_unless_the_cache_is_damaged(channel, tmp_path):
    files = own_python.fetch("3.12", print)
    (cached,) = (tmp_path / "cache/turnwire").iterdir()
    cached.write_bytes(cached.read_bytes()[:-30])
    assert own_python.fetch("3.12", print) == files
    channel.rename(tmp_path / "gone")
    assert own_python.fetch("3.12", pytest.fail) == files


def test_a_cache_that_cannot_be_written_costs_only_a_warning(channel, tmp_path):
    (tmp_path / "cache").touch()
    said = []
    assert "bin/python3" in own_python.fetch("3.12", said.append)
    assert said[-1].startswith("warning: cannot keep the download")


def test_a_failed_download_is_named_and_not_kept(channel, tmp_path):
    with pytest.raises(Failure, match=r"has no Python 3\.99"):
        own_python.fetch("3.99", print)
    (package := channel / "part-3.12.1-0.tar.bz2").write_bytes(b"Please log in")
    with pytest.raises(Failure, match=r"download of part-.* is damaged"):
        own_python.fetch("3.12", print)
    package.unlink()
    with pytest.raises(Failure, match=r"cannot download Python 3\.12 .*404"):
        own_python.fetch("3.12", print)
    assert not (tmp_path / "cache/turnwire").exists()


def test_without_rattler_the_install_command_is_named(channel, monkeypatch):
    monkeypatch.setitem(sys.modules, "rattler", None)
    with pytest.raises(Failure, match="pip install py-rattler"):
        own_python.fetch("3.12", print)
