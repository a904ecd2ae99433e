import os
import shutil
import sys

import pytest

from tests.gateway.pack.support import succeed
from tests.support.programs import TURNWIRE, needs, posix_only, run
from turnwire.gateway.commands import new
from turnwire.gateway.pack import starters


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_folder_is_named_after_the_language(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    assert new.run(["C++"]) == 0
    assert names_in(tmp_path / "cpp-bot") == ["bot.cpp", "gateway.h", "start.bat", "start.sh"]
    assert "    turnwire play blokus -- ./bot\n" in capfd.readouterr().out


@pytest.mark.parametrize("name", ["bot.c", "gateway.h", "start.bat"])
def test_nothing_is_written_if_one_name_is_taken(tmp_path, capfd, name):
    (tmp_path / name).write_text("mine")
    assert new.run(["c", str(tmp_path)]) == 1
    assert f"already contains {name}" in capfd.readouterr().err
    assert names_in(tmp_path) == [name]
    assert (tmp_path / name).read_text() == "mine"


def test_a_name_that_stdout_cannot_encode(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "To play" in succeed(*TURNWIRE, "new", "c", tmp_path / "größer", env=environment).stdout


def test_other_files_may_be_there(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert new.run(["ruby", str(tmp_path)]) == 0
    assert names_in(tmp_path) == ["bot.rb", "notes.txt", "start.bat", "start.sh"]


@pytest.mark.parametrize("path", ["file", "file/folder"])
def test_a_file_is_no_folder(tmp_path, capfd, path):
    (tmp_path / "file").write_text("mine")
    assert new.run(["python", str(tmp_path / path)]) == 1
    assert str(tmp_path / path) in capfd.readouterr().err


def test_an_unknown_language_lists_the_choices(tmp_path, capfd):
    assert new.run(["cobol", str(tmp_path / "bot")]) == 2
    assert "python, javascript, c, cpp, java, rust, csharp, ruby, shell" in capfd.readouterr().err
    assert names_in(tmp_path) == []


def test_each_script_has_its_system_s_line_ends_and_quoting():
    files = starters.starter_files(starters.language_named("c"), r"C:\Jürgen's 100%\python.exe")
    assert "\r" not in files["start.sh"]
    assert files["start.bat"].count("\n") == files["start.bat"].count("\r\n")
    assert r"""set "python=C:\Jürgen's 100%%\python.exe""" in files["start.bat"]


@posix_only
@needs("cc")
def test_the_start_script_builds_what_has_changed(tmp_path):
    succeed(*TURNWIRE, "new", "c", tmp_path)
    start = [tmp_path / "start.sh", "--engine", "sheep", "--no-timeout"]
    assert "game over" in succeed(*start).stderr
    (tmp_path / "bot.c").write_text("#error my mistake\n")
    os.utime(tmp_path / "bot", (0, 0))
    done = run(start)
    assert done.returncode
    assert "my mistake" in done.stderr
    assert "game over" not in done.stderr


@posix_only
def test_on_another_computer_the_start_script_takes_python_from_the_path(tmp_path):
    for name, text in starters.starter_files(starters.language_named("sh"), "/gone").items():
        (tmp_path / name).write_text(text)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.defpath])
    start = [shutil.which("sh"), tmp_path / "start.sh", "--engine", "sheep", "--no-timeout"]
    assert "game over" in succeed(*start, env={"PATH": path}).stderr
