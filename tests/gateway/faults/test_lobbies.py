"""The limits on rooms and on who is in them."""

import json
import re

from tests.support.coding import decode
from tests.support.hosted import Hosted, hosted
from turnwire.adapters import HostOptions
from turnwire.adapters.gomoku import GAME as GOMOKU
from turnwire.adapters.poker import GAME as POKER
from turnwire.adapters.socha import SHEEP


def ask(server, connection, kind, **data):
    """The first answer."""
    server.sent.clear()
    server.say(connection, json.dumps({"type": kind, "data": data}) + "\n")
    return decode("json", server.sent[connection])[0].data


def test_gomoku_has_only_so_many_rooms_and_its_list_stays_readable():
    server = hosted(GOMOKU)
    for number in range(10_000):
        ask(server, number, "CREATE_ROOM", player_name="\x01" * 100)
    assert "limit of 10000 rooms" in ask(server, -1, "CREATE_ROOM")["message"]
    ask(server, -1, "JOIN_ROOM", room_id="room_1")
    listed = [room["room_id"] for room in ask(server, -2, "LIST_ROOMS")["rooms"]]
    assert listed[:300] == [f"room_{number}" for number in range(2, 302)]
    server.hang_up(5)
    assert ask(server, -2, "CREATE_ROOM")["room_id"] == "room_10001"


def test_gomoku_has_only_so_many_spectators():
    server = hosted(GOMOKU)
    ask(server, 0, "CREATE_ROOM")
    answers = [ask(server, n, "SPECTATE_ROOM", room_id="room_1")["message"] for n in range(1, 102)]
    assert answers == [*["Spectating room"] * 100, "This room is at its limit of 100 spectators"]


def test_chat_and_coming_and_going_are_rationed_by_time():
    server = Hosted(GOMOKU.host(HostOptions(1, None, lambda: server.now)), GOMOKU.protocol)
    ask(server, 0, "CREATE_ROOM")
    for _ in range(2):
        for _ in range(200):
            assert ask(server, 0, "CHAT_MESSAGE", message="hi")["message"] == "hi"
            assert "Spectating" in ask(server, 1, "SPECTATE_ROOM", room_id="room_1")["message"]
            ask(server, 1, "LEAVE_ROOM")
        assert "200 chat messages in 10 s" in ask(server, 0, "CHAT_MESSAGE")["message"]
        assert "200 new spectators" in ask(server, 1, "SPECTATE_ROOM", room_id="room_1")["message"]
        server.wait(10)


def test_a_contest_room_has_only_so_many_observers():
    server = hosted(SHEEP)
    server.say(0, "<protocol><join/>")
    room = re.search(r'roomId="[^"]*"', server.sent[0].decode())[0]
    for number in range(1, 102):
        server.say(number, f"<protocol><observe {room}/>")
    assert server.closed == {101}


def test_a_poker_table_has_only_so_many_spectators():
    server = hosted(POKER)
    for number in range(101):
        server.say(number, "WATCH\n")
    assert server.closed == {100}
