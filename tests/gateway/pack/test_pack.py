"""What goes into the ZIP and what is refused. No package is fetched here."""

import gzip
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.gateway.pack.support import packed, started, succeed, write
from tests.support.programs import needs, posix_only
from turnwire.gateway.commands import new, pack
from turnwire.gateway.errors import Failure
from turnwire.gateway.pack import compilers
from turnwire.gateway.pack.elf import needs_shared_libraries

WINDOWS = b"MZ\x90\0" + bytes(100)
LINUX = b"\x7fELF\x02\x01".ljust(18, b"\0") + b"\x3e\0" + bytes(100)
ARM = LINUX.replace(b"\x3e", b"\xb7")
API_BOT = b"""
from turnwire.gateway.bot import Bot
class Mine(Bot):
    def move_requested(self): ...
"""

pytestmark = pytest.mark.usefixtures("folder")


def test_it_ends_by_naming_the_main_file_and_the_image(capfd):
    write({"bot.py": b""})
    assert b"!= (3, 13)" in packed("--python", "3.13.1")["start.sh"]
    lines = [" ".join(line.split()) for line in capfd.readouterr().out.splitlines()]
    assert lines[-2:] == ["Main file (Hauptdatei): start.sh", "Docker image: Python 3.13"]


@pytest.mark.parametrize(
    ("file", "flags", "brings_python", "image"),
    [
        ("bot.py", [], False, "Python 3.12"),
        ("bot.sh", ["--", "bash", "bot.sh"], False, "Python 3.12"),
        ("bot.rb", ["--image-has", "ruby"], False, "Python 3.12 and Ruby"),
        ("bot.rb", [], True, "Ruby (not Alpine)"),
        ("bot.js", [], True, "Node.js (not Alpine)"),
        ("bot.py", ["--with-python"], True, "any (not Alpine)"),
        ("bot.sh", ["--with-python", "--image-has", "java"], True, "Java (not Alpine)"),
        ("b.pl", ["--with-python", "--", "perl", "b.pl"], True, "any with perl (not Alpine)"),
    ],
)
def test_python_is_brought_along_where_the_image_has_none(capfd, file, flags, brings_python, image):
    write({file: b""})
    assert ("python/bin/python3" in packed(*flags)) == brings_python
    assert capfd.readouterr().out.endswith(f"  {image}\n")


def test_source_gets_lf_and_data_stays_as_it_is():
    mark = b"\xef\xbb\xbf"
    write({"bot.sh": mark + b"a\r\n", "tool": mark + b"#!/bin/sh\r\n", "data/book": b"1\r\n"})
    files = packed()
    assert (files["bot/bot.sh"], files["bot/tool"]) == (b"a\n", b"#!/bin/sh\n")
    assert files["bot/data/book"] == b"1\r\n"
    assert b"chmod +x ./tool " in files["start.sh"]
    assert b"\r" not in files["start.sh"]
    with zipfile.ZipFile("mine.zip") as archive:
        assert archive.getinfo("start.sh").external_attr >> 16 == 0o100755


def test_what_has_no_use_there_is_left_out_and_named(capfd):
    recording = b'{"recording": 1}\n'
    useless = {".env": b"", "bot.exe": WINDOWS, "a.jsonl": recording, "start.bat": b""}
    useless["b.jsonl.gz"] = gzip.compress(recording)
    useful = {"bot.py": b"", "c.jsonl": b"{}", "d.gz": b"?", "A.class": b"\xca\xfe\xba\xbe\0\0\0="}
    write(useless | useful | {"env/pyvenv.cfg": b"", "__pycache__/bot.pyc": b""})
    first = packed()
    assert {name[4:] for name in first if name.startswith("bot/")} == set(useful)
    assert packed() == first
    log = capfd.readouterr().err
    assert all(f"{name} (" in log for name in [*useless, "env", "mine.zip"])


@pytest.mark.parametrize(
    ("files", "words", "command"),
    [
        ({"bot.py": b""}, [], '-- "$python" bot.py'),
        ({"a/b.py": b""}, ["--", "py", "-3", r".\a\b.py", "x y"], "-- \"$python\" a/b.py 'x y'"),
        ({"b.py": b""}, ["--", r"C:\env\Scripts\python.exe", "b.py"], '-- "$python" b.py'),
        ({"b": b"#!/home/me/bin/python3\n"}, ["--", "./b"], '-- "$python" b'),
        ({"b": b""}, ["--", "/usr/local/bin/bash", "b"], "-- bash b"),
        ({"b": b"#!/usr/bin/env bash\n"}, ["--", "./b"], "-- bash b"),
        ({"out/CACHEDIR.TAG": b"", "out/b": LINUX}, ["--", "out/b"], "-- ./out/b"),
        ({"node": LINUX, "bot.js": b""}, ["--", "./node", "bot.js"], "-- ./node bot.js"),
        ({"bot.rb": b""}, ["--image-has", "ruby"], "-- ruby bot.rb"),
        ({"bot.sh": b""}, ["--fallback-after", "1.7"], "--fallback-after 1.7 -- sh bot.sh"),
        ({"bot.py": API_BOT}, [], "packed --logic_class bot.py:Mine"),
        ({"bot.py": API_BOT + b"Mine.main()"}, [], "packed --script bot.py"),
        ({"b.py": API_BOT + b"Mine.main()"}, ["--", "python", "-m", "b", "3"], "--module b 3"),
        ({"b.py": API_BOT}, ["--", "python", "-u", "b.py", "--stdio", "3"], "b.py:Mine 3"),
        ({"a/b.py": API_BOT}, ["--logic_class", "a.b:Mine"], "--logic_class a.b:Mine"),
    ],
)
def test_how_the_bot_is_started(files, words, command):
    write(files)
    assert started(*words).replace(" --contest-arguments", "").endswith(f'{command} "$@"')


@pytest.mark.parametrize(
    ("files", "words", "reason"),
    [
        ({"bot.exe": WINDOWS}, ["--", r".\bot.exe"], "bot.exe is a program for Windows"),
        ({"bot.exe": WINDOWS}, ["--", "./bot"], "bot.exe is a program for Windows"),
        ({"bot.exe": WINDOWS}, [], "bot.exe is a program for Windows"),
        ({"bot": b"\xcf\xfa\xed\xfe"}, ["--", "./bot"], "for macOS"),
        ({"bot": ARM}, ["--", "./bot"], "for another processor"),
        ({"go.bat": b""}, ["--", "go.bat"], "a script for Windows"),
        ({"bot": b"echo"}, ["--", "./bot"], "has no #! line"),
        ({"bot": b"#!/usr/bin/perl\n"}, ["--", "./bot"], "--image-has perl"),
        ({"bot.py": "a".encode("utf-16")}, [], "save it as UTF-8"),
        ({}, [], "holds none of bot.py"),
        ({"bot.py": b"", "bot.c": b""}, [], "several bots (bot.py, bot.c)"),
        ({}, ["--", "./bot"], "./bot is not in"),
        ({}, ["--", "python", "typo.py"], "typo.py is not in"),
        ({"../b.py": b""}, ["--", "python", "../b.py"], "../b.py is not in"),
        ({"bot.py": b""}, ["bot.py"], "bot.py is not a folder"),
        ({"bot.py": b""}, ["-o", "no/bot.zip"], "a folder that exists"),
        (
            {"bot.py": b"", "requirements.txt": b"\n-e ."},
            [],
            "line 2: '-e .' is not a package name",
        ),
        ({"bot.py": API_BOT + API_BOT}, [], "name the class"),
        ({"bot.py": API_BOT + b"class Better(Mine): ..."}, [], "may be Mine or Better"),
        ({"bot.py": b"import other", "other.py": API_BOT}, [], "name the class"),
        ({"bot.py": API_BOT + b"Gateway([]).start()"}, [], "line 5, starts a game of its own"),
        ({"b.py": API_BOT + b"Mine.main()"}, ["--logic_class", "b:Mine"], "a game of its own"),
        ({"b.py": API_BOT}, ["--", "b.py", "-h", "localhost"], "leave out -h"),
        ({"v1.2.py": API_BOT}, ["--", "v1.2.py"], "cannot import Mine from v1.2.py"),
        ({"bot.py": API_BOT}, ["--logic_class", "bot:Min"], "no class Min in bot.py"),
        ({"bot.py": API_BOT}, ["--logic_class", "other:Mine"], "needs module:Class"),
    ],
)
def test_what_cannot_run_there_is_refused(capfd, files, words, reason):
    write(files)
    assert pack.run(words) == 1
    assert reason in capfd.readouterr().err
    assert not list(Path().glob("*.zip*"))


@pytest.mark.parametrize(
    "words", [["--python", "3.10"], ["--python", "12"], ["--logic_class", "a:B", "--", "bot.py"]]
)
def test_wrong_usage(words):
    assert pack.run(words) == 2


GUARD = b"if __name__ == '__main__':\n    "
BASE = b"from turnwire.gateway.bot import Bot\nclass Base(Bot): ...\n"
HEIR = b"\nclass Mine(%b):\n    def move_requested(self): ...\n"


@pytest.mark.parametrize(
    "ending",
    [
        GUARD + b"with Gateway(['--engine', 'piranhas'], bot=Mine()) as game: game.wait()",
        GUARD + b"Mine.main(['--engine', 'piranhas'])",
        GUARD + b"Mine.main(flags=['--engine', 'piranhas'])",
        GUARD + b"Mine.main() if sys.argv[1:] else Gateway([], bot=Mine()).start()",
        GUARD + b"unittest.main()",
        b"def never_called(): Mine.main()",
    ],
)
def test_a_file_that_would_not_join_the_contest_is_packed_as_its_class(ending):
    write({"bot.py": API_BOT + ending})
    assert "--logic_class bot.py:Mine " in started()


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": b"from base import Base" + HEIR % b"Base", "base.py": BASE},
        {"bot.py": b"from base import *\ninput" + HEIR % b"Base", "base.py": BASE},
        {"bot.py": b"import a.base as b\ninput" + HEIR % b"b.Base", "a/base.py": BASE},
        {
            "bot.py": b"from a import Other\nclass Mine(Other): ...",
            "a/__init__.py": b"from .deep import Mine as Other",
            "a/deep.py": API_BOT,
        },
        {"bot.py": b"from other import Mine", "other.py": API_BOT + GUARD + b"Mine.main()"},
        {"bot.py": b"try: from turnwire.gateway.bot import Bot\nfinally: input" + HEIR % b"Bot"},
        {"bot.py": b"from fetched import Base" + HEIR % b"Base"},
        {"bot.py": b"from turnwire.examples.search_bot import *\nclass Mine(SearchBot): ..."},
    ],
)
def test_a_class_is_found_wherever_its_base_comes_from(files):
    write(files)
    assert "--logic_class bot.py:Mine " in started()


def test_a_class_is_found_in_a_module_that_is_run():
    write({"team/__main__.py": API_BOT})
    assert "--logic_class team.__main__:Mine " in started("--", "python", "-m", "team")


def test_a_line_bot_may_borrow_from_a_file_with_a_class(capfd):
    write({"bot.py": b"import sys, other\nsys.stdin.read()", "other.py": API_BOT})
    assert '-- "$python" bot.py' in started()
    assert not capfd.readouterr().err


def test_a_line_bot_that_reads_nothing_gets_a_warning(capfd):
    write({"bot.py": b"print('hello')"})
    packed()
    assert "bot.py does not seem to read stdin" in capfd.readouterr().err


def test_the_gui_s_start_script_is_no_bot(capfd):
    new.run(["python", "."])
    assert pack.run(["--", "./start.sh"]) == 1
    assert "starts a gateway" in capfd.readouterr().err


def test_somebody_else_s_file_is_not_replaced():
    write({"bot.py": b"", "mine.zip": b"my backup"})
    assert pack.run([]) == 1
    assert Path("mine.zip").read_bytes() == b"my backup"


def test_python_that_may_fail_there_gets_a_warning(capfd):
    imports = b"input()\nimport os, fetched, helper, numpy.linalg\ntry: import fast\nexcept: pass"
    write({"bot.py": imports, "helper.py": b"def broken(:"})
    packed()
    first, second = capfd.readouterr().err.splitlines()
    assert "bot.py imports numpy, which is not in the ZIP" in first
    assert "helper.py may not be valid in Python 3.12" in second


@posix_only
@needs("cc")
def test_c_is_built_from_its_parts_and_a_dynamic_program_gets_a_warning(capfd):
    main = b'#include "table.c"\nint part(void);\nint main(void) { return part() - table; }'
    parts = {"part.c": b"int part(void) { return 3; }", "table.c": b"int table = 3;"}
    write({"bot.c": main, "old.c": main} | parts)
    assert not needs_shared_libraries(packed()["bot/bot-linux"])
    assert "building bot.c, part.c with" in capfd.readouterr().err
    succeed("cc", "-o", "dynamic", "bot.c", "part.c")
    packed("--", "./dynamic")
    assert "dynamic needs shared libraries" in capfd.readouterr().err


@pytest.fixture
def builds(monkeypatch):
    """Each build's command. All of them fail, and zig seems to be installed."""
    commands = []

    def fail(command, *_):
        commands.append(command)
        raise Failure("it does not compile")

    monkeypatch.setattr(compilers, "is_like_the_contest", lambda: True)
    monkeypatch.setattr(compilers, "run_compiler", fail)
    monkeypatch.setattr("importlib.util.find_spec", lambda _: True)
    return commands


def local_compiler(monkeypatch, status):
    write({"../bin/cc": b"#!/bin/sh\nexit %d" % status})
    Path("../bin/cc").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("../bin").resolve()), prepend=os.pathsep)


@posix_only
@pytest.mark.parametrize("links_statically", [True, False])
def test_zig_is_only_for_a_compiler_that_cannot_link(builds, monkeypatch, links_statically):
    local_compiler(monkeypatch, 0 if links_statically else 1)
    write({"bot.c": b"my mistake"})
    assert pack.run([]) == 1
    assert ["ziglang" in command for command in builds] == [not links_statically]


@posix_only
@needs("c++")
@pytest.mark.parametrize(
    "part",
    [
        b"/* called from int main(void) {} */",
        b"// int main() {}",
        b'auto a = 1\'000; auto b = "\'\\" int main() {}";',
        b'auto a = R"x(")"\nint main() {})x";',
        b"int main(); struct A { int main() { return 0; } };",
        b"#ifdef TEST\nint main() {}\n#endif",
    ],
)
def test_only_a_real_main_keeps_a_file_out_of_the_build(builds, capfd, part):
    other = b'#include "part.cpp"\n#ifndef TEST\nauto\nmain(/**/) -> int {}\n#endif'
    write({"bot.cpp": b'// #include "part.cpp"', "part.cpp": part, "other.cpp": other})
    write({"a.c": b"", "src/b.cpp": b""})
    pack.run([])
    log = capfd.readouterr().err
    assert "building bot.cpp, part.cpp with" in log
    assert "a.c (another language), other.cpp (has a main of its own), src/b.cpp (not" in log


@needs("rustc")
def test_a_compiler_s_complaint_is_shown(capfd):
    write({"bot.rs": b'compile_error!("my mistake");'})
    assert pack.run([]) == 1
    assert "my mistake" in capfd.readouterr().err


def test_without_a_compiler_the_extra_is_named(monkeypatch, capfd):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    write({"bot.cpp": b""})
    assert pack.run([]) == 1
    assert "pip install ziglang" in capfd.readouterr().err
