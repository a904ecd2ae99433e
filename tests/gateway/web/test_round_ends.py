"""The end of a deal, a hand or a round stays in sight on a phone, while the game goes on."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, is_too_wide, url_of
from tests.support.captures import KEPT

from .support import NO_PAUSES, play_from_the_list

PLAY_UNTIL = """async (selector) => {
    const isAsked = () => document.querySelector("#caption.asked");
    while (!document.querySelector(selector)) {
        if (isAsked()) {
            document.getElementById("board").scrollIntoView({ block: "end" });
            document.querySelector("#moves button").click();
        }
        await new Promise((resolve) => setTimeout(resolve, 10));
    }
}"""


@pytest.fixture
def after_a_round(stage, pages):
    """A page that is asked for its first move of the second round."""

    def of_game(game, *flags):
        words = ("play", game, "--human", "--web", 0, "--seed", 3, "--move-time", 9000, *flags)
        page = pages.open(url_of(stage.turnwire(*words)), PHONE, NO_PAUSES)
        expect(page.locator("#board .drawing")).to_be_visible()
        page.evaluate(PLAY_UNTIL, "main:has(#recap *) .asked")
        expect(page.locator("#recap")).to_be_in_viewport(ratio=0.99)
        assert not is_too_wide(page)
        return page

    return of_game


def cells(page):
    return [row.locator("td").all_inner_texts() for row in page.locator("#recap tbody tr").all()]


def test_a_kierki_deal(after_a_round, tmp_path):
    deal = (KEPT / "kierki/wrong.deals.txt").read_text()
    (tmp_path / "deals").write_text(deal * 2)
    page = after_a_round("kierki", "--deals", tmp_path / "deals")
    expect(page.locator("#board header")).to_contain_text("Deal 2 · trick 1")
    expect(page.locator("#recap h3")).to_contain_text("Deal 1 is over")
    (aim, *points), (_, *totals) = cells(page)
    assert (aim, sum(map(int, points))) == ("No hearts", 13)
    assert totals == page.locator("#board .score").all_inner_texts()

    play_from_the_list(page)
    expect(page.locator("#board header")).to_contain_text("trick 2")
    expect(page.locator("#recap h3")).to_contain_text("Deal 1 is over")
    page.get_by_label("Close").click()
    play_from_the_list(page)
    expect(page.locator("#board header")).to_contain_text("trick 3")
    expect(page.locator("#recap")).to_be_hidden()


def test_a_poker_showdown_and_then_the_result(after_a_round):
    page = after_a_round("poker", "--hands", 2, "--players", 3)
    expect(page.locator("#board .middle")).to_contain_text("Hand 2")
    expect(page.locator("#recap h3")).to_contain_text("hand 1")
    expect(page.locator("#recap").get_by_role("img", name=" of ")).to_have_count(15)
    for needed in ("[data-key=call]", "#clock"):
        page.locator(needed).click(trial=True, scroll="none")  # in sight, and not covered

    page.evaluate(PLAY_UNTIL, "#outcome *")
    expect(page.locator("#outcome")).to_be_in_viewport(ratio=1)
    expect(page.locator("#recap h3")).to_contain_text("hand 2")


def test_a_jaipur_round(after_a_round):
    page = after_a_round("jaipur", "--turn-limit", 14)
    expect(page.locator("#board .market")).to_contain_text("round 2")
    expect(page.locator("#recap h3")).to_have_text("Round 1 is over: the seal goes to B.")
    assert cells(page) == [["A", "12", "0", "5", "17"], ["B", "32", "4", "0", "36"]]


def test_a_recap_that_fails_leaves_the_game_playable(stage, pages):
    broken = """export { draw } from "./drawing.js?real";
        export function recap() { throw Error("oops"); }"""
    page = pages.open("about:blank")
    page.route(
        re.compile(r"drawing\.js$"),
        lambda route: route.fulfill(body=broken, content_type="text/javascript"),
    )
    page.goto(url_of(stage.turnwire("play", "gomoku", "--human", "--web", 0, "--no-timeout")))
    expect(page.locator("#notices")).to_contain_text("oops")
    expect(page.locator("#about")).to_be_hidden()
    page.locator("[data-key='7,7']").click()
    expect(page.locator(".counter")).to_have_text("3 / 3")
