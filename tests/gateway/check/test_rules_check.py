"""`turnwire check --rules` against bots with deliberate mistakes."""

import re
import sys
from pathlib import Path
from random import Random

import pytest

from tests.gateway.pack.support import succeed
from tests.support.captures import DATA
from tests.support.programs import RANDOM_BOT, needs, python_bot
from turnwire.adapters.socha import BLOKUS
from turnwire.gateway.commands import check, new

PIRANHAS_BOT = [sys.executable, "-I", "-S", Path(__file__).with_name("piranhas_bot.py")]


@pytest.fixture
def checked(tmp_path, monkeypatch, capfd):
    """Gives the exit status and the report."""
    monkeypatch.chdir(tmp_path)

    def run(game, bot, *flags):
        status = check.run(list(map(str, [game, "--rules", "--seed", 1, *flags, "--", *bot])))
        return status, "".join(capfd.readouterr())

    return run


def c_starter_with(old, changed):
    new.run(["c", ".", "--game", "blokus"])
    rules = Path("blokus.h").read_text()
    assert rules.count(old) == 1
    Path("blokus.h").write_text(rules.replace(old, changed))
    succeed("cc", "-o", "bot", "bot.c")
    return ["./bot"]


BONUS = "pose->kind == MONO ? 20 : 15"
BLOKUS_MISTAKES = {
    "starts in a corner only": (
        ("? FULL_ROW : ROW_ENDS", "? ROW_ENDS : 0"),
        ("first moves", "Missing move: the bot does not list 'MOVE.kind:PENTO_"),
    ),
    "skips its first move": (
        ("if (has_begun(p, color_to_move(p))) moves", "moves"),
        ("first moves", "Surplus move: the bot lists 'MOVE.skip:true', but BLUE's first move"),
    ),
    "turns the wrong way": (
        ("x = -y, y = old_x", "x = y, y = -old_x"),
        ("first moves|second moves", "Surplus move|Wrongly applied move: .* in cells, "),
    ),
    "touches its own colour": (
        ("taken | vertical | own[y] << 1", "taken | own[y] << 1"),
        ("second moves", "Surplus move: .* shares an edge with a BLUE square"),
    ),
    "keeps the piece": (
        ("p->hand[color] &= ~(1u << pose->kind);", ""),
        ("first moves", "Wrongly applied move: .* pieces should be "),
    ),
    "is out after a skip": (
        ("    if (move != SKIP) {", "if (move == SKIP) p->in_game ^= 1 << p->turn % 4; else {"),
        ("skips", "after 'MOVE.skip:true', .*over should be false"),
    ),
    "asks a colour that is stuck": (
        (" && list_placements(p, &any, 1)", ""),
        ("skips|a colour dropping out", "Wrongly applied move: .* (turn|over) should be"),
    ),
    "forgets the bonus for MONO": (
        (BONUS, "15"),
        ("all pieces laid, MONO last", "after 'MOVE.kind:MONO;.* scores should be .*114"),
    ),
    "always gives the bonus for MONO": (
        (BONUS, "20"),
        ("all pieces laid, another last", "after 'MOVE.kind:DOMINO;.* scores should be .*109"),
    ),
    "plays 25 rounds": (
        ("LAST_TURN = 96", "LAST_TURN = 100"),
        ("the last round", "over should be true, but the bot says false"),
    ),
    "can jump over the end": (
        ("p->turn >= LAST_TURN || !p->in_game", "(p->turn == 96 && p->in_game & 1) || !p->in_game"),
        ("the last round", "over should be true, but the bot says false"),
    ),
}


@needs("cc")
@pytest.mark.parametrize(("change", "finding"), BLOKUS_MISTAKES.values(), ids=BLOKUS_MISTAKES)
def test_a_mistake_in_blokus_is_found_and_drawn(checked, change, finding):
    status, report = checked("blokus", c_starter_with(*change))
    assert status == 1
    assert re.search(r"FAILED +(?:{})\n.*(?:{})".format(*finding), report), report
    assert len(re.findall(r"^ +\d+ +(?:\(?[.BYRG]\)? *){20}$", report, re.MULTILINE)) == 20


@needs("cc")
def test_the_saved_position_shows_the_mistake_again(checked):
    bot = c_starter_with("if (has_begun(p, color_to_move(p))) moves", "moves")
    _, report = checked("blokus", bot, "--recordings", "failures")
    saved = Path(re.search(r"as its stdin: (failures.*)", report)[1])
    assert "LEGAL|skip:true" in succeed(*bot, input=saved.read_text()).stdout


@pytest.mark.parametrize(
    ("flaw", "case", "seen"),
    [
        ("jumps", "first moves|a union in mid-round", "Surplus .* an enemy fish is in the way"),
        ("ends at once", "a union in mid-round", "over should be false"),
        ("union wins", "a union .*", "winner should be"),
        ("draws ties", "a union .*", "winner should be (ONE|TWO), but the bot says NONE"),
        ("credits the mover", "both united by one move|a union .*", "firstUnion should be ONE"),
        ("never blocked", "a team that cannot move", "over should be true"),
        ("counts points at the end", "a team that cannot move", "winner should be TWO"),
        ("block beats union", "a team that cannot move", "winner should be ONE"),
        ("long", "the last round", "over should be true"),
    ],
)
def test_a_mistake_in_piranhas_is_found_and_drawn(checked, flaw, case, seen):
    status, report = checked("piranhas", [*PIRANHAS_BOT, flaw])
    assert status == 1
    assert re.search(rf"FAILED +(?:{case})\n.*{seen}", report), report
    assert "# is a squid" in report


def test_rules_of_piranhas_that_follow_the_specification_pass_in_json(checked):
    status, report = checked("piranhas", [*PIRANHAS_BOT, "json"], "--format", "json")
    assert (status, report.count("ok   ")) == (0, 9), report


@pytest.mark.parametrize("seed", range(3))
def test_the_rare_cases_of_blokus_are_reached_with_any_seed(seed):
    def results(name):
        [case] = [case for case in BLOKUS.rules_check().cases if case.name == name]
        positions = case.positions(Random(seed))
        return [(p, p.after(move)) for p in positions for move in p.legal_moves()[-1::-50]]

    assert any(before.color == after.color for before, after in results("skips"))
    assert any(b.valid_colors != a.valid_colors for b, a in results("a colour dropping out"))
    assert {before.turn for before, after in results("the last round") if after.is_over} == {94, 95}
    for name, points in [("MONO last", 109), ("another last", 104)]:
        [case] = [c for c in BLOKUS.rules_check().cases if c.name == f"all pieces laid, {name}"]
        before = next(iter(case.positions(Random(seed))))
        assert before.after(before.legal_moves()[0]).points(before.color) == points


API_BOT = """
from turnwire.gateway.bot import Bot
class Mine(Bot):
    def move_requested(self):
        return self.legal_moves[0]
Mine.main()
"""
ANSWER = "import sys\nfor line in sys.stdin:\n  if 'RULES_' in line: print({!r}, flush=True)"


@pytest.mark.parametrize(
    ("bot", "patience", "seen"),
    [
        (RANDOM_BOT, 0.5, "No answer to RULES_REQUEST came within 0.5 s"),
        (python_bot(API_BOT), 60, "stderr: NotImplementedError: Mine does not define rules_req"),
    ],
)
def test_a_bot_that_does_not_answer_is_told_how(checked, bot, patience, seen):
    status, report = checked("blokus", bot, "--move-time", patience)
    assert status == 1
    assert seen in report
    assert "what it leads to: turn, over, scores, cells, pieces." in report
    assert "1 failed, 7 not checked" in report


@pytest.mark.parametrize(
    ("answer", "seen"),
    [
        ("RULES_END|", "Missing move: .* nor \\d+ other legal moves"),
        ("LEGAL|kind:MONO\nRULES_END|", "'LEGAL.kind:MONO' cannot be read: the move has no rot"),
        ("hello LEGAL|skip:true\nRULES_END|", "Ignored on stdout: 'hello LEGAL"),
        ("LEGAL|kind:MONO;rotation:NONE;isFlipped:0;x:-3;y:99\nRULES_END|", "Surplus move"),
    ],
)
def test_a_broken_answer_is_explained(checked, answer, seen):
    status, report = checked("blokus", python_bot(ANSWER.format(answer)), "--move-time", 60)
    assert status == 1
    assert re.search(seen, report), report


def test_a_move_in_another_spelling_is_a_repeat():
    rules = BLOKUS.rules_check()
    [case] = [case for case in rules.cases if case.name == "all pieces laid, MONO last"]
    position = next(iter(case.positions(Random(1))))
    lines = []
    for move in position.legal_moves():
        result = rules.result(position, position.after(move))
        result |= {"cells": result["cells"].values, "pieces": list(result["pieces"])}
        for spelling in {move, move._replace(rotation="LEFT")}:
            line = rules.move_line(spelling)
            lines.append(type(line)("LEGAL", line.data | result))
    assert rules.compare(position, lines, str) == len(position.legal_moves())


def test_a_game_without_such_a_check_names_those_with_one(checked):
    status, report = checked("sheep", RANDOM_BOT)
    assert status == 2
    assert "no check of sheep rules, only of blokus, piranhas" in report


def test_a_given_position_and_a_game_from_it_replace_the_cases(checked):
    flags = "--position", DATA / "captures/socha/piranhas-swarm.jsonl.gz", "--from-turn", 3
    status, report = checked("piranhas", [*PIRANHAS_BOT, "jumps"], *flags)
    assert status == 1
    assert re.search("FAILED +the given position\n.*Surplus move", report), report
    assert "Fix: specs/piranhas.md" in report
    status, report = checked("piranhas", [*PIRANHAS_BOT, "long"], *flags)
    assert re.search("FAILED +a game from there\n.*over should be true", report), report
