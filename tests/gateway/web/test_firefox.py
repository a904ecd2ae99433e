"""One pass over the main flows in Firefox, with real clicks and keys.

Playwright needs a newer Firefox than Debian's, so these tests speak WebDriver BiDi themselves.
"""

import itertools
import json
import os

import pytest

from tests.support.browser import PHONE, WIDE, url_of
from tests.support.programs import TIMEOUT, needs
from turnwire.gateway.commands.turnwire import main

from .support import GAMES, PageSocket, record

pytestmark = needs("firefox-esr")

ORIGIN = "http://localhost"
PREFERENCES = {
    "network.dns.disabled": True,  # it must not call its makers
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}
FIND = """async (selector, text, seconds) => {
    for (const end = Date.now() + 1000 * seconds; Date.now() < end; ) {
        const all = [...document.querySelectorAll(selector)];
        const found = all.find((node) => node.checkVisibility() && node.textContent.includes(text));
        if (found) return found;
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
    throw Error(`no ${selector} with "${text}" in: ${document.body.innerText}`);
}"""
LOADED, LOGGED = "browsingContext.load", "log.entryAdded"
LAST_ERROR = "no more errors"
ENTER, HOME, RIGHT = "\ue007", "\ue011", "\ue014"


class Firefox:
    def __init__(self, stage, profile):
        lines = (f'user_pref("{key}", {json.dumps(value)});' for key, value in PREFERENCES.items())
        (profile / "user.js").write_text("\n".join(lines))
        program = stage.start(
            *("firefox-esr", "--headless", "--no-remote", "--profile", profile),
            *("--remote-debugging-port", 0, "--remote-allow-origins", ORIGIN),
            env=os.environ | {"HOME": str(profile)},
        )
        address = program.says(r"BiDi listening on (\S+)")[1]
        self._socket = PageSocket(stage, f"{address}/session", origin=ORIGIN)
        self._numbers = itertools.count()
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=[LOADED, LOGGED])
        self._tab = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def _call(self, method, **params):
        number = next(self._numbers)
        self._socket.send({"id": number, "method": method, "params": params})
        answer = self._socket.until(id=number)
        assert answer["type"] == "success", answer
        return answer["result"]

    def _act(self, kind, actions):
        source = {"id": kind, "type": kind, "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[source])

    def _events(self, method):
        return [event["params"] for event in self._socket.heard if event.get("method") == method]

    def errors(self):
        """Firefox reports them in its own time, so this adds one and waits for it."""
        self.evaluate(f"console.error('{LAST_ERROR}')")
        while LAST_ERROR not in (
            texts := [entry["text"] for entry in self._events(LOGGED) if entry["level"] == "error"]
        ):
            self._socket.receive()
        return [text for text in texts if text != LAST_ERROR]

    def open(self, url, viewport=WIDE):
        self._call("browsingContext.setViewport", context=self._tab, viewport=viewport)
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        target = {"context": self._tab}
        done = self._call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"]

    def find(self, selector, text="", then="(node) => node"):
        """Waits for a visible element that has this text."""
        arguments = json.dumps([selector, text, TIMEOUT - 5])
        return self.evaluate(f"({FIND})(...{arguments}).then({then})")

    def click(self, selector, text=""):
        """By its place, since a page may draw the element anew at any moment."""
        middle = """(node) => {
            node.scrollIntoView({ block: "center" });
            const { x, y, width, height } = node.getBoundingClientRect();
            return [x + width / 2, y + height / 2];
        }"""
        x, y = (round(part["value"]) for part in self.find(selector, text, middle)["value"])
        move = {"type": "pointerMove", "x": x, "y": y}
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [move, *press])

    def follow(self, selector, path):
        """Clicks something that opens a page with `path` in its address."""

        def loads():
            return sum(path in event["url"] for event in self._events(LOADED))

        before = loads()
        self.click(selector)
        while loads() == before:
            self._socket.receive()

    def type(self, keys):
        strokes = itertools.product(keys, ("keyDown", "keyUp"))
        self._act("key", [{"type": kind, "value": key} for key, kind in strokes])

    def is_in_sight(self, selector):
        box = """(node) => {
            const { top, bottom, right } = node.getBoundingClientRect();
            return top >= 0 && bottom <= innerHeight && right <= innerWidth;
        }"""
        return self.find(selector, then=box)["value"]


@pytest.fixture
def firefox(stage, tmp_path_factory):
    return Firefox(stage, tmp_path_factory.mktemp("firefox"))


def play_a_move_in_each_drawing(firefox, first_page):
    clicks = {
        "blokus": ["[data-key='Next fit']", "[data-key=place]"],
        "gomoku": ["[data-key='3,4']"],
        "jaipur": [".market button:enabled", "[data-key=confirm]:enabled"],
        "kierki": [".hand button:enabled"],
        "piranhas": ["[data-key^=fish]", ".target"],
        "poker": ["[data-key=call]"],
        "sheep": ["[data-key^=sheep]", ".target"],
    }
    for game in GAMES:
        firefox.open(first_page)
        firefox.follow(f"[aria-label='Play {game}']", "/play/")
        firefox.find("#caption", "Your move")
        before = firefox.find("#stepper input", then="(node) => node.max")["value"]
        for selector in clicks[game]:
            firefox.click(f"#board :is({selector})")
        firefox.find(f"#stepper input:not([max='{before}'])")


def finish_a_game_on_a_phone(firefox, stage):
    words = ("play", "poker", "--human", "--web", 0, "--seed", 3, "--hands", 1, "--no-timeout")
    firefox.open(url_of(stage.turnwire(*words)), PHONE)
    firefox.click("button", "Max")
    firefox.click(".betting .primary")
    firefox.find("#caption", "Game over")
    assert firefox.is_in_sight("#outcome")
    assert firefox.is_in_sight("#recap")
    firefox.find("#about p", "all the chips")


def step_through_a_recording_and_its_export(firefox, stage, folder):
    path = record(folder / "game.jsonl", "piranhas", "-a")
    assert main(["view", str(path), "--export", str(folder / "site")]) == 0
    served = url_of(stage.turnwire("view", path, "--no-browser"))
    for url in (served, (folder / "site/index.html").as_uri()):
        firefox.open(url)
        firefox.find("#outcome h3")
        firefox.find("#board .drawing .winner")
        firefox.type(HOME + RIGHT)
        firefox.find("#caption", "Turn 1 ")
        firefox.type("/squid")
        firefox.find("#hits .hit")


def play_gomoku_in_a_room(firefox, stage):
    server = stage.turnwire("serve", "gomoku", "--listen", 0, "--web", 0, "--no-timeout")
    url = url_of(server, "play at")
    firefox.open(url)
    firefox.click("input")
    firefox.type("Ann" + ENTER)
    firefox.click("button", "Ready")
    bob = PageSocket(stage, url)
    bob.send({"type": "JOIN_ROOM", "data": {"room_id": "room_1", "player_name": "Bob"}})
    bob.send({"type": "READY", "data": {}})
    for y in range(5):
        firefox.find("h2", "Your turn")
        firefox.click(f"[data-key='7,{y}']")
        while bob.until(type="BOARD_UPDATE")["data"]["x"] != 7:
            pass
        if y < 4:
            bob.send({"type": "PLACE_STONE", "data": {"x": 0, "y": y}})
            firefox.find(f"[aria-label^='row 0, column {y}: white']")
    firefox.find("h2", "You win")


def test_the_main_flows(firefox, stage, first_page, tmp_path):
    """One test, because Firefox takes longer to start than a flow takes."""
    play_a_move_in_each_drawing(firefox, first_page)
    finish_a_game_on_a_phone(firefox, stage)
    step_through_a_recording_and_its_export(firefox, stage, tmp_path)
    play_gomoku_in_a_room(firefox, stage)
    assert firefox.errors() == []
