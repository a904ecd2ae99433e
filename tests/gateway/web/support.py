"""What a browser does, without one, and recordings to look at."""

import http.client
import json
import socket
from urllib.parse import urlsplit

from playwright.sync_api import expect
from wsproto import ConnectionType, WSConnection
from wsproto.events import AcceptConnection, CloseConnection, Request, TextMessage

from tests.support.programs import TIMEOUT, python_bot
from turnwire.gateway.commands.turnwire import main

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
GAMES = ("blokus", "gomoku", "jaipur", "kierki", "piranhas", "poker", "sheep")
# The pauses between the built-in players' moves would only make the tests long.
NO_PAUSES = "{ let now = 0; performance.now = () => (now += 550); }"
TALKER = python_bot(f"""
import sys, time
for line in sys.stdin:
    if line.startswith("CURRENT|"):
        turn, moves = line.split(":")[1].split(";")[0], []
    elif line.startswith("MOVE|"):
        moves.append(line)
    elif line.startswith("MOVE_REQUEST|"):
        print("\\33[1;32mpondering\\33[0m turn", turn, {MARKUP!r}, "\\a", file=sys.stderr)
        sys.stderr.flush()
        time.sleep(0.02)
        print(moves[0], end="", flush=True)
    elif line == "END|Game\\n":
        break
""")


def record(path, game, *flags):
    words = ["play", game, "--seed", 3, "--move-time", 60, "--record", path, *flags]
    assert main(list(map(str, words))) == 0
    return path


def play_from_the_list(page):
    expect(page.locator("#caption")).to_contain_text("Your move")
    if not page.get_by_label("Legal moves").is_visible():
        page.get_by_text("Choose from a list").click()
    page.get_by_role("button", name="Play this move").click()


def is_cut_off(table):
    return table.evaluate("({ parentNode: box }) => box.scrollWidth > box.clientWidth")


def get(url, path=None, **headers):
    """The status, the headers and the text. `path` is sent as it stands."""
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.hostname, parts.port, timeout=TIMEOUT)
    try:
        connection.request("GET", path or f"{parts.path}?{parts.query}", headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()
    finally:
        connection.close()


class PageSocket:
    """The WebSocket of the page at `url`."""

    def __init__(self, stage, url, host=None, origin=None):
        parts = urlsplit(url)
        self.socket = stage.connect(parts.port).socket
        self.heard = []
        self._websocket = WSConnection(ConnectionType.CLIENT)
        self._unread = []
        headers = [(b"origin", (origin or f"http://{host or parts.netloc}").encode())]
        target = f"{parts.path}?{parts.query}".removesuffix("?")
        self._send(Request(host or parts.netloc, target, [], headers))
        self.is_accepted = isinstance(self._next(), AcceptConnection)

    def _send(self, event):
        self.socket.sendall(self._websocket.send(event))

    def _next(self):
        while (event := next(self._websocket.events(), None)) is None:
            self._websocket.receive_data(self.socket.recv(65536) or None)
        return event

    def send(self, value):
        self._send(TextMessage(value if isinstance(value, str) else json.dumps(value)))

    def receive(self):
        text = ""
        while not self._unread:
            event = self._next()
            assert not isinstance(event, CloseConnection), self.heard[-5:]
            if isinstance(event, TextMessage):
                text += event.data
                self._unread = text.split("\n") if event.message_finished else []
        self.heard.append(json.loads(self._unread.pop(0)))
        return self.heard[-1]

    def until(self, **fields):
        while not fields.items() <= (event := self.receive()).items():
            pass
        return event

    def each(self, kind):
        return [event for event in self.heard if event.get("event") == kind]

    def close(self):
        self.socket.shutdown(socket.SHUT_RDWR)


def play_first_moves(page):
    """Answer each request with the first legal move, until the game ends."""
    requests = 0
    while (event := page.receive())["event"] != "end":
        line = event.get("line", {})
        if line.get("type") == "LegalMoves":
            move = line["data"]["#lines"][0]
        elif line.get("type") == "MOVE_REQUEST":
            requests += 1
            page.send({"request": requests, "move": move})
    return [event["line"] for event in page.each("line")]
