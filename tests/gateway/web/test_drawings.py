"""What each game's drawing shows, position by position, against what the bot was told."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, is_too_wide, url_of
from tests.support.captures import KEPT
from turnwire.engines.blokus.pieces import SHAPES

from .support import is_cut_off, record

SURVEY = """(selectors) => {
    const words = (node) => node.getAttribute("aria-label") ?? node.textContent;
    const boxes = ":is(#board, #recap, #outcome)";
    const all = (selector) => document.querySelectorAll(`${boxes} ${selector}`);
    const found = (selector) => [...all(selector)].map(words);
    const count = Number(document.querySelector("#stepper input").max) + 1;
    document.querySelector("main").hidden = true; // laying out each position would double the cost
    return Array.from({ length: count }, () => {
        const drawn = Object.entries(selectors).map(([key, selector]) => [key, found(selector)]);
        document.querySelector("[aria-label='Next position']").click();
        return Object.fromEntries(drawn);
    });
}"""
COMMON = {
    "drawing": ".drawing",
    "ranked": ".outcome table b",
    "remark": ".remark",
    "scores": ".score",
    "winner": ".winner .who b",
}
# In place of drawing.js: the first and the last position are drawn for an observer as well.
ALSO_OBSERVED = """import * as real from "./drawing.js?real";
export * from "./drawing.js?real";
export function draw(view) {
    const observer = { ...view, seat: null, board: null, previous: null, memory: {} };
    if (!view.previous || view.result) real.draw(observer);
    return real.draw(view);
}"""
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
RANKS = dict(
    zip(
        ["J", "Q", "K", "A", "11", "12", "13", "14"],
        ["jack", "queen", "king", "ace"] * 2,
        strict=True,
    )
)
GOODS = dict(
    zip("dgsphlc", ["diamond", "gold", "silver", "spice", "cloth", "leather", "camel"], strict=True)
)


class Block:
    def __init__(self, text):
        self.text = text

    def values(self, kind, key):
        return re.findall(rf"^{kind}\|(?:.*;)?{key}:([^;\n]*)", self.text, re.MULTILINE)

    def items(self, kind, key):
        return [item for value in self.values(kind, key) for item in value.split(",") if item]


def card_names(cards):
    return [f"{RANKS.get(card[:-1], card[:-1])} of {SUITS[card[-1]]}" for card in cards]


@pytest.fixture
def survey(stage, pages):
    """What the viewer draws of each position on a phone, where it opens on the result."""

    def of_file(path, **selectors):
        page = pages.open("about:blank", PHONE, color_scheme="dark")
        page.route(
            re.compile(r"drawing\.js$"),
            lambda route: route.fulfill(body=ALSO_OBSERVED, content_type="text/javascript"),
        )
        page.goto(url_of(stage.turnwire("view", path, "--no-browser")))
        expect(page.locator("#caption")).to_contain_text("final position")
        expect(page.locator("#board .drawing")).to_be_visible()
        expect(page.locator("#outcome")).to_be_in_viewport(ratio=0.99)
        expect(page.locator("#outcome")).to_contain_text("2 for a win")
        assert not is_cut_off(page.locator("#outcome table"))
        assert not is_too_wide(page)
        page.keyboard.press("Home")
        expect(page.locator("#outcome")).to_be_empty()
        steps = page.evaluate(SURVEY, COMMON | selectors)
        assert all(drawn["drawing"] for drawn in steps)
        expect(page.locator(".counter")).to_have_text(f"{len(steps)} / {len(steps)}")
        return steps

    return of_file


@pytest.fixture
def played(survey, tmp_path):
    """Each state of a game with what is drawn of it, and the result."""

    def of_game(game, *flags, **selectors):
        path = record(tmp_path / "game.jsonl", game, "-a", *flags)
        entries = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        told = "".join(entry.get("text", "") for entry in entries if entry.get("leg") == "bot")
        states = re.findall(r"BEGIN\|GameState\n(.*?)END\|GameState", told, re.DOTALL)
        result = Block(told.partition("BEGIN|Result")[2])
        drawn = survey(path, **selectors)
        assert [name.split()[-1][0] for name in drawn[-1]["winner"]] == [
            seat[0] for seat in result.values("WINNER", "seat")
        ]
        assert drawn[0]["winner"] == []
        assert drawn[-1]["ranked"] == result.values("SCORE", "seat")
        return list(zip(map(Block, states), drawn, strict=True)), result

    return of_game


def test_sheep(played):
    steps, result = played("sheep", animals=".figure", dice="[aria-label^=dice]", last=".last")
    for state, drawn in steps:
        nodes = [re.search(r"node (\d+)", label)[1] for label in drawn["animals"]]
        assert sorted(nodes) == sorted(state.values("SHEEP", "node"))
        assert drawn["dice"] == ["dice: " + ", ".join(state.values("DIE", "value"))]
    assert [len(drawn["last"]) for _, drawn in steps] == [0] + [1] * (len(steps) - 1)
    points = [parts.split(",")[-1] for parts in result.values("SCORE", "parts")]
    assert steps[-1][1]["scores"] == points


def test_piranhas(played):
    steps, _ = played("piranhas", fish="[aria-label*='fish of']")
    for turn, (state, drawn) in enumerate(steps):
        assert drawn["scores"] == state.values("TEAM", "score")
        assert drawn["fish"] == [
            f"{index % 10}, {index // 10}: fish of {field[:3]}, weight {' SML'.index(field[4])}"
            for index, field in enumerate(state.items("ROW", "fields"))
            if "_" in field
        ]
        if turn:
            [arrived] = set(drawn["fish"]) - set(steps[turn - 1][1]["fish"])
            assert f" to {arrived.partition(':')[0]}" in drawn["remark"][0]


def test_blokus(played):
    steps, _ = played("blokus", red=".laid .RED", left=".miniature")
    for state, drawn in steps:
        assert drawn["scores"] == state.values("TEAM", "score")
        assert len(drawn["red"]) == "".join(state.values("ROW", "cells")).count("R")
        assert len(drawn["left"]) == len(state.items("COLOR", "pieces"))
        assert all(f"laid {kind}." in drawn["remark"][0] for kind in state.values("LAST", "kind"))


def test_blokus_pieces_are_the_engines(first_page, pages):
    page = pages.open(first_page)
    pieces = "import('/games/blokus/pieces.js')"
    drawn = page.evaluate(f"async (kinds) => kinds.map((await {pieces}).shapeOf)", list(SHAPES))
    assert drawn == [
        [[x, y] for y, row in enumerate(rows.split("/")) for x, c in enumerate(row) if c == "#"]
        for rows in SHAPES.values()
    ]


def test_gomoku(played):
    steps, _ = played(
        "gomoku", black="[aria-label*=': black']", last="g:has(> .last)", five=".five"
    )
    for state, drawn in steps:
        assert len(drawn["black"]) == "".join(state.values("ROW", "cells")).count("B")
        last = zip(state.values("LAST", "x"), state.values("LAST", "y"), strict=True)
        assert [label.partition(":")[0] for label in drawn["last"]] == [
            f"row {x}, column {y}" for x, y in last
        ]
    assert [len(drawn["five"]) for _, drawn in steps[-2:]] == [0, 1]


def test_kierki(played):
    steps, _ = played("kierki", hand=".hand [role=img]", table=".trick.open [role=img]")
    for state, drawn in steps:
        assert drawn["scores"] == state.values("POINTS", "total")
        assert sorted(drawn["hand"]) == sorted(card_names(state.items("HAND", "cards")))
        assert sorted(drawn["table"]) == sorted(card_names(state.items("TRICK", "cards")))


def test_jaipur(played):
    steps, _ = played(
        "jaipur",
        market=".market [role=img]",
        hand=".own .hand [role=img]",
        seals=".seal.won",
        other=".stall:not(.own) .hand small",
    )
    assert any("openly" in drawn["other"][0] for _, drawn in steps)
    assert steps[-1][1]["scores"] == steps[-1][0].values("EARNED", "points")[-2:]
    for state, drawn in steps[:-1]:
        assert drawn["scores"] == state.values("PLAYER", "points")
        assert drawn["market"] == [GOODS[card] for card in state.items("TABLE", "market")]
        assert drawn["hand"] == [GOODS[card] for card in state.items("HAND", "cards")]
        seen = state.values("PLAYER", "seen")[1]
        openly = re.findall(r"(\d) taken openly", drawn["other"][0])
        assert openly == ([str(len(seen.split(",")))] if seen else [])
        assert len(drawn["seals"]) == sum(map(int, state.values("PLAYER", "seals")))
        assert drawn["remark"][0][:1] == "".join(state.values("LAST", "seat"))


def test_poker(played):
    selectors = {
        "board": ".middle [role=img]",
        "own": ".own .card-face[role]",
        "shown": "li [role=img]",
        "others": ".players .card-face[role]:not([aria-label='hidden card'])",
    }
    steps, _ = played("poker", "--hands", 4, "--players", 4, **selectors)
    for state, drawn in steps:
        assert sorted(drawn["scores"]) == sorted(state.values("PLAYER", "stack"))
        assert drawn["board"] == card_names(state.items("TABLE", "board"))
        assert drawn["own"] == card_names(state.items("HAND", "cards"))
        assert drawn["shown"] == card_names(state.items("SHOWDOWN", "cards"))
        is_showdown = state.values("HAND", "round") == ["showdown"]
        face_up = set(drawn["shown"]) - {*drawn["board"], *drawn["own"]} if is_showdown else set()
        assert set(drawn["others"]) == face_up
    assert any(drawn["others"] for _, drawn in steps)


def test_real_traffic_with_skips_is_drawn_from_first_to_last(survey):
    drawn = survey(KEPT / "socha/blokus-skips.jsonl.gz")
    assert any("skipped" in step["remark"][0] for step in drawn)
    assert drawn[0]["scores"] == ["0", "0"] != drawn[-1]["scores"]
    assert all(len(step["scores"]) == 2 for step in drawn)
