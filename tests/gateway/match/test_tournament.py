import csv
import json
import shutil
import sys

import pytest

from turnwire.gateway.errors import Failure
from turnwire.gateway.match.entrants import Entrant
from turnwire.gateway.match.report import as_text_cell
from turnwire.gateway.match.roster import read_roster

from .support import (
    GREEDY,
    PATIENT,
    RANDOM,
    bot,
    bot_words,
    command,
    flags_for,
    match,
    match_json,
    play,
    recorded,
    saved,
)


@pytest.mark.parametrize(
    "content",
    [
        "name,command,folder\nJörg,./bot -d 3,a\nB,x\n".encode(),
        "Name;Folder;Command;Class\r\nJörg;a;./bot -d 3;9b\r\n;;;\r\nB;;x;\r\n".encode("cp1252"),
        "Our class\n\nname\tcommand\tfolder\nJörg\t./bot -d 3\ta\n# C\ty\nB\tx\t".encode("utf-16"),
        '"name", "command", "folder"\r"Jörg", "./bot -d 3", "a"\rB , x\r'.encode("utf-8-sig"),
    ],
)
def test_a_list_of_bots_as_people_save_it(tmp_path, content):
    (tmp_path / "bots").write_bytes(content)
    assert read_roster(str(tmp_path / "bots")) == [
        Entrant("Jörg", "./bot -d 3", str(tmp_path / "a")),
        Entrant("B", "x", str(tmp_path)),
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("A,x\n", "has no heading"),
        ("name,command\n", "lists no bot"),
        ("name,command\nA,x\nB\n", "line 3 of .* has no command"),
        ("name,command\nA,x\nA,y\n", "the name A a second time"),
        ("name,command\nA,x --list 1,2\n", "more cells than the heading"),
        ('name,command\nA,"x\nB,y\n', "is a quote missing"),
    ],
)
def test_a_wrong_list(tmp_path, text, problem):
    (tmp_path / "bots").write_text(text)
    with pytest.raises(Failure, match=problem):
        read_roster(str(tmp_path / "bots"))


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "@x", "007", "1-2", "1e5", "May 1", "true"])
def test_what_a_spreadsheet_would_change_is_marked_as_text(name):
    assert as_text_cell(name) == f"'{name}"


@pytest.mark.parametrize("name", ["Anna", "./bot", "9b", "Team 7", "Jan", "a=b"])
def test_other_names_stay(name):
    assert as_text_cell(name) == name


def test_a_class_tournament(tmp_path):
    (tmp_path / "red").mkdir()
    shutil.copy(bot_words()[-1], tmp_path / "red/mine.py")
    with open(tmp_path / "class.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [
                ("name", "command", "folder"),
                ("[red]Jörg", command(sys.executable, "mine.py"), "red"),
                ("Missing", "./nothing", "red"),
                ("Homeless", bot(), "blue"),
                ("=1+1", GREEDY, ""),
                ("Crashing", bot("start=sys.exit('no numpy')"), ""),
                ("Plain", "builtin:random", ""),
            ]
        )
    words = ["sheep", "--bots", tmp_path / "class.csv", "--games", 3, "--seed", 1, *PATIENT]
    words += ["--out", tmp_path / "out", "--csv", tmp_path / "standings.csv"]

    roster = (tmp_path / "class.csv").read_bytes()
    mistaken = match(*words, "--skip-broken", "--csv", tmp_path / "class.csv")
    assert (mistaken.returncode, "class.csv lists bots" in mistaken.stderr) == (1, True)
    assert (tmp_path / "class.csv").read_bytes() == roster

    refused = match(*words)
    assert (refused.returncode, refused.stdout, saved(tmp_path / "out")) == (1, "", [])
    for reason in ("of Missing: no such file", "blue does not exist", "no numpy", "--skip-broken"):
        assert reason in refused.stderr

    done = match(*words, "--skip-broken")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("[red]J") >= 2  # in the standings and in the cross-table
    with open(tmp_path / "standings.csv", newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["name"] == "'=1+1"
    assert {row["name"] for row in rows[1:3]} == {"[red]Jörg", "Plain"}
    assert [row["name"] for row in rows[3:]] == ["Missing", "Homeless", "Crashing"]
    assert rows[-1]["skipped"].endswith("before the game was over: no numpy")

    again = json.loads(match(*words, "--skip-broken", "--json").stdout)
    assert (again["games"], again["skipped"]) == (9, ["Missing", "Homeless", "Crashing"])
    table = again["cross_table"]
    assert [table[a][b] + table[b][a] for a, b in ((0, 1), (0, 2), (1, 2))] == [3, 3, 3]
    assert [sum(filter(None, row)) for row in table] == [b["points"] for b in again["bots"]]


def test_a_comment_that_looks_like_a_bot_gets_a_warning(tmp_path):
    (path := tmp_path / "bots").write_text('name,command\n#1 Team,x\n# 9b\n"#2 Team",y\n')
    said = []
    assert [each.name for each in read_roster(str(path), said.append)] == ["#2 Team"]
    [warning] = said
    assert f"line 2 of {path} starts with #, so #1 Team does not play" in warning


def test_a_spreadsheets_own_file_is_named(tmp_path):
    (path := tmp_path / "class.xlsx").write_bytes(b"PK\x03\x04\x14\0")
    with pytest.raises(Failure, match="save it as CSV"):
        read_roster(str(path))


def test_move_times_as_people_write_them(tmp_path):
    path = tmp_path / "bots"
    path.write_text("name;command;Move time\nA;x;0,5\nB;x;.5 s\nC;x;500ms\nD;x;5E-01\nE;x;\n")
    assert [each.move_time for each in read_roster(str(path))] == [0.5] * 4 + [None]
    for cell in ("0", "fast", "1,000"):
        path.write_text(f"name;command;move_time\nA;x;{cell}\n")
        with pytest.raises(Failure, match=f"line 2 of .* has the move time '{cell}'"):
            read_roster(str(path))


@pytest.mark.parametrize("game", ["gomoku", "jaipur"])
def test_a_bot_has_its_own_time_and_the_margin(tmp_path, game):
    with open(tmp_path / "bots", "w", newline="") as file:
        slow = bot("2=time.sleep(0.2)", "3=time.sleep(60)")
        csv.writer(file).writerows([("name", "command", "move_time"), ("Slow", slow, 0.05)])
    [played] = play(game, flags=(*PATIENT, "--bots", tmp_path / "bots", "--time-margin", 1))
    told = recorded(played, "server", "bot")
    assert ("timeLimit:50\n" in told, told.count("MOVE_REQUEST")) == (True, 3)
    assert played.result.forfeit.reason.endswith("within 0.05 s and a margin of 1 s")


def test_a_gauntlet_compares_the_first_bot_with_the_best_other():
    bots = flags_for(RANDOM, RANDOM, GREEDY, GREEDY)
    report = match_json("gomoku", *bots, "--gauntlet", "--games", 2, "--seed", 1, "--jobs", 1)
    assert (report["games"], report["comparison"]["bots"][0]) == (6, 0)
    assert report["bots"][report["comparison"]["bots"][1]]["rank"] == 1
    assert [row[1:] for row in report["cross_table"][1:]] == [[None] * 3] * 3
