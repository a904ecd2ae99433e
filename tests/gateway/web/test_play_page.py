"""The page around a person's game: between moves, in earlier positions and at the end."""

import itertools
import os
import re
import shlex
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, url_of
from tests.support.programs import TURNWIRE, posix_only, python_bot

from .support import GAMES, NO_PAUSES, play_from_the_list

SILENT = ("--opponent", shlex.join(python_bot("import sys; sys.stdin.read()")))
LEAVES_WHEN_ASKED = "import sys; any(line.startswith('MOVE_REQUEST') for line in sys.stdin)"
HOLD_MOVES_BACK = "() => { WebSocket.prototype.send = () => {}; }"
GOALS = {
    "blokus": "Cover more squares",
    "gomoku": re.compile("five", re.I),
    "jaipur": "Win two rounds",
    "kierki": "fewest points",
    "piranhas": "heaviest swarm",
    "poker": "all the chips",
    "sheep": "more points after 60 turns",
}


def when_asked(page):
    expect(page.locator("#caption")).to_contain_text("Your move")
    expect(page.locator("#board .drawing")).to_be_visible()
    return page


@pytest.fixture
def sit(stage, pages):
    def asked_to_move(game, *flags, limit=None, **options):
        timing = ("--move-time", limit) if limit else ("--no-timeout",)
        program = stage.turnwire("play", game, "--human", "--web", 0, "--seed", 3, *timing, *flags)
        script = None if limit else NO_PAUSES
        return when_asked(pages.open(url_of(program), script=script, **options))

    return asked_to_move


@pytest.fixture
def choose(first_page, pages):
    """Cheaper than `sit`, for a test that needs no flags."""

    def asked_to_move(game, **options):
        page = pages.open(first_page, script=NO_PAUSES, **options)
        page.get_by_label(f"Play {game}").click()
        return when_asked(page)

    return asked_to_move


@pytest.mark.parametrize("game", GAMES)
def test_a_page_gives_the_goal_and_holds_still_after_a_move(choose, game):
    page = choose(game, viewport=PHONE)
    expect(page.locator("#about p").first).to_contain_text(GOALS[game])
    expect(page.locator("#about p").nth(1)).to_be_visible()
    marks = page.locator("#board").get_by_text(re.compile("^to move$", re.I))
    expect(marks.first).to_be_visible()
    top = "document.getElementById('stepper').offsetTop"
    before = page.evaluate(top)

    page.evaluate(HOLD_MOVES_BACK)
    play_from_the_list(page)
    expect(page.locator("#caption")).to_contain_text("Waiting")
    assert marks.count() == 0
    assert page.evaluate(top) == pytest.approx(before, abs=1)


def test_a_game_that_is_gone_leads_to_the_first_page(first_page, pages):
    page = pages.open(f"{first_page}play/gone")
    expect(page.get_by_role("main")).to_contain_text("This game is no longer here")
    page.get_by_role("link", name="first page").click()
    expect(page.get_by_label("Play sheep")).to_be_visible()
    assert "404" in pages.errors.pop()


def test_a_kierki_card_lies_on_the_table_at_once_and_after_a_reload(sit):
    page = sit("kierki", *SILENT)
    card = page.locator(".hand button:enabled").last
    name = card.get_by_role("img").get_attribute("aria-label")
    card.click()
    for _ in range(2):
        expect(page.locator(".trick.open .near").get_by_label(name)).to_be_visible()
        expect(page.locator(".hand .card")).to_have_count(12)
        expect(page.locator(".to-move")).to_have_count(0)
        page.reload()


def test_the_list_stays_open_and_keeps_the_focus(choose):
    page = choose("gomoku")
    play_from_the_list(page)
    for count in (3, 5):
        expect(page.locator(".counter")).to_have_text(f"{count} / {count}")
        expect(page.locator("#caption")).to_contain_text("Your move")
        expect(page.get_by_role("button", name="Play this move")).to_be_focused()
        page.keyboard.press("Enter")


def test_the_second_click_of_a_double_click_makes_no_move(sit):
    page = sit("poker")
    call, counter = page.locator("[data-key=call]"), page.locator(".counter")
    call.click()
    expect(page.locator("#caption")).to_contain_text("Your move")
    position = counter.inner_text()
    for target in (call, page.get_by_label("Previous position"), page.locator("#stepper input")):
        target.hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        assert "Your move" in page.locator("#caption").inner_text()
        assert counter.inner_text() == position


def test_an_earlier_position_says_that_a_move_is_due_and_leads_back(sit):
    page = sit("gomoku", "--seat", "white")
    reminder = page.get_by_role("alert")
    expect(reminder).to_be_hidden()
    page.get_by_label("Previous position").click()
    expect(reminder).to_contain_text("It is your turn")
    reminder.get_by_role("button", name="Back to the game").click()
    expect(page.locator("#caption")).to_contain_text("Your move")
    expect(reminder).to_be_hidden()
    expect(page.locator("#board [role=button]:focus")).to_have_count(1)


def test_the_clock_runs_on_through_a_reload_and_a_refusal_and_runs_out(sit):
    page = sit("gomoku", limit=900, viewport=PHONE | {"height": 500})

    def time_left():
        expect(page.locator("#caption")).to_contain_text("Your move")
        return page.evaluate("document.querySelector('#clock progress').value")

    expect(page.locator("#clock")).to_have_text(re.compile(r"8\d\d s"))
    before = time_left()
    page.clock.install()
    page.reload()
    assert time_left() < before
    page.evaluate(
        """() => {
            const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (text) {
                send.call(this, text.replace(/"x":\\d+/, '"x":99'));
            };
        }"""
    )
    play_from_the_list(page)
    expect(page.locator("#notices p")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") > 100
    assert time_left() < before
    page.clock.fast_forward(900_000)
    expect(page.locator("#clock")).to_have_text("Your time is up")


def test_no_link_outlasts_the_command(sit):
    page = sit("gomoku", "--opponent", shlex.join(python_bot(LEAVES_WHEN_ASKED)))
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Messages").click()
    expect(popup.value.locator("#board .drawing")).to_be_visible()
    play_from_the_list(page)
    expect(page.locator("#caption")).to_contain_text("Game over")
    expect(popup.value.locator("#tools")).to_contain_text("ended")
    for each in (page, popup.value):
        expect(each.get_by_role("link")).to_have_count(0)


def test_the_values_of_jaipurs_piles_stand_apart_on_a_phone(choose):
    piles = choose("jaipur", viewport=PHONE).locator(".tokens > [title] > small")
    boxes = [pile.bounding_box() for pile in piles.all()]
    gaps = [right["x"] - left["x"] - left["width"] for left, right in itertools.pairwise(boxes)]
    assert len(gaps) == 5
    assert min(gaps) >= 8


@posix_only
def test_messages_still_opens_while_the_command_stays_in_a_terminal(pages):
    words = ("play", "gomoku", "--human", "--web", 0, "--no-timeout")
    opponent = ("--opponent", shlex.join(python_bot(LEAVES_WHEN_ASKED)))
    ours, terminal = os.openpty()
    with open(ours, "rb", buffering=0) as screen, open(terminal, "rb") as keyboard:
        program = subprocess.Popen(
            map(str, [*TURNWIRE, *words, *opponent]), stdin=keyboard, stderr=terminal
        )
        try:
            while not (said := re.search(rb"play at (\S+)", screen.readline())):
                pass
            page = pages.open(said[1].decode())
            play_from_the_list(page)
            expect(page.locator("#caption")).to_contain_text("Game over")
            with page.expect_popup() as popup:
                page.get_by_role("link", name="Messages").click()
            expect(popup.value.locator("#caption")).to_contain_text("final position")
            expect(popup.value.locator("#board .drawing")).to_be_visible()
        finally:
            pages.close()  # or one that still loads something would log an error
            program.kill()
            program.wait()
