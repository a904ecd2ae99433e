import base64
import gzip
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.gateway.match.classroom import PLAYING, play_class
from tests.gateway.match.support import PATIENT, bot, play
from tests.support.browser import PHONE, is_too_wide
from tests.support.programs import TURNWIRE, posix_only, run
from turnwire.gateway.commands.turnwire import main

from .support import GAMES

SHORT = {"jaipur": ("--turn-limit", 4), "poker": ("--hands", 1)}


def export(source, site, *flags):
    return main(["view", str(source), "--export", str(site), *flags])


def text_of(site):
    """All that the folder holds, with the pages' events unpacked."""
    text = b"".join(path.read_bytes() for path in site.rglob("*") if path.is_file())
    events = re.findall(rb'id="saved-events">([^<]+)', text)
    return b"".join([text, *map(gzip.decompress, map(base64.b64decode, events))]).decode()


@posix_only
def test_a_class_tournament_opens_from_disk(pages, tmp_path):
    play_class(tmp_path)
    for recording in sorted((tmp_path / "results/recordings").iterdir())[2:]:
        recording.unlink()  # to save time
    assert export(tmp_path / "results", tmp_path / "site") == 0
    assert str(tmp_path) not in text_of(tmp_path / "site")
    site = (tmp_path / "site").rename(tmp_path / "9b #1 ü")
    shutil.rmtree(tmp_path / "results")

    page, loaded = pages.open("about:blank", viewport=PHONE, offline=True), []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto((site / "index.html").as_uri())
    expect(page.locator(".standings tbody tr")).to_have_count(6)
    assert sorted(page.locator(".standings .name").all_text_contents()) == PLAYING
    ranks, points = (
        [*map(float, page.locator(f".standings td[data-head='{head}']").all_text_contents())]
        for head in ("#", "Points")
    )
    assert ranks == sorted(ranks) == [1 + sum(p > own for p in points) for own in points]
    rows = [row.locator("td").all_text_contents() for row in page.locator(".cross tbody tr").all()]
    assert [sum(float(cell) for cell in row[2:] if cell != "\N{EN DASH}") for row in rows] == points
    reasons = [re.compile("cut off.*ZIP is damaged$"), re.compile("no numpy.*crashed.*over$")]
    expect(page.locator(".skipped")).to_have_text(reasons)
    assert not is_too_wide(page)

    page.get_by_role("link", name="Game 1").click()
    expect(page.locator("#title")).to_have_text("Game 1: Anna as ONE, Ben as TWO")
    expect(page.locator("#caption")).to_contain_text("final position")
    expect(page.locator("#board .drawing")).to_be_visible()
    boards = set()
    for turn, key in enumerate(["Home", "ArrowRight", "ArrowRight"]):
        page.keyboard.press(key)
        expect(page.locator("#caption")).to_contain_text(f"Turn {turn} ")
        boards.add(page.locator("#board .field").inner_html())
    assert len(boards) == 3
    page.get_by_role("link", name="Back").click()
    expect(page.locator(".cross")).to_be_visible()
    assert all(url.startswith((site.as_uri(), "data:")) for url in loaded)


@pytest.mark.parametrize("game", GAMES)
def test_each_game_has_its_drawing_and_its_styles(game, pages, tmp_path):
    [played] = play(
        game,
        bot("2=sys.exit()"),
        flags=(*PATIENT, *SHORT.get(game, ()), "--record-all", "--out", "-"),
    )
    (tmp_path / "game.jsonl.gz").write_bytes(played.recording)
    assert export(tmp_path / "game.jsonl.gz", tmp_path / "site") == 0
    page = pages.open((tmp_path / "site/index.html").as_uri(), offline=True)
    expect(page.locator("#board .drawing")).to_be_visible()
    assert page.evaluate("[...document.styleSheets].some(({ href }) => href.includes('/games/'))")


def test_the_path_of_a_bot_that_cannot_start_is_a_detail(tmp_path):
    flags = ["-a", "--opponent", "annas-bot", "--record", tmp_path / "r"]
    assert run([*TURNWIRE, "play", "sheep", *flags]).returncode == 1
    assert export(tmp_path / "r", tmp_path / "site") == 0
    text = text_of(tmp_path / "site")
    assert '"cause":"cannot start the bot"' in text
    assert "annas-bot" not in text


def test_details_are_exported_only_when_asked_for(tmp_path, capfd):
    talker = bot("1=print('on' + 'stdout')", "2=sys.exit('on' + 'stderr')")
    flags = ["--games", 1, "--jobs", 1, "--out", tmp_path / "out", *PATIENT]
    assert main(["match", "gomoku", "--bot", talker, *map(str, flags)]) == 0
    for flags in (["--with-details"], []):
        assert export(tmp_path / "out", tmp_path / "site", *flags) == 0
        text = text_of(tmp_path / "site")
        assert {word in text for word in ("onstdout", "onstderr", "bot.py")} == {bool(flags)}
    assert "Game 1: Bot 1 as black, builtin:random as white" in text

    assert export(tmp_path / "missing", tmp_path / "site") == 1
    assert text_of(tmp_path / "site") == text
    assert export(tmp_path / "out", tmp_path) == 1
    assert "holds other files" in capfd.readouterr().err
