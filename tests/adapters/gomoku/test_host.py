import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import captures
from tests.support.hosted import hosted
from turnwire.adapters.gomoku import GAME

# When a capture reaches one of the original's bugs, in seconds. The tests below take over there.
FIRST_BUG = {
    "bad_json": 2.9,  # a split message is lost
    "both_drop": 1.7,  # the room is gone
    "forfeit": 210.0,  # the seat stays taken
    "leave": 2.7,  # two white players
    "quirks": 1.01,  # READY in play
    "reconnect": 9.9,  # a stone in a pause
}


def comparable(stream):
    found = []
    for message in map(json.loads, stream.splitlines()):
        assert list(message) == ["type", "data", "timestamp"]
        for room in message["data"].get("rooms", []):
            room["turn_start_time"] = room["turn_start_time"] is not None
        is_ours_alone = message["data"].get("reason", "").endswith("left the game")
        if message["type"] != "TIMER_UPDATE" and not is_ours_alone:
            found.append((message["type"], message["data"]))
    return found


@pytest.mark.parametrize("path", captures.each(captures.captures("gomoku")))
def test_we_answer_the_recorded_clients_as_the_original_did(path):
    name = path.name.removesuffix(".jsonl.gz")
    entries = list(captures.read_entries(path))
    stones = [entry.t for entry in entries if b"PLACE_STONE" in entry.content]
    end = stones[224] if name == "full_board" else FIRST_BUG.get(name, math.inf)
    entries = [entry for entry in entries if entry.t < end]
    server = hosted(GAME)
    for entry in entries:
        before = server.sent.copy()
        server.act_out(entry)
        for number, earlier in before.items():
            if entry.event and b"USER_LEFT" in server.sent[number][len(earlier) :]:
                server.sent[number] = earlier  # the original announces no drop outside play
    for number in {entry.conn for entry in entries}:
        theirs = captures.stream([e for e in entries if e.conn == number], "server")
        assert comparable(server.sent[number]) == comparable(theirs)


class Lobby:
    def __init__(self):
        self.server = hosted(GAME)

    def ask(self, connection, type, **data):
        """Returns the types that this connection has heard since it last asked or listened."""
        self.server.say(connection, json.dumps({"type": type, "data": data}) + "\n")
        return self.listen(connection)

    def listen(self, connection):
        self.heard = [
            json.loads(line) for line in self.server.sent.pop(connection, b"").splitlines()
        ]
        self.last = {message["type"]: message["data"] for message in self.heard}
        return [message["type"] for message in self.heard if message["type"] != "TIMER_UPDATE"]

    def refusal(self, connection, type, **data):
        self.listen(connection)
        assert self.ask(connection, type, **data) == ["ERROR"]
        return self.last["ERROR"]["message"]

    def rooms(self):
        self.ask(99, "LIST_ROOMS")
        return [(room["status"], room["players"]) for room in self.last["ROOM_LIST"]["rooms"]]


BLACK, WHITE, OTHER = range(3)


def started_game():
    lobby = Lobby()
    lobby.ask(BLACK, "CREATE_ROOM", player_name="b")
    lobby.ask(WHITE, "JOIN_ROOM", room_id="room_1", player_name="w")
    lobby.ask(BLACK, "READY")
    lobby.ask(WHITE, "READY")
    lobby.listen(BLACK)
    return lobby


@pytest.fixture
def game():
    return started_game()


def test_the_clock_ticks_each_second_and_then_the_turn_passes(game):
    game.server.wait(60)
    assert game.listen(BLACK) == ["TIME_UP", "TURN_CHANGE"]
    ticks = [m["data"]["remaining_time"] for m in game.heard if m["type"] == "TIMER_UPDATE"]
    assert ticks == [*range(59, -1, -1), 60]


def test_odd_input_closes_nothing_and_long_or_split_messages_arrive(game):
    game.server.say(BLACK, '{"data": {}}\n[1]\n{"type": "READY", "data": null}\n{"type": "CHAT_')
    game.server.say(BLACK, 'MESSAGE", "data": {"message": "' + "x" * 9000 + '"}}\n')
    assert (game.listen(WHITE), game.server.closed) == (["CHAT_MESSAGE"], set())
    for x in ("7", 7.0, True, [7]):
        assert game.refusal(BLACK, "PLACE_STONE", x=x, y=7) == "Invalid coordinates"
    assert "must be a text" in game.refusal(OTHER, "CREATE_ROOM", player_name=["x"])


def test_leaving_is_a_loss_and_the_joiner_gets_the_free_colour(game):
    assert game.ask(BLACK, "LEAVE_ROOM") == ["SUCCESS"]
    assert game.listen(WHITE) == ["GAME_END", "ROOM_UPDATE", "USER_LEFT"]
    assert game.last["GAME_END"]["winner"] == "white"
    game.ask(OTHER, "JOIN_ROOM", room_id="room_1", player_name="o")
    assert game.last["SUCCESS"]["your_color"] == "black"


def test_ready_does_nothing_in_play_or_after_it(game):
    assert "already started" in game.refusal(BLACK, "READY")
    game.ask(BLACK, "SURRENDER")
    assert "already started" in game.refusal(BLACK, "READY")


def test_no_stone_and_no_clock_in_a_pause(game):
    game.server.hang_up(WHITE)
    assert game.refusal(BLACK, "PLACE_STONE", x=7, y=7) == "Game is paused"
    game.server.wait(179)
    assert (game.listen(BLACK), game.heard) == ([], [])


def test_a_forfeit_comes_on_time_and_frees_the_seat(game):
    game.server.hang_up(WHITE)
    game.server.wait(180)
    assert game.listen(BLACK)[-2:] == ["FORFEIT", "GAME_END"]
    assert game.ask(OTHER, "JOIN_ROOM", room_id="room_1", player_name="w")[0] == "SUCCESS"
    assert game.rooms() == [("waiting", ["b", "w"])]


def test_the_third_drop_forfeits(game):
    for old, new in ((WHITE, 10), (10, 11)):
        game.server.hang_up(old)
        assert game.ask(new, "RECONNECT", player_name="w") == [
            "SUCCESS",
            "PLAYER_RECONNECTED",
            "GAME_RESUMED",
        ]
    game.server.hang_up(11)
    assert game.listen(BLACK)[-3:] == ["PLAYER_DISCONNECTED", "FORFEIT", "GAME_END"]
    assert (
        game.refusal(12, "RECONNECT", player_name="w")
        == "Maximum reconnection attempts (2) exceeded"
    )


def test_a_room_waits_for_both_players_and_then_goes(game):
    for player in (BLACK, WHITE):
        game.server.hang_up(player)
    game.server.wait(100)
    assert game.ask(10, "RECONNECT", player_name="b") == ["SUCCESS", "PLAYER_RECONNECTED"]
    game.server.hang_up(10)
    game.server.wait(180)
    assert (game.rooms(), game.server.timers) == ([], {})


def test_a_name_alone_does_not_get_a_seat(game):
    game.server.hang_up(WHITE)
    game.server.open(OTHER, peer="elsewhere")
    assert "Cannot reconnect" in game.refusal(OTHER, "RECONNECT", player_name="w")
    assert "in progress" in game.refusal(OTHER, "JOIN_ROOM", room_id="room_1", player_name="w")
    assert "Cannot reconnect" in game.refusal(BLACK, "RECONNECT", player_name="w")


def test_two_players_cannot_share_a_name(game):
    game.ask(WHITE, "LEAVE_ROOM")
    assert "already called" in game.refusal(OTHER, "JOIN_ROOM", room_id="room_1", player_name="b")


@pytest.mark.parametrize("room", ["room_1", "room_9"])
def test_a_join_that_fails_throws_nobody_out(game, room):
    game.refusal(BLACK, "JOIN_ROOM", room_id=room, player_name="x")
    assert game.rooms() == [("playing", ["b", "w"])]


def test_a_drop_outside_play_is_announced(game):
    game.ask(BLACK, "SURRENDER")
    game.server.hang_up(WHITE)
    assert game.listen(BLACK) == ["ROOM_UPDATE", "USER_LEFT"]


def test_a_full_board_is_a_draw(game):
    points = [(x, y) for x in range(15) for y in range(15)]
    black, white = ([p for p in points if (p[0] * 2 + p[1]) % 4 // 2 == side] for side in (0, 1))
    for turn in range(225):
        x, y = (black, white)[turn % 2].pop()
        heard = game.ask(turn % 2, "PLACE_STONE", x=x, y=y)
    assert heard[-2:] == ["BOARD_UPDATE", "GAME_END"]
    assert game.last["GAME_END"]["winner"] is None


REQUESTS = [
    *((kind, {}) for kind in ("READY", "LEAVE_ROOM", "SURRENDER", "REMATCH", "SPECTATOR_CHAT")),
    *((kind, {"player_name": name}) for kind in ("CREATE_ROOM", "RECONNECT") for name in "bw"),
    *(("JOIN_ROOM", {"room_id": "room_1", "player_name": name}) for name in "bwo"),
    ("SPECTATE_ROOM", {"room_id": "room_1"}),
    ("REMATCH_RESPONSE", {"accepted": True}),
    ("PLACE_STONE", {"x": 7, "y": 7}),
    *(("drop", {}), ("drop", {}), ("wait", {})),
]


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(REQUESTS)), max_size=25))
def test_whatever_happens_nothing_is_left_once_everybody_has_gone(steps):
    lobby, connections = started_game(), [BLACK, WHITE, OTHER]
    for who, (kind, data) in steps:
        if kind == "drop":
            lobby.server.hang_up(connections[who])
            connections[who] += 100
        elif kind == "wait":
            lobby.server.wait(100)
        else:
            lobby.ask(connections[who], kind, **data)
    for connection in connections:
        lobby.server.hang_up(connection)
    lobby.server.wait(180)
    assert (lobby.rooms(), lobby.server.timers) == ([], {})
