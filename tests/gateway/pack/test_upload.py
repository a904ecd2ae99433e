"""The ZIP as the contest treats it: unpacked elsewhere, without modes, network or turnwire."""

import os
import platform
import re
import shutil
import sys
import venv
import zipfile

import pytest

from tests.support.programs import ROOT, TURNWIRE, needs, run
from turnwire.gateway.commands import new, pack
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
PARAMETERS = ["3", "-i", "100", "--seed", "5", "-level", "3", "-heuristic", "--depth", "3"]


@pytest.fixture(scope="module")
def wheels():
    return libraries.fetch(libraries.requirements_of(b""), VERSION, print)


@pytest.fixture
def image(tmp_path):
    """The environment of a machine with a bare Python."""
    venv.create(tmp_path / "image", symlinks=True)
    environment = {"PATH": f"{tmp_path / 'image/bin'}:{os.defpath}"}
    assert run(["python3", "-c", "import turnwire"], env=environment).returncode
    return environment


@pytest.fixture
def upload(tmp_path, wheels, monkeypatch):
    monkeypatch.setattr(libraries, "fetch", lambda *_: wheels)

    def upload(language, version=VERSION, source=None, bot=(), flags=()):
        folder, archive = tmp_path / language, tmp_path / f"{language}.zip"
        if language == "api":
            folder.mkdir()
            shutil.copy(ROOT / "tests/gateway/pack/api_bot.py", folder / "bot.py")
        else:
            assert new.run([language, str(folder), *flags]) == 0
        if source:
            (folder / "bot.py").write_text(source)
            (folder / "base.py").write_text(BASE)
        assert pack.run([str(folder), "-o", str(archive), "--python", version, *bot]) == 0
        shutil.rmtree(folder)
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(tmp_path / f"contest's {language}")
        main_file = tmp_path / f"contest's {language}" / "start.sh"
        main_file.chmod(0o755)
        return main_file

    return upload


@pytest.fixture
def contest(stage, island, image):
    def play(first, second):
        server = stage.start(*island, *TURNWIRE, "serve", "blokus")
        assert server.port == 13050
        admin = stage.start(*island, sys.executable, "-c", PREPARE)
        admin.says("</prepared>")
        one, two = re.findall("<reservation>(.*?)</reservation>", admin.log)
        calls = [
            [first, *PARAMETERS, "-h", "127.0.0.1", "-p", 13050, "-r", one],
            [second, "--reservation", two, "--level", 3, "--port", 13050, "--host", "localhost"],
        ]
        for seat, player in zip(
            ("ONE", "TWO"),
            [stage.start(*island, *call, env=image, cwd="/") for call in calls],
            strict=True,
        ):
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
    monkeypatch.setattr(compilers, "_is_like_the_contest", lambda: False)
    contest(upload("c"), upload("shell"))
    assert "building bot.c with zig" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("ending", "bot"),
    [("", []), ("Mine.main()", []), ("Mine.main()", ["--", "python", "-m", "bot"])],
    ids=["class", "script", "module"],
)
def test_an_api_bot_joins_and_has_the_team_s_parameters(upload, image, stage, island, ending, bot):
    main_file = upload("api", source=API_BOT + ending, bot=bot)
    server = stage.start(*island, sys.executable, "-c", LISTEN)
    flags = ["-h", "127.0.0.1", "-p", server.port, "-r", "mine"]
    player = stage.start(*island, main_file, *flags, *PARAMETERS, env=image)
    server.says('reservationCode="mine"')
    player.says(f"parameters: {' '.join(PARAMETERS)}\n")


def test_a_program_that_never_calls_main_says_so(upload, image):
    done = run([upload("api", source=API_BOT + "if sys.argv[1:]: Mine.main()")], env=image)
    assert done.returncode == 1
    assert "bot.py ended without calling its bot's main()" in done.stderr


def test_the_wrong_image_is_named(upload, image):
    done = run([upload("python", "3.99"), "-h", "localhost"], env=image)
    assert done.returncode == 1
    assert f"needs Python 3.99, but the image has: Python {VERSION}" in done.stderr
