"""What the pages say when a game ends, in Chromium."""

import gzip
import json
import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, is_too_wide, url_of
from tests.support.programs import TURNWIRE, python_bot, run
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
    """A match whose one game Anna forfeits."""
    folder = tmp_path_factory.mktemp("forfeited")
    (folder / "crasher.py").write_text(CRASHER)
    command = shlex.join([HANGER[0], str(folder / "crasher.py")])
    (folder / "bots.csv").write_text(f"name,command\nAnna,{command}\nBen,builtin:random\n")
    flags = ["--games", 1, "--jobs", 1, "--move-time", 60, "--out", folder / "match"]
    done = run([*TURNWIRE, "match", "piranhas", "--bots", folder / "bots.csv", *flags])
    assert done.returncode == 0, done.stderr
    return folder / "match"


def expect_forfeit(page):
    expect(page.locator("#outcome h3")).to_have_text("TWO wins: Ben")
    expect(page.locator(".outcome > p")).to_contain_text("Anna as ONE forfeits (crash): the bot")
    expect(page.locator("#outcome td")).to_have_text([re.compile("ONE Anna.*crash"), "TWO Ben"])


def test_a_forfeit_has_its_result_and_its_traceback(view, forfeited):
    [recording] = forfeited.glob("recordings/*")
    page = view(recording)
    expect_forfeit(page)
    box = page.locator("#stderr pre")
    assert box.inner_text().rstrip().endswith(f"ValueError: {MARKUP}")
    assert box.evaluate("box => box.scrollHeight - box.scrollTop - box.clientHeight") < 2
    page.get_by_label("Search").fill("valueerror: <img")
    expect(page.locator("#hits")).to_contain_text("1 message found")
    shown = run([*TURNWIRE, "show", recording, "--summary"]).stdout
    assert "loss in turn 2\n    Cause: Anna as ONE forfeits (crash): the bot crashed" in shown
    assert "Players: Anna as ONE; Ben as TWO\n" in shown


def test_a_match_whose_recordings_do_not_hold_the_result(view, pages, forfeited, tmp_path):
    """As the first release wrote them."""
    (tmp_path / "old/recordings").mkdir(parents=True)
    for path in filter(lambda path: path.is_file(), forfeited.rglob("*")):
        content = path.read_bytes()
        if path.suffix == ".gz":
            header, _, rest = gzip.decompress(content).partition(b"\n")
            header = {key: value for key, value in json.loads(header).items() if key != "match"}
            content = gzip.compress(json.dumps(header).encode() + b"\n" + rest)
        (tmp_path / "old" / path.relative_to(forfeited)).write_bytes(content)
    assert main(["view", str(tmp_path / "old"), "--export", str(tmp_path / "site")]) == 0
    for page in view(tmp_path / "old"), pages.open((tmp_path / "site/index.html").as_uri()):
        page.get_by_role("link", name="Game 1").click()
        expect_forfeit(page)


def test_an_exported_recording_keeps_its_forfeit_but_not_the_names(pages, forfeited, tmp_path):
    assert main(["view", str(*forfeited.glob("recordings/*")), "--export", str(tmp_path)]) == 0
    page = pages.open((tmp_path / "index.html").as_uri())
    expect(page.locator("#outcome h3")).to_have_text("TWO wins")
    assert "Anna" not in page.content()


def test_fallback_moves_are_marked(pages, tmp_path):
    path = record(tmp_path / "r", "sheep", "--fallback-after", 50, "--", *python_bot(CRASHER))
    assert main(["view", str(path), "--export", str(tmp_path / "site")]) == 0
    page = pages.open((tmp_path / "site/index.html").as_uri())
    expect(page.locator("#outcome")).to_contain_text("The gateway played 29 moves for the bot")
    expect(page.locator("#chart .move text")).to_have_text(["F"] * 29)
    page.locator("#chart .move").nth(1).click()
    expect(page.locator("#caption")).to_contain_text(re.compile("Turn 2 .*fallback"))
    expect(page.locator("#outcome")).to_contain_text(re.compile(r"crashed.*played MOVE\|sheep"))
    page.keyboard.press("Home")
    expect(page.locator("#caption")).not_to_contain_text("fallback")
    assert "Fallback: 29 moves\n" in run([*TURNWIRE, "show", path, "--summary"]).stdout
