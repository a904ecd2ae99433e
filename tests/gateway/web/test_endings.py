"""What the pages say when a game ends, in Chromium."""

import base64
import gzip
import os
import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, is_too_wide, url_of
from tests.support.captures import DATA
from tests.support.programs import TURNWIRE, python_bot, run
from tests.support.reviewed import dump, load
from turnwire.gateway.commands.turnwire import main

from .support import MARKUP, record

CRASHER = f"""
import sys
moves, requests = [], 0
for line in sys.stdin:
    if line.startswith("BEGIN|LegalMoves"):
        moves = []
    elif line.startswith("MOVE|"):
        moves.append(line)
    elif line.startswith("MOVE_REQUEST"):
        requests += 1
        if requests == 1:
            print(moves[0], end="", flush=True)
        else:
            sys.stderr.write("a move\\n" * 9000)
            raise ValueError({MARKUP!r})
"""
RELEASED_MATCH = DATA / "matches/version-1"
HANGER = python_bot("import sys; print('loading', file=sys.stderr, flush=True); sys.stdin.read()")


@pytest.fixture
def play_against(stage, pages):
    def open_page(game, opponent, *flags):
        flags = ("--human", "--web", 0, "--opponent", shlex.join(opponent), *flags)
        return pages.open(url_of(stage.turnwire("play", game, *flags)), viewport=PHONE)

    return open_page


@pytest.fixture
def view(stage, pages):
    return lambda path: pages.open(url_of(stage.turnwire("view", path, "--no-browser")))


@pytest.mark.parametrize(
    ("game", "seat", "headline", "cause"),
    [
        ("piranhas", "TWO", "You win!", "ONE left the game"),
        ("sheep", "BLUE", "You win!", "RED left the game"),
        ("kierki", "W", "No result", "left the game"),
    ],
)
def test_your_own_bot_crashes(play_against, game, seat, headline, cause):
    crasher = python_bot(f"""
import sys
for line in sys.stdin:
    if line.startswith("MOVE_REQUEST"):
        raise ValueError({MARKUP!r})
""")
    page = play_against(game, crasher, "--seat", seat, "--seed", 1)
    expect(page.locator("#outcome h3")).to_have_text(headline)
    expect(page.locator(".outcome > p")).to_contain_text(cause)
    expect(page.locator("#board .drawing")).to_be_visible()
    expect(page.locator(".to-move")).to_have_count(0)
    expect(page.locator(".report")).to_contain_text("the bot crashed with exit status 1")
    assert page.locator(".report pre").inner_text().endswith(f"ValueError: {MARKUP}")
    assert not re.search("Unknown|Spiel|unkte|Schwarm", page.locator("main").inner_text())
    assert not is_too_wide(page)


def test_your_own_bot_is_mistyped(play_against):
    page = play_against("piranhas", [HANGER[0], "no-such-bot.py"], "--seat", "TWO")
    expect(page.locator(".report pre")).to_contain_text(re.compile("can't open.*no-such-bot.py"))
    page = play_against("piranhas", ["no-such-program"])
    expect(page.locator("#outcome")).to_contain_text("cannot start the bot 'no-such-program'")


def test_your_own_bot_hangs(play_against):
    page = play_against("piranhas", HANGER, "--seat", "TWO")
    expect(page.locator("#notices")).to_contain_text(re.compile("bot at ONE.*flush=True"))
    page = play_against("piranhas", HANGER, "--seat", "TWO", "--move-time", 0.4)
    expect(page.locator(".outcome > p")).to_have_text("ONE sent no move within 0.4 s")
    expect(page.locator(".report")).to_contain_text(re.compile("flush=True.*loading", re.S))
    expect(page.locator("#notices")).to_be_empty()


@pytest.fixture(scope="module")
def forfeited(tmp_path_factory):
    """The temporary folder of a match without --out, whose one game Anna forfeits."""
    folder = tmp_path_factory.mktemp("forfeited")
    (folder / "crasher.py").write_text(CRASHER)
    command = shlex.join([HANGER[0], str(folder / "crasher.py")])
    (folder / "bots.csv").write_text(f"name,command\nAnna,{command}\nBen,builtin:random\n")
    flags = ["--games", 1, "--jobs", 1, "--move-time", 60, "--bots", folder / "bots.csv"]
    done = run([*TURNWIRE, "match", "piranhas", *flags], env=os.environ | {"TMPDIR": str(folder)})
    assert done.returncode == 0, done.stderr
    return next(folder.glob("turnwire-match-*"))


def test_a_forfeit_has_its_result_and_its_traceback(view, forfeited):
    [recording] = forfeited.glob("recordings/*")
    page = view(recording)
    expect(page.locator("#outcome h3")).to_have_text("TWO wins: Ben")
    expect(page.locator(".outcome > p")).to_contain_text("Anna as ONE forfeits (crash): the bot")
    expect(page.locator("#outcome td")).to_have_text([re.compile("ONE Anna.*crash"), "TWO Ben"])
    expect(page.locator(".winner .who b")).to_have_text("TWO")
    expect(page.locator(".to-move")).to_have_count(0)
    box = page.locator("#stderr pre")
    assert box.inner_text().rstrip().endswith(f"ValueError: {MARKUP}")
    assert box.evaluate("box => box.scrollHeight - box.scrollTop - box.clientHeight") < 2
    page.get_by_label("Search").fill("valueerror: <img")
    expect(page.locator("#hits")).to_contain_text("1 message found")
    shown = run([*TURNWIRE, "show", recording, "--summary"]).stdout
    assert "loss in turn 2\n    Cause: Anna as ONE forfeits (crash): the bot crashed" in shown
    assert "Players: Anna as ONE; Ben as TWO\n" in shown


def test_a_forfeit_is_known_outside_its_folder(forfeited, tmp_path, capfd):
    assert main(["show", shutil.copy(*forfeited.glob("recordings/*"), tmp_path), "--summary"]) == 0
    assert "loss in turn 2\n    Cause: ONE forfeits: the bot crashed" in capfd.readouterr().out


def test_a_game_that_breaks_off_for_every_seat_is_no_forfeit(forfeited, tmp_path, capfd):
    """As after a fault in a plugin's rules."""
    header, *entries = load(*forfeited.glob("recordings/*"))
    both = [entry | {"conn": conn} for entry in entries for conn in (0, 1)]
    (tmp_path / "r").write_bytes(dump([header, *both]))
    assert main(["show", str(tmp_path / "r"), "--summary"]) == 0
    assert re.findall("no result|forfeits", capfd.readouterr().out) == ["no result"] * 2


def test_a_match_of_the_first_release_has_its_forfeit(view):
    page = view(RELEASED_MATCH)
    page.get_by_role("link", name="Game 1").click()
    expect(page.locator("#outcome h3")).to_have_text("white wins: builtin:greedy")
    expect(page.locator(".outcome > p")).to_contain_text("./bot as black forfeits (crash): the bot")


@pytest.mark.parametrize(
    ("source", "name"), [("", "game-1.html"), ("recordings/game-000001.jsonl.gz", "index.html")]
)
def test_an_export_has_the_forfeit_without_commands_or_stderr(pages, tmp_path, source, name):
    assert main(["view", str(RELEASED_MATCH / source), "--export", str(tmp_path)]) == 0
    page = pages.open((tmp_path / name).as_uri())
    expect(page.locator("#outcome h3")).to_have_text("white wins: builtin:greedy")
    expect(page.locator(".outcome > p")).to_contain_text("Bot 1 as black forfeits (crash): the bot")
    events = gzip.decompress(base64.b64decode(page.locator("#saved-events").text_content()))
    assert re.findall(rb"\./bot|out of ideas|Bot 1 as black forfeits", events) == [
        b"Bot 1 as black forfeits"
    ]


def test_fallback_moves_are_marked(pages, tmp_path):
    path = record(tmp_path / "r", "sheep", "--fallback-after", 50, "--", *python_bot(CRASHER))
    assert main(["view", str(path), "--export", str(tmp_path / "site")]) == 0
    page = pages.open((tmp_path / "site/index.html").as_uri())
    expect(page.locator("#outcome")).to_contain_text("The gateway played 29 moves for the bot")
    expect(page.locator("#chart .move text")).to_have_text(["F"] * 29)
    assert page.locator(".chart").bounding_box()["height"] < 100
    page.locator("#chart .move").nth(1).click()
    expect(page.locator("#caption")).to_contain_text(re.compile("Turn 2 .*fallback"))
    expect(page.locator("#outcome")).to_contain_text(re.compile(r"crashed.*played MOVE\|sheep"))
    page.keyboard.press("Home")
    expect(page.locator("#caption")).not_to_contain_text("fallback")
    assert "Fallback: 29 moves\n" in run([*TURNWIRE, "show", path, "--summary"]).stdout
