"""The client of `turnwire serve gomoku --web`."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, is_too_wide, url_of

from .support import MARKUP

ANN = "<i>Ann</i>"
PHONE_ON_ITS_SIDE = {"width": 740, "height": 320}
BREAK_AT_NEXT_STONE = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        if (!text.includes("PLACE_STONE")) return send.call(this, text);
        WebSocket.prototype.send = send;
        this.close();
    };
}"""


class Person:
    def __init__(self, page, name):
        self.page = page
        self.headline = page.locator(".controls h2")
        self.stones = page.locator(".goban .stone")
        self.chat = page.get_by_role("log", name="Game chat")
        page.get_by_label("Your name").fill(name)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def place(self, x, y):
        self.page.locator(f"[data-key='{x},{y}']").click()

    def say(self, text):
        self.page.get_by_placeholder("Say something").fill(text)
        self.page.keyboard.press("Enter")


class Club:
    def __init__(self, stage, pages, *flags):
        self._stage, self._pages = stage, pages
        self._server = stage.turnwire("serve", "gomoku", "--listen", 0, "--web", 0, *flags)

    def visit(self, name, **options):
        return Person(self._pages.open(url_of(self._server), **options), name)

    def over_tcp(self):
        port = self._server.says(r"listening on \S+:(\d+)(?!\d| for browsers)")[1]
        return self._stage.connect(int(port))

    def against_tcp(self):
        """Ann in a page is black, and the game has begun."""
        ann, peer = self.visit(ANN), self.over_tcp()
        ann.click("Create room", "Ready")
        send(peer, "JOIN_ROOM", room_id="room_1", player_name=MARKUP)
        send(peer, "READY")
        peer.through("GAME_START")
        return ann, peer


def send(peer, kind, **data):
    peer.send(json.dumps({"type": kind, "data": data}) + "\n")


def test_two_pages_with_a_spectator_a_reconnect_and_a_rematch(stage, pages):
    club = Club(stage, pages, "--move-time", 900)
    ann = club.visit("")
    expect(ann.page.get_by_text("No rooms yet")).to_be_visible()
    ann.click("Create room")
    expect(ann.page.get_by_label("Your name")).to_be_focused()
    ann.page.keyboard.type(ANN + "\n")
    bob = club.visit("Bob", viewport=PHONE, color_scheme="dark")
    expect(bob.page.get_by_label("room_1")).to_contain_text(f"waiting1/2 · {ANN}")
    bob.click("Join", "Ready", "Cancel", "Ready")
    expect(ann.page.locator(".readiness li")).to_have_text([f"{ANN}not ready", "Bobready"])
    ann.button("Ready").press("Enter")
    expect(ann.headline).to_have_text("Your turn")
    expect(ann.page.locator("[data-key='7,7']")).to_be_focused()
    expect(ann.button("Leave")).to_have_count(0)
    expect(bob.page.locator(".goban [role=button]")).to_have_count(0)
    ann.place(7, 3)
    bob.place(0, 0)

    eve = club.visit("Eve")
    expect(eve.button("Join")).to_be_disabled()
    eve.click("Watch")
    expect(eve.stones).to_have_count(2)
    expect(eve.page.locator(".about")).to_contain_text("playing · 1 watching")
    expect(eve.page.locator(".side b")).to_have_text([ANN, "Bob"])
    expect(eve.page.locator(".clock.green")).to_be_visible()
    eve.say("psst")
    expect(eve.page.get_by_role("log", name="Spectator chat")).to_have_text("Evespectatorpsst")
    ann.say(MARKUP)
    for person in (ann, bob, eve):
        expect(person.chat).to_contain_text(f"{ANN}player{MARKUP}")
        expect(person.page.locator("main :is(i, img)")).to_have_count(0)
    expect(ann.chat).not_to_contain_text("psst")

    url = bob.page.url
    expect(ann.page.locator(".clock")).not_to_have_text("900 s")
    bob.page.goto("about:blank")
    expect(ann.headline).to_have_text("Paused")
    expect(ann.page.locator(".absence.green b")).to_have_text(re.compile("0[123]:[0-5][0-9]"))
    time_left = ann.page.locator("progress").evaluate("bar => bar.value")
    ann.say("still there?")
    expect(ann.chat).to_contain_text("still there?")
    bob.page.goto(url)
    expect(bob.stones).to_have_count(2)
    expect(bob.page.get_by_label("row 0, column 0: white, the last move")).to_be_visible()
    expect(bob.chat.locator(".said")).to_have_text([MARKUP, "still there?"])
    expect(bob.chat).to_contain_text("You can come back once more")
    assert 0 < bob.page.locator("progress").evaluate("bar => bar.value") <= time_left < 900
    for y in (4, 5, 6):
        ann.place(7, y)
        bob.place(0, y)
    ann.place(7, 7)
    for person, words in [(ann, "You win!"), (bob, "You lose"), (eve, f"{ANN} wins")]:
        expect(person.headline).to_have_text(words)
        expect(person.page.locator(".five")).to_have_count(1)
        assert not is_too_wide(person.page)
    eve.page.reload()
    expect(eve.headline).to_have_text(f"{ANN} wins")
    expect(eve.page.get_by_role("log", name="Spectator chat")).to_have_text("Evespectatorpsst")

    ann.click("Rematch")
    expect(ann.page.get_by_text("Waiting for an answer")).to_be_visible()
    expect(bob.page.locator(".rematch")).to_contain_text(f"{ANN} wants a rematch")
    bob.click("Decline", "Rematch")
    ann.click("Accept")
    expect(bob.headline).to_have_text("Your turn")
    expect(eve.page.locator("[data-seat=black] b")).to_have_text("Bob")
    expect(eve.stones).to_have_count(0)
    ann.button("Surrender").dblclick()
    ann.click("Play on", "Surrender")
    expect(ann.button("Play on")).to_be_focused()
    expect(bob.headline).to_have_text("Your turn")
    ann.button("Yes, surrender").dblclick()
    expect(ann.headline).to_have_text("You lose")
    expect(ann.button("Rematch")).to_be_enabled()
    ann.click("Leave")
    expect(bob.chat).to_contain_text(f"Bob wins. {ANN} surrendered.")
    expect(bob.page.get_by_text("Next game: waiting for a player")).to_be_visible()
    expect(bob.headline).to_have_text("You win!")
    expect(ann.page.get_by_label("room_1")).to_contain_text("1/2 · Bob · 1 watching")
    bob.click("Ready")
    expect(bob.headline).to_have_text("Waiting for a player")
    expect(eve.headline).to_have_text("Bob wins")


@pytest.mark.parametrize("format", ["json", "pipe", "xml"])
def test_the_ending_outlasts_a_reload_of_either_page_and_the_room(stage, pages, format):
    club = Club(stage, pages, "--no-timeout", "--format", format)
    ann, bob = club.visit("Ann"), club.visit("7")
    ann.click("Create room", "Ready")
    bob.click("Join", "Ready")
    ann.place(7, 7)
    bob.say("12")
    bob.click("Surrender", "Yes, surrender")
    expect(bob.headline).to_have_text("You lose")

    def expect_ending(person, words):
        expect(person.page.locator(".controls [role=status]")).to_have_text(f"{words}7 surrendered")
        expect(person.page.get_by_label("row 7, column 7: black, the last move")).to_be_visible()
        expect(person.page.locator(".side b")).to_have_text(["Ann", "7"])
        expect(person.chat.locator(".said")).to_have_text(["12"])

    bob.page.reload()
    expect(ann.page.get_by_text("Next game: get ready")).to_be_visible()
    expect_ending(ann, "You win!")
    expect_ending(bob, "You lose")
    bob.click("Leave")
    expect(ann.page.get_by_text("Next game: waiting for a player")).to_be_visible()
    ann.page.reload()
    expect(ann.page.locator(".about")).to_contain_text("room_1 has closed")
    expect_ending(ann, "You win!")
    ann.click("Leave")
    expect(ann.page.get_by_text("No rooms yet")).to_be_visible()


def test_a_bot_that_loses_and_leaves_takes_nothing_off_the_screen(stage, pages):
    club = Club(stage, pages, "--no-timeout")
    ann, peer = club.against_tcp()
    ann.page.set_viewport_size(PHONE_ON_ITS_SIDE)
    for y in range(4):
        ann.place(14, y)
        peer.through("BOARD_UPDATE")
        send(peer, "PLACE_STONE", x=0, y=y)
        peer.through("BOARD_UPDATE")
        expect(ann.stones).to_have_count(2 * y + 2)
    ann.place(14, 4)
    peer.through("BOARD_UPDATE")
    send(peer, "LEAVE_ROOM")
    expect(ann.chat).to_contain_text(f"{MARKUP} left.")
    expect(ann.headline).to_have_text("You win!")
    expect(ann.stones).to_have_count(9)
    for part in (ann.page.locator(".goban"), ann.headline):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert not is_too_wide(ann.page)

    newcomer = club.visit("Cy")
    expect(newcomer.page.get_by_text("Five or more in a row win")).to_be_visible()
    newcomer.click("Join")
    newcomer.say("hello")
    expect(newcomer.chat).to_contain_text("hello")
    expect(newcomer.headline).to_have_text("Get ready")
    expect(newcomer.stones).to_have_count(0)
    newcomer.page.get_by_text("About this game").click()
    expect(newcomer.page.get_by_text("Five or more in a row win")).to_be_visible()

    count = newcomer.page.locator(".count")
    expect(count).to_have_text("0/50")
    newcomer.page.get_by_placeholder("Say something").press_sequentially("x" * 51)
    expect(count).to_have_text("A message holds at most 50 characters")


def test_the_page_of_play_fits_a_phone_on_its_side_too(stage, pages):
    gateway = stage.turnwire("play", "gomoku", "--human", "--web", 0, "--no-timeout")
    page = pages.open(url_of(gateway), viewport=PHONE_ON_ITS_SIDE)
    for part in (".goban", "#caption"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.locator("[data-key='14,14']").click()
    expect(page.locator(".goban .stone")).to_have_count(2)
    assert not is_too_wide(page)


@pytest.mark.parametrize("winner_stays", [True, False])
def test_a_player_who_comes_back_too_late_is_told_who_won(stage, pages, winner_stays):
    ann, peer = Club(stage, pages, "--no-timeout", "--reconnect-time", 0.1).against_tcp()
    url = ann.page.url
    expect(ann.headline).to_have_text("Your turn")
    ann.page.goto("about:blank")
    peer.through("GAME_END")
    if not winner_stays:
        send(peer, "LEAVE_ROOM")
        peer.through("Left room")
    ann.page.goto(url)
    why = f"{ANN} forfeited: Disconnection timeout (0.1 seconds)"
    expect(ann.page.locator(".controls [role=status]")).to_have_text(f"You lose{why}")
    expect(ann.button("Ready")).to_have_count(int(winner_stays))


def test_a_tcp_player_shares_the_room_and_forfeits_by_staying_away(stage, pages):
    ann, peer = Club(stage, pages, "--no-timeout", "--reconnect-time", 1).against_tcp()
    expect(ann.page.locator("[data-seat=white] b")).to_have_text(MARKUP)
    ann.place(3, 4)
    assert '"x":3,"y":4' in peer.through("TURN_CHANGE").replace(" ", "")
    send(peer, "PLACE_STONE", x=9, y=9)
    send(peer, "CHAT_MESSAGE", message={"odd": "x" * 99})
    expect(ann.page.get_by_label("row 9, column 9: white, the last move")).to_be_visible()
    expect(ann.chat).to_contain_text('{"odd":"' + "x" * 99)
    expect(ann.page.locator(".clock")).to_be_hidden()
    ann.page.set_viewport_size(PHONE_ON_ITS_SIDE)
    ann.page.get_by_text("About this game").click()
    ann.page.get_by_text("loses only the turn").scroll_into_view_if_needed()
    expect(ann.headline).not_to_be_in_viewport()
    peer.close()
    expect(ann.headline).to_have_text("You win!")
    expect(ann.headline).to_be_in_viewport(ratio=1)
    expect(ann.page.locator(".controls")).to_contain_text("forfeited: Disconnection timeout")
    expect(ann.chat).to_contain_text(f"{MARKUP} forfeits")
    expect(ann.button("Rematch")).to_be_disabled()


def test_a_lost_connection_is_made_again_and_a_new_tab_reconnects_by_name(stage, pages):
    club = Club(stage, pages, "--no-timeout")
    ann, peer = club.against_tcp()
    expect(ann.headline).to_have_text("Your turn")
    ann.page.evaluate(BREAK_AT_NEXT_STONE)
    ann.place(1, 1)
    peer.through("GAME_PAUSED")
    peer.through("GAME_RESUMED")
    expect(ann.chat).to_contain_text("The game goes on")
    expect(ann.page.get_by_role("alert")).to_be_empty()
    ann.place(2, 2)
    peer.through("TURN_CHANGE")
    ann.page.close()
    again = club.visit("Somebody", viewport=PHONE_ON_ITS_SIDE)
    expect(again.page.get_by_label("room_1")).to_contain_text(f"A seat is kept for {ANN}.")
    again.page.get_by_label("Your name").fill(ANN)
    expect(again.page.get_by_text("Your seat in room_1 is kept")).to_be_in_viewport(ratio=1)
    expect(again.button("Reconnect")).to_be_enabled()
    again.page.keyboard.press("Enter")
    expect(again.page.get_by_label("row 2, column 2: black")).to_be_visible()


@pytest.fixture
def told(stage, pages):
    """A page in a game whose clock stands still, and a way to tell it what a server might."""
    page = pages.open("about:blank")
    url = url_of(stage.turnwire("serve", "gomoku", "--listen", 0, "--web", 0))
    sockets = []
    page.route_web_socket(re.compile(".*"), lambda socket: sockets.append(socket))
    page.clock.install(time=0)
    page.goto(url)
    expect(page.get_by_label("Your name")).to_be_visible()
    page.clock.pause_at(10**6)
    while not sockets:
        page.wait_for_timeout(50)

    def tell(kind, **data):
        sockets[0].send(json.dumps({"type": kind, "data": data}))

    return page, tell, sockets


def test_the_countdowns_change_colour_and_run_out(told):
    page, tell, _ = told
    tell("ERROR", message="Room not found")
    expect(page.get_by_role("alert")).to_have_text("Room not found")
    page.clock.run_for(3000)
    expect(page.get_by_role("alert")).to_be_empty()

    tell("SUCCESS", room_id="room_1", your_color="black", game_status="playing")
    for seconds, colour in [(11, "green"), (10, "orange"), (6, "orange"), (5, "red")]:
        tell("TIMER_UPDATE", remaining_time=seconds)
        expect(page.locator(f".clock.{colour}")).to_have_text(f"{seconds} s")
    tell("TIME_UP", player="white")
    expect(page.get_by_role("log")).to_contain_text("White ran out of time")

    tell("PLAYER_DISCONNECTED", player_name="Bob")
    tell("GAME_PAUSED", reason="")
    for seconds, colour, time in [
        (0, "green", "03:00"),
        (120, "orange", "01:00"),
        (30, "red", "00:30"),
        (30, "red", "00:00"),
    ]:
        page.clock.fast_forward(seconds * 1000)
        expect(page.locator(f".absence.{colour} b")).to_have_text(time)
    expect(page.locator(".absence")).to_contain_text("Your win is coming")

    tell("GAME_END", winner=None, winner_name=None, reason="Draw: the board is full")
    tell("REMATCH", requesting_player="Bob", message="Bob wants a rematch", timeout=30)
    expect(page.locator(".controls h2")).to_have_text("A draw")
    expect(page.get_by_role("button", name="Accept")).to_be_visible()
    page.clock.fast_forward(30_000)
    expect(page.get_by_role("button", name="Accept")).to_have_count(0)


def test_a_page_asks_a_silent_server_and_then_makes_a_new_connection(told):
    page, tell, sockets = told
    asked = []
    tell("SUCCESS", room_id="room_1", your_color="black", game_status="playing")
    expect(page.locator(".controls h2")).to_have_text("Your turn")
    sockets[0].on_message(lambda text: asked.append(json.loads(text)["type"]))
    page.clock.run_for(24_000)
    tell("TIMER_UPDATE", remaining_time=9)
    expect(page.locator(".clock")).to_have_text("9 s")
    assert asked[-1] == "LIST_ROOMS"
    page.clock.run_for(24_000)
    expect(page.get_by_role("alert")).to_be_empty()
    page.clock.run_for(1000)
    expect(page.get_by_role("alert")).to_contain_text("The connection to the server is lost")
    page.clock.run_for(2000)
    expect(page.get_by_role("alert")).to_be_empty()
    assert len(sockets) == 2


def test_the_countdown_follows_the_servers_reconnect_time(stage, pages):
    ann, peer = Club(stage, pages, "--no-timeout", "--reconnect-time", 3000).against_tcp()
    peer.close()
    expect(ann.page.locator(".absence b")).to_have_text(re.compile(r"(50|4\d):\d\d"))


def test_a_reload_before_the_game_joins_again_unless_it_empties_the_room(stage, pages):
    club = Club(stage, pages)
    ann, bob = club.visit("Ann"), club.visit("Bob")
    ann.click("Create room")
    bob.click("Join", "Ready")
    expect(bob.button("Cancel")).to_be_visible()
    bob.page.reload()
    expect(bob.button("Ready")).to_be_visible()
    bob.click("Leave")
    expect(bob.page.get_by_label("room_1")).to_contain_text("1/2 · Ann")
    ann.page.reload()
    expect(ann.page.get_by_role("alert")).to_contain_text("closed, because nobody was left in it")
