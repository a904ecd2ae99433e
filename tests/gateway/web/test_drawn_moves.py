"""Moves made in each game's drawing, by pointer and by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, is_too_wide, url_of

from .support import NO_PAUSES


class Table:
    """A page that plays, and the moves that it has sent."""

    def __init__(self, page):
        self.page = page
        self.board = page.locator("#board")
        self.press = page.keyboard.press
        self.wait()
        page.evaluate(
            """() => {
                const send = WebSocket.prototype.send;
                window.sent = [];
                WebSocket.prototype.send = function (text) {
                    sent.push(JSON.parse(text).move.data);
                    send.call(this, text);
                };
            }"""
        )

    def wait(self):
        expect(self.page.locator("#caption")).to_contain_text("Your move")
        expect(self.board.locator(".drawing")).to_be_visible()

    def button(self, name):
        return self.board.get_by_role("button", name=re.compile(name))

    def accepted(self):
        """The one move that was sent, once we are asked for the next."""
        [move] = self.page.evaluate("sent.splice(0)")
        self.wait()
        expect(self.page.locator("#notices")).to_be_empty()
        assert not is_too_wide(self.page)
        return move

    @property
    def focused(self):
        return self.page.evaluate("document.activeElement.dataset.key")


@pytest.fixture
def sit(stage, pages):
    def at_table(game, *flags, **options):
        words = ("play", game, "--human", "--web", 0, "--seed", 3, "--no-timeout", *flags)
        return Table(pages.open(url_of(stage.turnwire(*words)), script=NO_PAUSES, **options))

    return at_table


def test_sheep(sit):
    table = sit("sheep")
    expect(table.button("sheep")).to_have_count(6)
    sheep = table.button("RED sheep").last
    index = int(sheep.get_attribute("data-key").split()[1])
    sheep.click()
    target = table.button("go to").first
    node = int(target.get_attribute("data-key").split()[1])
    target.click()
    assert table.accepted() == {"sheep": index, "target": node}

    for key in ("ArrowRight", "Enter"):
        table.press(key)
    chosen = table.focused
    for key in ("Tab", "ArrowRight"):
        table.press(key)
    aimed = table.focused
    table.press("Enter")
    assert "sheep {sheep}, node {target}".format_map(table.accepted()) == f"{chosen}, {aimed}"


def test_piranhas(sit):
    table = sit("piranhas", viewport=PHONE)
    table.button("^0, 1:").click()
    expect(table.button("swim to 0, 9")).to_be_visible()
    table.button("swim to 2, 1").click()
    assert table.accepted() == {"from": {"x": 0, "y": 1}, "direction": "RIGHT"}

    table.button("^0, 3:").focus()
    for key in ("ArrowUp", "Space", "Tab", "Enter"):
        table.press(key)
    assert table.accepted()["from"] == {"x": 0, "y": 4}


def square(table, x, y):
    width = table.board.locator(".field").bounding_box()["width"]
    return {"x": (13 + 10 * x) * width / 211, "y": (13 + 10 * y) * width / 211}


def shadow(table):
    squares = table.board.locator(".shadow .square")
    places = squares.evaluate_all("all => all.map((one) => one.getAttribute('transform'))")
    return {tuple(int(n) // 10 for n in re.findall(r"\d+", place)) for place in places}


def shape(cells):
    left, top = map(min, zip(*cells, strict=True))
    return {(x - left, y - top) for x, y in cells}


def covered(move):
    return set(zip(move["xs"], move["ys"], strict=True))


def test_blokus_with_mouse_and_keys(sit):
    table = sit("blokus")
    field = table.board.locator(".field")
    table.press("n")  # neither the pointer nor the focus has been on the board
    held = shadow(table)
    assert len(held) == 5
    table.press("r")
    assert shape(shadow(table)) == shape({(-y, x) for x, y in held}) != shape(held)
    field.click(position=square(table, 10, 10))
    expect(table.board.get_by_role("status")).to_have_text("No fit at 10, 10")
    field.hover(position=square(table, 0, 5))
    shown = shadow(table)
    field.click(position=square(table, 0, 5))
    assert (0, 5) in covered(table.accepted()) == shown
    table.press("n")
    table.button("Place").click()
    table.accepted()

    table.page.mouse.move(0, 0)
    table.button("PENTO_L|PENTO_Y").first.click()
    table.press("ArrowDown")
    held = shadow(table)
    table.press("r")
    assert shape(shadow(table)) == shape({(-y, x) for x, y in held})
    table.button("Flip").click()
    assert shape(shadow(table)) == shape({(y, x) for x, y in held})
    table.press("n")
    shown = shadow(table)
    field.press("Enter")
    assert covered(table.accepted()) == shown
    table.button("Skip").click()
    assert table.accepted() == {"skip": True}


def test_blokus_takes_two_taps_of_a_finger(sit):
    table = sit("blokus", viewport=PHONE, has_touch=True)
    field = table.board.locator(".field")
    field.tap(position=square(table, 19, 9))
    expect(table.board.get_by_role("status")).to_have_text("Fits at 19, 9")
    field.tap(position=square(table, 19, 9))
    assert (19, 9) in covered(table.accepted())


def test_gomoku(sit):
    table = sit("gomoku")
    table.button("^row 2, column 11$").click()
    assert table.accepted() == {"x": 2, "y": 11}
    for key in ("Enter", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowLeft", "Enter"):
        table.press(key)  # the first is on our own stone
    assert table.accepted() == {"x": 5, "y": 10}


def test_kierki(sit):
    table = sit("kierki", "--seat", "W", viewport=PHONE)
    legal = table.board.locator("button:enabled")
    for _ in range(2):
        expect(legal).to_have_count(table.page.locator("#moves option").count())
        card = legal.last.get_attribute("data-key")
        legal.last.click()
        assert table.accepted() == {"card": card}
    table.press("ArrowRight")
    card = table.focused
    table.press("Enter")
    assert table.accepted() == {"card": card}


def test_jaipur(sit):
    table = sit("jaipur", viewport=PHONE)
    market, hand = (table.board.locator(f"{row} button") for row in (".market", ".own .hand"))
    confirm = table.board.locator("[data-key=confirm]")
    market.last.click()
    expect(table.board.locator("[aria-pressed=true]")).to_have_count(3)
    expect(hand.first).to_be_disabled()
    table.button("Take 3 camels").click()
    assert table.accepted() == {"take": ["c"]}

    camels = table.board.locator(".own .herd button")
    for card in (market.nth(0), market.nth(1), camels.last):
        card.click()
    expect(confirm).to_be_disabled()
    table.press("ArrowLeft")
    table.press("Space")
    confirm.press("Enter")
    move = table.accepted()
    assert (move["give"], len(move["take"])) == (["c", "c"], 2)

    hand.last.click()
    table.button("Clear").click()
    expect(confirm).to_be_disabled()
    hand.last.click()
    table.button("^Sell 1 ").click()
    assert table.accepted()["count"] == 1


def test_poker_takes_any_legal_bet_and_no_other(sit):
    table = sit("poker", viewport=PHONE)
    amount = table.board.get_by_role("spinbutton")
    for wrong in ("1001", "2.5", "-3", ""):
        amount.fill(wrong)
        expect(table.button("1 to 1000")).to_be_disabled()
        amount.press("Enter")
    amount.fill("37")
    amount.press("Enter")
    assert table.accepted() == {"bet": 37}

    call = table.button("^(Check|Call)")
    price = int((re.findall(r"\d+", call.inner_text()) or [0])[0])
    call.click()
    assert table.accepted() == {"bet": price}
    table.board.get_by_role("slider").press("Home")
    least = int(amount.input_value())
    table.button("^(Bet|Raise)").click()
    assert table.accepted() == {"bet": least}
