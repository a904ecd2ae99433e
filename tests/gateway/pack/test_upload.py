"""The ZIP as the contest treats it: unpacked elsewhere, without modes, network or turnwire."""

import functools
import itertools
import os
import platform
import re
import shutil
import sys
import venv
import zipfile
import zlib
from pathlib import Path

import pytest

from tests.gateway.match.classroom import CLIENT, START, write_zip
from tests.gateway.match.support import PATIENT, match, saved
from tests.support.programs import ROOT, TURNWIRE, needs, run
from turnwire.gateway.commands import new, pack
from turnwire.gateway.match import submissions
from turnwire.gateway.pack import compilers, libraries

pytestmark = pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="needs Linux x86-64"
)

VERSION = "{}.{}".format(*sys.version_info)
PREPARE = """
import socket, sys
admin = socket.create_connection(("127.0.0.1", 13050))
slot = b'<slot displayName="a" canTimeout="false" reserved="true"/>'
admin.sendall(b'<protocol><authenticate password="examplepassword"/>')
admin.sendall(b'<prepare gameType="swc_2027_blokus" pause="false">' + slot * 2 + b"</prepare>")
while data := admin.recv(65536):
    print(data.decode(), file=sys.stderr, flush=True)
"""
LISTEN = """
import socket, sys
listener = socket.create_server(("127.0.0.1", 0))
print("listening on %s:%d" % listener.getsockname(), file=sys.stderr, flush=True)
player, text = listener.accept()[0], b""
while data := player.recv(65536):
    print(text := text + data, file=sys.stderr, flush=True)
"""
BASE = "from turnwire.gateway.bot import Bot\nclass Base(Bot): ..."
API_BOT = """
import sys
from base import Base
print("parameters:", *sys.argv[1:], file=sys.stderr)
class Mine(Base):
    def move_requested(self): ...
"""
NATIVE_BOT = f"""
import importlib, pathlib, sys, zoneinfo
print("time zones:", zoneinfo.TZPATH[0], file=sys.stderr)
for module in pathlib.Path(sys.prefix).glob("lib/*/lib-dynload/*.so"):
    importlib.import_module(module.name.partition(".")[0])
{(ROOT / "tests/gateway/pack/api_bot.py").read_text()}
"""
PARAMETERS = ["3", "-i", "100", "--seed", "5", "-level", "3", "-heuristic", "--depth", "3"]


GLIBC = ("libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1", "libutil.so.1")

fetch_once = functools.cache(libraries.fetch)


@pytest.fixture(scope="module")
def python_image(tmp_path_factory):
    """The environment of a machine with a bare Python."""
    venv.create(folder := tmp_path_factory.mktemp("image"), symlinks=True)
    environment = {"PATH": f"{folder / 'bin'}:{os.defpath}"}
    assert run(["python3", "-c", "import turnwire"], env=environment).returncode
    return environment


@pytest.fixture
def image_with(tmp_path):
    """The environment of a machine that has this program, and no Python."""

    def image_with(program):
        (folder := tmp_path / f"{program} image").mkdir()
        for name in (program, "chmod"):
            (folder / name).symlink_to(shutil.which(name))
        return {"PATH": str(folder)}

    return image_with


@pytest.fixture(scope="module")
def unpack():
    """Equal `lib` and `python` folders are shared, so that Python compiles each module once."""
    shared = {}

    def unpack(path, target):
        target.mkdir()
        with zipfile.ZipFile(path) as archive:
            for top, members in itertools.groupby(archive.infolist(), _top_folder):
                members = list(members)
                key = tuple((member.filename, member.CRC) for member in members)
                if top in ("lib", "python") and key in shared:
                    (target / top).symlink_to(shared[key])
                else:
                    archive.extractall(target, members)
                    shared[key] = target / top
        (target / "start.sh").chmod(0o755)
        return target / "start.sh"

    return unpack


def _top_folder(member):
    return member.filename.partition("/")[0]


@pytest.fixture
def make_zip(tmp_path, monkeypatch):
    monkeypatch.setattr(libraries, "fetch", lambda r, python, _: fetch_once((*r,), python, print))
    monkeypatch.setattr(zlib, "Z_DEFAULT_COMPRESSION", 0)  # the tutorial's test has the real one

    def make_zip(language, source=None, bot=(), flags=()):
        folder, archive = tmp_path / language, tmp_path / f"{language}.zip"
        if language == "api":
            folder.mkdir()
            shutil.copy(ROOT / "tests/gateway/pack/api_bot.py", folder / "bot.py")
        else:
            assert new.run([language, str(folder), *flags]) == 0
        if source:
            (folder / "bot.py").write_text(source)
            (folder / "base.py").write_text(BASE)
        is_default = language in ("java", "javascript", "ruby", "csharp") or "--with-python" in bot
        version = [] if is_default else ["--python", VERSION]
        assert pack.run([str(folder), "-o", str(archive), *version, *bot]) == 0
        shutil.rmtree(folder)
        return archive

    return make_zip


@pytest.fixture
def upload(tmp_path, make_zip, unpack):
    return lambda name, **how: unpack(make_zip(name, **how), tmp_path / f"contest's {name}")


@pytest.fixture
def contest(stage, island, python_image):
    def play(first, second, images=(python_image, python_image)):
        server = stage.start(*island, *TURNWIRE, "serve", "blokus")
        assert server.port == 13050
        admin = stage.start(*island, sys.executable, "-c", PREPARE)
        admin.says("</prepared>")
        one, two = re.findall("<reservation>(.*?)</reservation>", admin.log)
        calls = [
            [first, *PARAMETERS, "-h", "127.0.0.1", "-p", 13050, "-r", one],
            [second, "--reservation", two, "--level", 3, "--port", 13050, "--host", "localhost"],
        ]
        players = [
            stage.start(*island, *call, env=image, cwd="/")
            for call, image in zip(calls, images, strict=True)
        ]
        for seat, player in zip(("ONE", "TWO"), players, strict=True):
            assert player.status() == 0, player.log
            assert re.search(rf"game over: \w+ for {seat}.*ONE \d,[1-9].*TWO \d,[1-9]", player.log)

    return play


def test_a_class_of_the_python_api_against_the_python_starter(upload, contest):
    contest(upload("api"), upload("python"))


@needs("c++")
@needs("rustc")
def test_cpp_against_rust(upload, contest):
    contest(upload("cpp"), upload("rust"))


@needs("cc")
def test_the_blokus_starters_with_their_rules(upload, contest):
    flags, python = ["--game", "blokus"], ["--", "python", "bot.py", "--depth", "1"]
    contest(upload("c", flags=flags), upload("python", bot=python, flags=flags))


def test_c_as_another_system_builds_it_against_shell(upload, contest, monkeypatch, capfd):
    pytest.importorskip("ziglang")
    monkeypatch.setattr(compilers, "is_like_the_contest", lambda: False)
    contest(upload("c"), upload("shell"))
    assert "building bot.c with zig" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("ending", "bot"),
    [("", []), ("Mine.main()", []), ("Mine.main()", ["--", "python", "-m", "bot"])],
    ids=["class", "script", "module"],
)
def test_an_api_bot_joins_and_has_the_team_s_parameters(
    upload, python_image, stage, island, ending, bot
):
    main_file = upload("api", source=API_BOT + ending, bot=bot)
    server = stage.start(*island, sys.executable, "-c", LISTEN)
    flags = ["-h", "127.0.0.1", "-p", server.port, "-r", "mine"]
    player = stage.start(*island, main_file, *flags, *PARAMETERS, env=python_image)
    server.says('reservationCode="mine"')
    player.says(f"parameters: {' '.join(PARAMETERS)}\n")


def test_a_program_that_never_calls_main_says_so(upload, python_image):
    done = run([upload("api", source=API_BOT + "if sys.argv[1:]: Mine.main()")], env=python_image)
    assert done.returncode == 1
    assert "bot.py ended without calling its bot's main()" in done.stderr


@needs("javac")
@needs("node")
def test_java_against_javascript_in_images_without_python(upload, contest, image_with, capfd):
    contest(upload("java"), upload("javascript"), [image_with("java"), image_with("node")])
    assert re.search(r"Docker image: +Java 8 or newer", capfd.readouterr().out)


@needs("dotnet")
@needs("ruby")
def test_csharp_against_ruby_in_images_without_python(upload, contest, image_with, capfd):
    contest(upload("csharp"), upload("ruby"), [image_with("dotnet"), image_with("ruby")])
    assert re.search(r"Docker image: +\.NET \d+ or newer", capfd.readouterr().out)


def copy_into(root, *paths):
    for path in map(Path, paths):
        (root / path.relative_to("/")).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, root / path.relative_to("/"))


@needs("chroot")
def test_its_own_python_needs_nothing_but_glibc(make_zip, island, tmp_path):
    with zipfile.ZipFile(make_zip("api", bot=["--with-python"], source=NATIVE_BOT)) as archive:
        archive.extractall(tmp_path / "root/Jürgen's bot")
        names = archive.namelist()
    assert len({name.casefold() for name in names}) == len(names)
    assert "python/licenses/python/LICENSE" in names
    programs = ["/bin/sh", "/bin/chmod"]
    libraries = re.findall(r"(/\S+) \(0x", run(["ldd", *programs]).stdout)
    glibc = next(Path(path).parent for path in libraries if path.endswith("/libc.so.6"))
    root = tmp_path / "root"
    copy_into(root, *programs, *libraries, *(glibc / name for name in GLIBC))
    (root / "dev").mkdir()
    (root / "dev/null").touch()
    start = [shutil.which("chroot"), root, "/bin/sh", "Jürgen's bot/start.sh", "--engine", "sheep"]
    done = run([*island, *start], env={"PATH": "/bin"})
    assert (done.returncode, "game over" in done.stderr) == (0, True), done.stderr
    assert "time zones: /usr/share/zoneinfo\n" in done.stderr

    # Where the C library is another one, the loader that Python names is missing.
    python = root / "Jürgen's bot/python/bin/python3"
    python.write_bytes(python.read_bytes().replace(b"/lib64/ld-linux", b"/lib64/ld-other", 1))
    done = run([*island, *start], env={"PATH": "/bin"})
    assert done.returncode == 1
    assert re.fullmatch(r".* needs x86-64 and glibc 2.17 .*: any \(not Alpine\)\n", done.stderr)


@needs("node")
def test_a_zip_with_its_own_python_plays_in_a_class_tournament(make_zip, tmp_path):
    (tmp_path / "class").mkdir()
    archive = make_zip("javascript").rename(tmp_path / "class/Anna.zip")
    with zipfile.ZipFile(archive) as packed:
        members = packed.infolist()
    # Most of what a match allows is left for the bot's own files.
    assert sum(member.file_size for member in members) < submissions.LARGEST_MIB * 2**20 / 5
    assert len(members) < submissions.MOST_FILES / 5
    write_zip(tmp_path / "class/Ben.zip", {"start.sh": START, "client.py": CLIENT})
    flags = ("--games", 1, "--jobs", 1, "--out", tmp_path / "results", *PATIENT)
    done = match("piranhas", "--bots", tmp_path / "class", *flags)
    assert done.returncode == 0, done.stderr
    assert [game["forfeit"] for game in saved(tmp_path / "results")] == [None]
