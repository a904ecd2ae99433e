"""The text board and the buttons that any Rules class gets."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, is_too_wide, url_of
from tests.support.programs import TURNWIRE, run
from tests.support.rules import CARDS, DICE, cards_in

from .support import record


def moves_on(page):
    return page.get_by_role("group", name="Moves").get_by_role("button")


def test_a_game_is_played_by_clicking_and_no_other_hand_reaches_the_page(stage, pages):
    game = stage.turnwire("play", CARDS, "--human", "--web", 0, "--seed", 1)
    page, frames = pages.open("about:blank"), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(str(f))))
    page.goto(url_of(game))
    for trick in range(4):
        expect(page.locator(".counter")).to_have_text(f"{3 * trick + 1} / {3 * trick + 1}")
        moves_on(page).first.click()
    game.says("game over")
    expect(page.locator(".counter")).to_have_text("13 / 13")
    assert len(cards_in(page.get_by_role("group", name="Board").inner_text())) == 1
    before_the_result = "".join(frames).partition("RESULT")[0]
    assert len(cards_in(before_the_result)) == 5


def test_a_moves_name_stays_text_on_a_phone(stage, pages):
    page = pages.open(
        url_of(stage.turnwire("play", DICE, "--human", "--web", 0, "--seed", 1)), PHONE
    )
    expect(moves_on(page)).to_have_text(['keep: it, <all> & "more"; 100% |ü', "7"])
    moves_on(page).first.click()
    expect(page.locator(".counter")).to_have_text("2 / 2")
    assert not is_too_wide(page)


@pytest.mark.needs_package("pyspiel")
def test_an_exported_game_whose_name_has_parameters_is_drawn(pages, tmp_path):
    recording = record(tmp_path / "go.jsonl", "openspiel:go(board_size=3)", "-a")
    assert run([*TURNWIRE, "view", recording, "--export", tmp_path / "site"]).returncode == 0
    page = pages.open((tmp_path / "site/index.html").as_uri())
    expect(page.get_by_role("group", name="Board")).to_contain_text("ABC")
