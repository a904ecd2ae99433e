"""`turnwire view FILE` in Chromium."""

import contextlib
import gzip
import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, WIDE, is_too_wide, url_of
from tests.support.captures import KEPT
from tests.support.programs import RANDOM_BOT, TURNWIRE, Program, python_bot, run

from .support import MARKUP, TALKER, is_cut_off, record


@pytest.fixture(scope="module")
def talkative(tmp_path_factory):
    return record(tmp_path_factory.mktemp("web") / "game.jsonl", "sheep", "--", *TALKER)


@pytest.fixture(scope="module")
def served(talkative):
    with contextlib.closing(Program([*TURNWIRE, "view", talkative, "--no-browser"])) as program:
        yield url_of(program)


@pytest.fixture
def view(stage, pages):
    def open_page(*words, **options):
        return pages.open(url_of(stage.turnwire("view", *words, "--no-browser")), **options)

    return open_page


def test_keys_slider_and_playing(pages, served):
    page = pages.open(served)
    caption = page.locator("#caption")
    expect(caption).to_contain_text("final position")
    for key, turn in [("Home", 0), ("ArrowRight", 1), ("Shift+ArrowRight", 11), ("ArrowLeft", 10)]:
        page.keyboard.press(key)
        expect(caption).to_contain_text(f"Turn {turn} ")
    page.get_by_role("slider").fill("56")
    expect(caption).to_contain_text("Turn 56 ")
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play").click()
    expect(caption).to_contain_text("final position")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_messages_stderr_search_and_chart(pages, served):
    page = pages.open(served)
    expect(page.locator("#outcome")).to_contain_text("RED")
    expect(page.locator("#chart .move")).to_have_count(30)
    expect(page.locator("#chart")).to_contain_text("limit 60 s")
    page.locator("#chart .move").nth(3).click()
    expect(page.locator("#caption")).to_contain_text("Turn 6 ")
    expect(page.locator(".leg.server")).to_contain_text(re.compile('turn="6".*sit:move', re.S))
    expect(page.locator(".leg.bot")).to_contain_text(re.compile(r"turn:6;.*MOVE\|sheep", re.S))
    page.keyboard.press("/")
    page.keyboard.type("PONDERING turn 14 <")
    expect(page.locator("#hits")).to_contain_text("1 message found")
    page.keyboard.press("Enter")
    expect(page.locator("#stderr pre")).to_have_text(rf"pondering turn 14 {MARKUP} \x07")
    expect(page.locator("#stderr mark")).to_have_text("pondering turn 14 <")
    expect(page.locator("main img")).to_have_count(0)


def test_an_unknown_season_is_a_tree_and_names_are_text(view, tmp_path):
    name = MARKUP.replace("<", "&lt;")
    state = f'<state turn="4"><board><hare name="{name}"/></board></state>'
    (tmp_path / "replay.xml").write_text(
        f'<protocol><room roomId="r"><data class="memento">{state}</data></room></protocol>'
    )
    page = view(tmp_path / "replay.xml")
    hare = page.locator(".tree details details li")
    expect(hare).to_have_text(f"hare name: {MARKUP}")
    page.locator(".tree summary", has_text="board").click()
    expect(hare).to_be_hidden()


def test_a_damaged_recording_shows_what_is_readable(view, talkative, tmp_path):
    lines = talkative.read_bytes().splitlines(keepends=True)
    (tmp_path / "broken.jsonl").write_bytes(b"".join([*lines[:60], b"{oops\n", *lines[60:]]))
    page = view(tmp_path / "broken.jsonl")
    expect(page.locator(".notice")).to_contain_text("is damaged in line 61")
    expect(page.locator("#board svg").first).to_be_visible()
    expect(page.locator("#outcome")).to_contain_text("No result")
    packed = gzip.compress(b"".join(lines))
    (tmp_path / "cut.jsonl.gz").write_bytes(packed[: len(packed) // 2])
    page = view(tmp_path / "cut.jsonl.gz")
    expect(page.locator("#notices")).to_contain_text("is cut short at byte")
    expect(page.locator("#board svg").first).to_be_visible()


def test_each_connection_of_a_capture_can_be_chosen(view):
    page = view(KEPT / "gomoku" / "win.jsonl.gz")
    expect(page.locator("#caption")).to_contain_text("as black sees it")
    page.get_by_label("Game", exact=True).select_option(label="#1 · gomoku · white · loss")
    expect(page.locator("#caption")).to_contain_text("as white sees it")
    expect(page.locator("#outcome h3")).to_have_text("black wins")
    expect(page.locator(".leg.bot")).to_contain_text("OUTCOME|result:loss")


@pytest.mark.parametrize(("label", "choice"), [("Game", "1"), ("Speed", "0.5")])
def test_the_keys_work_after_a_choice_from_a_list(view, label, choice):
    page = view(KEPT / "gomoku" / "win.jsonl.gz")
    expect(page.locator("#caption")).to_contain_text("final position")
    chosen = page.get_by_label(label, exact=True)
    chosen.select_option(choice)
    chosen.focus()
    expect(page.locator("#caption")).to_contain_text("final position")
    for key, text in [("Home", "Turn 0 "), ("ArrowRight", "Turn 1 "), ("End", "final position")]:
        page.keyboard.press(key)
        expect(page.locator("#caption")).to_contain_text(text)
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(chosen).to_have_value(choice)


def test_a_match_is_a_table_with_forfeits_first(view, tmp_path):
    code = f"""
import sys
for line in sys.stdin:
    if line.startswith("WELCOME") and "seat:TWO" in line:
        sys.exit("\\33[31m" + {MARKUP!r} + "\\33[0m")
    if line.startswith("MOVE|"):
        move = line
    if line.startswith("MOVE_REQUEST"):
        print(move, end="", flush=True)
"""
    bots = [word for bot in (python_bot(code), RANDOM_BOT) for word in ("--bot", shlex.join(bot))]
    flags = ["--games", 2, "--jobs", 1, "--move-time", 60, "--out", tmp_path / "match"]
    done = run([*TURNWIRE, "match", "piranhas", *bots, *flags])
    assert done.returncode == 0, done.stderr
    page = view(tmp_path / "match", viewport=PHONE)
    rows = page.locator(".games tbody tr")
    expect(rows).to_have_text([re.compile("^Game 2.*crash", re.S), re.compile("^Game 1")])
    expect(rows.first.locator("pre")).to_have_text(MARKUP)
    assert not is_too_wide(page)
    assert not is_cut_off(page.locator(".games"))
    page.get_by_role("link", name="Game 2").click()
    expect(page.locator("#board svg").first).to_be_visible()
    page.get_by_role("link", name="Back").click()
    expect(rows).to_have_count(2)


@pytest.mark.parametrize("viewport", [WIDE, PHONE])
def test_the_chart_has_its_size_when_it_is_first_drawn(pages, served, viewport):
    page = pages.open(
        served,
        viewport,
        script="""new MutationObserver(() => {
            const chart = document.querySelector(".chart");
            if (chart) window.firstScale ??= chart.clientWidth / chart.viewBox.baseVal.width;
        }).observe(document, { childList: true, subtree: true })""",
    )
    expect(page.locator(".chart")).to_be_visible()
    assert page.evaluate("firstScale") == pytest.approx(1, abs=0.05)


def test_keys_on_the_slider_and_in_a_wide_message(pages, served):
    page = pages.open(served)
    caption = page.locator("#caption")
    expect(caption).to_contain_text("final position")
    for key, turn in [
        ("Home", 0),
        ("Shift+ArrowRight", 10),
        ("ArrowRight", 11),
        ("Shift+ArrowLeft", 1),
    ]:
        page.get_by_role("slider").press(key)
        expect(caption).to_contain_text(f"Turn {turn} ")
    message = page.locator(".leg.bot pre", has_text="BEGIN|GameState")
    message.press("ArrowRight")
    assert "Turn 1 " in caption.inner_text()
    expect(message).not_to_have_js_property("scrollLeft", 0)
