"""`turnwire jaipur`, and the examples in its manual."""

import doctest
import errno
import json
import os
import re
import shlex
import shutil
import subprocess
from dataclasses import replace

import pytest

from tests.support.captures import DATA, KEPT
from tests.support.jaipur import states_of_a_game
from tests.support.programs import ROOT, TIMEOUT, TURNWIRE, posix_only, run
from turnwire.adapters.jaipur.notation import move_words
from turnwire.engines import jaipur as engine
from turnwire.gateway.commands.jaipur import command, saved_game

MANUAL = ROOT / "docs/jaipur.md"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "a game.json"


@pytest.fixture
def jaipur(file, capfd):
    """Runs the command in this process, which is faster by far. Gives the status and the output."""

    def call(words):
        status = command.run(["--file", str(file), *shlex.split(words)])
        return status, "".join(capfd.readouterr())

    return call


def table_in_capture(text):
    players = re.findall(r"Points:(\d+), Seals.*Bonus tokens:(\d+), Goods tokens:(\d+)", text)
    market, hand = (" ".join(re.findall(r"\|(\w) ", part)) for part in text.split("<Turn>")[::2])
    return {
        "players": [(points, goods, bonuses) for points, bonuses, goods in players],
        "herds": re.findall(r"has: (\d+) camels", text),
        "tokens": [re.findall(r"\d", row) for row in re.findall(r"\] tokens:(.*)", text)],
        "bonuses": re.findall(r"card bonus tokens: \s(\d)", text),
        "deck": re.findall(r"Cards remaining: (\d+)", text),
        "player": re.findall(r"It is Player (\w)", text),
        "cards": [market, hand],
    }


def our_table(text):
    players = [row.split() for row in re.findall(r"^[AB]  .*", text, re.M)]
    rows = re.findall(r"^(?:Market|Hand of .): (.*)", text, re.M)
    return {
        "players": [tuple(row[2:5]) for row in players],
        "herds": [row[6] for row in players],
        "tokens": [re.findall(r"\d", row) for row in re.findall(r"^[dgsphl] .*", text, re.M)],
        "bonuses": re.findall(r"(\d) for \d cards", text),
        "deck": re.findall(r"Deck: (\d+)", text),
        "player": re.findall(r"(\w) to move", text),
        "cards": [re.sub(r"[][]", "", row) for row in rows],
    }


def calls_in(name):
    text = (KEPT / f"jaipur/{name}.txt").read_text()
    return re.findall(r"^\$ jaipur (.*)\n((?s:.*?))^\[exit", text, re.M)


@pytest.mark.parametrize("start", ["file", "seed"])
def test_the_emulators_opening_move_for_move(jaipur, file, start):
    if start == "file":
        shutil.copyfile(KEPT / "jaipur/opening.before.json", file)
    else:
        jaipur("--reset --seed 42 --rules-of emulator")
    statuses = []
    for words, printed in calls_in("opening"):
        before = file.read_bytes()
        status, output = jaipur(words)
        statuses.append(status)
        if "Error: " in printed:
            assert (status, file.read_bytes()) == (1, before)
        else:
            assert our_table(output) == table_in_capture(printed), words
    assert statuses == [0, 0, 0, 0, 1, 1, 0, 0, 1, 0]
    ours = saved_game.load(file).state
    theirs = saved_game.load(KEPT / "jaipur/opening.after.json").state
    assert [replace(trader, seen="") for trader in ours.traders] == list(theirs.traders)
    for part in ("market", "deck", "sold", "bonus_piles", "player"):
        assert getattr(ours, part) == getattr(theirs, part)


def test_the_emulators_round_end_but_with_a_seal_for_the_right_player(jaipur, file):
    shutil.copyfile(KEPT / "jaipur/round-end.before.json", file)
    [(words, printed)] = calls_in("round-end")
    status, output = jaipur(words)
    points = re.search(r"score of (\d+) against (\d+)", printed).groups()
    assert (status, tuple(re.findall(r"  [AB]: (\d+) points", output))) == (0, points)
    assert "B wins a seal." in output
    # The emulator deals the next round from the clock, so the cards are those of its new seed.
    ours, theirs = our_table(output), table_in_capture(printed)
    seed = json.loads((KEPT / "jaipur/round-end.after.json").read_text())["seed"]
    assert all(ours[part] == theirs[part] for part in ours.keys() - {"cards", "herds"})
    dealt = replace(engine.new_game(seed, engine.EMULATOR), player="B")
    assert dealt == saved_game.load(KEPT / "jaipur/round-end.after.json").state


@pytest.mark.parametrize(
    "words",
    [
        "-e dc gh",
        "--exchange cd hg",
        "-e d 1 gh",
        "--exchange D 1 G,H",
        "--seed 1 --rules-of published -e dc gh",
    ],
)
def test_the_spellings_of_an_exchange(jaipur, file, words):
    jaipur("--reset --seed 1")
    assert jaipur(words)[0] == 0
    assert json.loads(file.read_text())["moves"] == ["exchange dc gh"]


@pytest.mark.parametrize(
    ("words", "status", "text"),
    [
        ("--sell d 1", 1, "needs at least 2 cards"),
        ("-s h -1", 1, "needs at least 1 card"),
        ("-t z", 1, "'z' is no card"),
        ("-t gold", 1, "'gold' is no card"),
        ("-e '' ''", 1, "at least 2 cards on each side"),
        ("-e '' 2 gh", 1, "you have only 1 camel card"),
        ("-clear", 2, "needs nothing after it"),
        ("--cam", 2, "unrecognized"),
        ("-s h", 2, "expected 2 arguments"),
        ("-s h one", 2, "must be a whole number"),
        ("-e dg", 2, "exchange needs"),
        ("-t g -t h", 2, "one action per call"),
        ("-r -c", 2, "one action per call"),
        ("--seed 2 -c", 2, "add --reset"),
        ("--rules-of emulator", 2, "add --reset"),
        ("--opponent", 2, "needs --interactive"),
        ("-u", 0, "at least 2 cards"),
        ("--rules --rules-of emulator", 0, "7 7 8 8 9 9"),
        ("-v", 0, "turnwire "),
        ("--state", 0, "Hand of A: [d] [g] [s] [h]"),
    ],
)
def test_what_leaves_the_game_alone(jaipur, file, words, status, text):
    jaipur("-r --seed 1")
    before = file.read_bytes()
    ours, output = jaipur(words)
    assert (ours, text in output, file.read_bytes()) == (status, True, before), output


@pytest.mark.parametrize(
    ("flags", "name", "limit"),
    [
        ("", "emulator", 77),
        ("--turn-limit 9", "emulator", 9),
        ("--rules-of published", "published", 500),
    ],
)
def test_the_rules_are_those_of_the_saved_game(jaipur, file, flags, name, limit):
    assert ("by the published rules" in jaipur("--rules")[1], file.exists()) == (True, False)
    jaipur("--reset --rules-of emulator --turn-limit 77")
    status, text = jaipur(f"--rules {flags}")
    assert (status, f"by the {name} rules" in text, f"{limit} moves" in text) == (0, True, True)


def test_without_a_saved_game(jaipur, file):
    status, output = jaipur("--camels")
    assert (status, "--reset" in output, file.exists()) == (1, True, False)
    assert (jaipur("--seed 1 -t d")[0], file.exists()) == (1, False)
    assert "A took 3 camels." in jaipur("--seed 1 -c 3")[1]
    file.unlink()
    assert "a new game is saved in" in jaipur("")[1]
    assert saved_game.load(file).state.turn == 0


def test_a_whole_game_a_move_a_call(jaipur, file):
    jaipur("-r --seed 3 --turn-limit 12")
    states = list(states_of_a_game(3, replace(engine.PUBLISHED, turn_limit=12)))
    for state in states[1:]:
        status, output = jaipur("--" + move_words(state.last.move))
        assert (status, saved_game.load(file).state) == (0, state)
    assert f"{state.winner} wins the game" in output
    assert jaipur("-c") == (
        1,
        "turnwire: error: the move is refused: the game is over; start a new one with --reset\n",
    )


SAMPLE = (DATA / "jaipur/version-1.json").read_text()
EMULATORS = (KEPT / "jaipur/opening.after.json").read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_version_goes_on_as_it_did(file, encoding):
    file.write_text(SAMPLE, encoding)
    state = saved_game.load(file).state
    assert (state.turn, state.deck) == (65, "pgddhlghscplclsdcdlpcgshlsdpglhcppl")
    assert state.bonus_piles == ((1, 3, 3, 2, 1, 2), (4, 4, 6, 6, 5, 5), (9, 10, 8, 10, 8))
    state = saved_game.load(DATA / "jaipur/version-1-from-emulator.json").state
    assert (state.trader("B").seals, state.deck) == (1, "hldpgcssddhcchhppcpdldlsscgdlhplglccghhc")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SAMPLE[:200], "not valid JSON"),
        ("\x00\xff", "not valid JSON"),
        ("[" * 100_000, "a game.json"),
        (SAMPLE + " " * 2**23, "limit of 8 MiB"),
        ('{"name": "some other file"}', "not a saved game of Jaipur"),
        (SAMPLE.replace('"version": 1', '"version": 2'), "version 2"),
        (SAMPLE.replace('"seed": 2026', '"seed": "2026"'), "$.seed"),
        (SAMPLE.replace('"seed": 2026', '"seed": 2027'), "damaged at move"),
        (SAMPLE.replace('"moves": [', '"moves": ["jump",'), "at move 1, 'jump'"),
        (EMULATORS.replace('"seed": 42', '"seed": 43'), "emulator's file is damaged"),
        (EMULATORS.replace('"points": 13', '"points": 14'), "emulator's file is damaged"),
        (EMULATORS.replace("[1,0,0]", "[9,0,0]"), "emulator's file is damaged"),
    ],
    ids=lambda text: text[:20].encode().hex(),
)
def test_a_damaged_file_is_reported_and_left_alone(jaipur, file, content, cause):
    file.write_bytes(content.encode("latin-1"))
    for words in ("", "--camels", "--reset", "--interactive"):
        status, output = jaipur(words)
        assert (status, cause in output, output.count("\n")) == (1, True, 1), output
        assert file.read_bytes() == content.encode("latin-1")


def test_an_empty_file_gives_way_only_to_reset(jaipur, file):
    file.touch()
    assert (jaipur("-S")[0], file.read_text(), jaipur("-r")[0], jaipur("-S")[0]) == (1, "", 0, 0)


def test_a_full_disk_leaves_the_old_game(jaipur, file, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    jaipur("-r --seed 1")
    before = file.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    status, output = jaipur("-c")
    assert (status, "No space left" in output, file.read_bytes()) == (1, True, before)
    assert list(file.parent.iterdir()) == [file]


def lines_typed(states, seats, before_each=""):
    lasts = (state.last for state in states[1:])
    return "".join(f"{before_each}{move_words(x.move)}\n" for x in lasts if x.seat in seats)


def test_two_people_play_a_whole_game_and_may_mistype():
    states = list(states_of_a_game(5))
    typed = "\nsell c 1\nsell\nwhat\nmoves\nboard\nrules\n" + lines_typed(states, "AB", "\n")
    done = run([*TURNWIRE, "jaipur", "--interactive", "--seed", 5], input=typed)
    assert (done.returncode, done.stderr, done.stdout.count("Refused: ")) == (0, "", 2)
    assert f"{states[-1].winner} wins the game" in done.stdout
    for screen in done.stdout.split("'s move>\n")[9:-1]:
        assert not re.search("Hand of|Bonuses of", screen.partition("press Enter")[0])


def test_a_game_against_the_built_in_trader_can_be_left_and_taken_up_again(file):
    words = [*TURNWIRE, "jaipur", "-i", "--opponent", "--seat", "b", "--seed", 1, "--file", file]
    cut_short = run(words, input="")
    assert (cut_short.returncode, "the input ended" in cut_short.stderr) == (1, True)
    assert (run(words, input="quit\n").returncode, saved_game.load(file).state.turn) == (0, 1)
    # Of these, one is always legal.
    attempts = ["camels", *(f"take {good}" for good in "dgsphl")]
    attempts += [f"sell {good} {count}" for good in "dgsphl" for count in (2, 1)]
    done = run(words, input="\n".join(attempts * 200))
    assert (done.returncode, "wins the game" in done.stdout) == (0, True)
    assert ("Hand of B" in done.stdout, "Hand of A" in done.stdout) == (True, False)


@posix_only
def test_on_a_terminal_a_hand_is_wiped_before_the_other_player_looks():
    ours, theirs = os.openpty()
    words = [*TURNWIRE, "jaipur", "--interactive", "--seed", "1"]
    with open(ours, "r+b", buffering=0) as terminal:
        with open(theirs, "r+b", buffering=0) as its_end:
            terminal.write(b"\ncamels\n\nquit\n")
            environment = os.environ | {"TERM": "xterm"}
            game = subprocess.Popen(words, stdin=its_end, stdout=its_end, env=environment)
        shown = b""
        while b"B's move>" not in shown:
            shown += terminal.read(4096)
        assert game.wait(TIMEOUT) == 0
    _, first, second = shown.split(b"\x1b[2J\x1b[3J")
    assert re.findall(rb"press Enter|Hand of .", first) == [b"press Enter", b"Hand of A"]
    assert re.findall(rb"press Enter|Hand of .", second) == [b"press Enter", b"Hand of B"]


def test_the_manuals_commands_with_the_usual_file(tmp_path):
    environment = os.environ | dict.fromkeys(("XDG_STATE_HOME", "LOCALAPPDATA"), str(tmp_path))
    for line in re.search(r"```sh\n(.*?)```", MANUAL.read_text(), re.S)[1].splitlines():
        assert run([*TURNWIRE, *line.split()[1:]], env=environment).returncode == 0, line
    assert saved_game.load(tmp_path / "turnwire/jaipur.json").state.turn == 5


def test_the_manuals_python_and_its_list_of_names():
    results = doctest.testfile(str(MANUAL), module_relative=False)
    assert (results.failed, results.attempted > 10) == (0, True)
    assert [
        name for name in engine.__all__ if not re.search(rf"\b{name}\b", MANUAL.read_text())
    ] == []
