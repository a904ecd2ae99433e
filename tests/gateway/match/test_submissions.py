import csv
import zipfile

import pytest

from tests.support.programs import posix_only
from turnwire.gateway.commands.turnwire import main
from turnwire.gateway.match import submissions
from turnwire.gateway.match.submissions import read_submissions

from .classroom import PLAYING, START, play_class, write_zip
from .support import command, play, saved


@posix_only
def test_a_class_of_eight_zips_goes_from_one_command_to_standings(tmp_path, capfd):
    words, done = play_class(tmp_path)
    assert [game["forfeit"] for game in saved(tmp_path / "results")] == [None] * 15
    with open(tmp_path / "results/standings.csv", newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert sorted(row["name"] for row in rows[:6]) == PLAYING
    assert sum(float(row["points"]) for row in rows[:6]) == 15
    assert [row["name"] for row in rows[6:]] == ["cut off", "no numpy"]
    assert rows[6]["skipped"].startswith("the ZIP is damaged")
    assert rows[7]["skipped"].endswith("No module named 'numpy'")
    for row in rows[6:]:
        assert f"skipped {row['name']}: {row['skipped']}" in done.stdout

    again = ["match", *map(str, words)]
    assert (main(again), capfd.readouterr().out) == (0, done.stdout)
    write_zip(tmp_path / "class/Anna.zip", {"start.sh": START})
    assert (main(again), "holds a match with other bots" in capfd.readouterr().err) == (2, True)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"../../../x": ""}, "the ZIP holds a file outside its own folder"),
        ({"a\\..\\..\\x": ""}, "the ZIP holds a file outside its own folder"),
        ({"big": "0" * (2**20 + 1)}, "the ZIP unpacks to more than 1 MiB"),
        (dict.fromkeys("abcd", ""), "the ZIP holds more than 3 files"),
        ({"a": "", "a/b": ""}, "the ZIP cannot be unpacked"),
    ],
)
def test_a_zip_that_is_refused_leaves_nothing(tmp_path, monkeypatch, files, reason):
    monkeypatch.setattr(submissions, "LARGEST_MIB", 1)
    monkeypatch.setattr(submissions, "MOST_FILES", 3)
    (folder := tmp_path / "class").mkdir()
    write_zip(folder / "a.zip", {"start.sh": START, **files})
    [entrant] = read_submissions(str(folder), "socha")
    assert (entrant.name, entrant.problem.reason) == ("a", reason)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["a.zip"]


def test_a_link_in_a_zip_becomes_a_plain_file(tmp_path):
    link = zipfile.ZipInfo("link")
    link.create_system, link.external_attr = 3, 0o120777 << 16
    write_zip(tmp_path / "a.zip", {"start.sh": START, link: str(tmp_path)})
    read_submissions(str(tmp_path), "socha")
    [unpacked] = tmp_path.glob(".unpacked/*/link")
    assert (unpacked.is_symlink(), unpacked.read_text()) == (False, str(tmp_path))


@posix_only
def test_what_each_kind_of_entry_is_started_with(tmp_path):
    files = ["a/my bot.jar", "a/lib/x.jar", "b/logic.py", "c/1/start.sh", "c/2/start.sh", "d/x"]
    for name in [*files, "e.7z", "results/match.json"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    write_zip(tmp_path / "b.ZIP", {"start.sh": "#!/bin/bash\n", "x.jar": ""})
    entrants = read_submissions(str(tmp_path), "socha")
    assert {bot.name: bot.command or bot.problem.reason for bot in entrants} == {
        "a": "socha:java -jar './my bot.jar'",
        "b": "socha:python3 logic.py",
        "b.ZIP": "socha:bash start.sh",
        "c": "it holds more than one start.sh",
        "d": "it holds no start.sh, JAR or logic.py",
        "e": "it is a .7z file, not a ZIP",
    }


@posix_only
def test_our_own_start_script_is_a_client_without_the_prefix(tmp_path):
    assert main(["new", "shell", str(tmp_path)]) == 0
    [played] = play("piranhas", command(tmp_path / "start.sh"))
    assert (played.result.forfeit, played.result.moves > 2) == (None, True)


@posix_only
@pytest.mark.parametrize("script", ["sleep 60", '# xml_proxy "$@"\nexit 1'])
def test_a_start_script_without_the_prefix_gets_a_hint(tmp_path, script):
    (tmp_path / "start.sh").write_text(script)
    flags = ("--move-time", 0.1, "--startup-time", 0.1)
    [played] = play("piranhas", command("sh", tmp_path / "start.sh"), flags=flags)
    reason = played.result.forfeit.reason
    assert ("write socha: before its command" in reason, "flush" in reason) == (True, False)
