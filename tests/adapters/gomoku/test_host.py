import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import captures
from tests.support.hosted import hosted
from tests.support.reviewed import changed, recording, verified
from turnwire.adapters.gomoku import GAME, host
from turnwire.gateway.errors import Failure

# When a capture reaches one of the original's bugs, in seconds. The tests below take over there.
FIRST_BUG = {
    "bad_json": 2.9,  # a split message is lost
    "both_drop": 1.7,  # the room is gone
    "forfeit": 210.0,  # the seat stays taken
    "leave": 2.7,  # two white players
    "quirks": 1.01,  # READY in play
    "reconnect": 9.9,  # a stone in a pause
    "surrender_rematch": 34.0,  # an offer never expires
}


def comparable(stream):
    found = []
    for message in map(json.loads, stream.splitlines()):
        assert list(message) == ["type", "data", "timestamp"]
        for room in message["data"].get("rooms", []):
            room["turn_start_time"] = room["turn_start_time"] is not None
        message["data"].pop("remaining_time", None)  # the original gives a new minute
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

    def history(self, connection, name=""):
        self.ask(connection, "ROOM_HISTORY", room_id="room_1", player_name=name)
        return self.last["ROOM_HISTORY"]

    def rooms(self):
        self.ask(99, "LIST_ROOMS")
        return [(room["status"], room["players"]) for room in self.last["ROOM_LIST"]["rooms"]]


BLACK, WHITE, OTHER = range(3)
SURRENDERED = {"winner": "white", "winner_name": "w", "reason": "b surrendered"}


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


def test_returns_are_counted_anew_in_a_rematch(game):
    white = WHITE
    for _ in range(2):
        for returns_left in (1, 0):
            game.server.hang_up(white)
            white += 10
            assert game.ask(white, "RECONNECT", player_name="w")[-1] == "GAME_RESUMED"
            assert game.history(white, "w")["returns_left"] == returns_left
        game.ask(BLACK, "SURRENDER")
        game.ask(BLACK, "REMATCH")
        assert game.ask(white, "REMATCH")[-1] == "GAME_START"


@pytest.mark.parametrize(("leaver", "name"), [(BLACK, "b"), (WHITE, "w")])
def test_a_return_goes_on_with_the_time_that_was_left(game, leaver, name):
    game.server.wait(45)
    game.server.hang_up(leaver)
    game.server.wait(100)
    game.ask(OTHER, "RECONNECT", player_name=name)
    assert game.last["SUCCESS"]["remaining_time"] == 15
    game.server.wait(14)
    assert game.listen(OTHER) == []
    game.server.wait(1)
    assert game.listen(OTHER) == ["TIME_UP", "TURN_CHANGE"]
    assert game.last["TIMER_UPDATE"]["remaining_time"] == 60


@pytest.mark.parametrize("answer", ["REMATCH", "REMATCH_RESPONSE"])
@pytest.mark.parametrize(("seconds", "starts"), [(29, True), (30, False)])
def test_a_rematch_offer_expires(game, answer, seconds, starts):
    game.ask(BLACK, "SURRENDER")
    game.ask(BLACK, "REMATCH")
    game.server.wait(seconds)
    assert game.listen(BLACK) == ([] if starts else ["REMATCH_DECLINED"])
    assert ("GAME_START" in game.ask(WHITE, answer, accepted=True)) == starts
    game.server.wait(30)
    assert ("REMATCH_DECLINED" in game.listen(WHITE)) != starts


def test_a_player_who_missed_the_end_is_told_it(game):
    game.server.hang_up(WHITE)
    game.ask(BLACK, "SURRENDER")
    assert game.ask(OTHER, "RECONNECT", player_name="w")[:2] == ["SUCCESS", "GAME_END"]
    assert game.last["GAME_END"] == SURRENDERED


def test_verify_compares_a_repeated_result_with_the_first():
    lobby, events = Lobby(), []
    for connection, kind, data in [
        (BLACK, "CREATE_ROOM", {"player_name": "b"}),
        (WHITE, "JOIN_ROOM", {"room_id": "room_1", "player_name": "w"}),
        *((BLACK, "READY", {}), (WHITE, "READY", {}), (WHITE, None, {}), (BLACK, "SURRENDER", {})),
        *((OTHER, "RECONNECT", {"player_name": "w"}), (OTHER, "REMATCH", {})),
        *((BLACK, "REMATCH", {}), (OTHER, "SURRENDER", {})),
    ]:
        text = kind and json.dumps({"type": kind, "data": data}) + "\n"
        lobby.server.say(connection, text) if text else lobby.server.hang_up(connection)
        events.append((connection, "client", text))
        events += [(number, "server", sent.decode()) for number, sent in lobby.server.sent.items()]
        lobby.server.sent.clear()
    lines = recording("gomoku", *events)
    assert (verified(lines).games, verified(lines).results) == (2, 2)
    with pytest.raises(Failure, match="another result"):
        verified(changed(lines, "b surrendered", "w surrendered", which=1))


def test_the_history_has_the_latest_game_even_after_the_room_has_closed(game):
    game.ask(BLACK, "PLACE_STONE", x=3, y=4)
    running = game.history(OTHER)
    assert running["players"] == [{"name": "b", "color": "black"}, {"name": "w", "color": "white"}]
    assert (running["board"][3][4], running["last_move"]) == ("black", {"x": 3, "y": 4})
    assert "result" not in running
    game.ask(BLACK, "SURRENDER")
    for player in (BLACK, WHITE):
        game.server.hang_up(player)
        assert game.history(OTHER) == {**running, "result": SURRENDERED}
    assert game.rooms() == []
    assert game.refusal(OTHER, "ROOM_HISTORY", room_id="room_2") == "Room not found"


def test_the_history_says_why_a_player_forfeited(game):
    game.server.hang_up(WHITE)
    game.server.wait(180)
    assert game.history(OTHER)["forfeit_reason"] == "Disconnection timeout (3 minutes)"


def test_a_rematch_replaces_the_game_in_the_history(game):
    game.ask(BLACK, "PLACE_STONE", x=3, y=4)
    for player, request in ((BLACK, "SURRENDER"), (BLACK, "REMATCH"), (WHITE, "REMATCH")):
        game.ask(player, request)
    history = game.history(OTHER)
    assert (history["board"][3][4], {"last_move", "result"} & set(history)) == (None, set())


def test_past_chat_goes_only_to_those_who_were_in_the_room(game):
    def chat(connection, name):
        return [line["message"] for line in game.history(connection, name)["chat"]]

    game.ask(BLACK, "CHAT_MESSAGE", message="early")
    game.ask(OTHER, "SPECTATE_ROOM", room_id="room_1", spectator_name="s")
    game.ask(OTHER, "SPECTATOR_CHAT", message="psst")
    game.server.hang_up(WHITE)
    game.ask(BLACK, "CHAT_MESSAGE", message="still there?")
    game.ask(10, "RECONNECT", player_name="w")
    game.server.open(11, peer="elsewhere")
    assert chat(10, "w") == ["early", "still there?"]
    assert (chat(OTHER, "s"), chat(11, "w")) == (["psst", "still there?"], [])
    for _ in range(60):
        game.ask(BLACK, "CHAT_MESSAGE", message="x" * 300)
    assert chat(BLACK, "b") == ["x" * 200 + "…"] * 50


def test_only_the_latest_closed_rooms_are_remembered(monkeypatch):
    monkeypatch.setattr(host, "_MOST_CLOSED_ROOMS", 1)
    lobby = started_game()
    lobby.ask(BLACK, "CREATE_ROOM", player_name="b")
    lobby.ask(WHITE, "JOIN_ROOM", room_id="room_2", player_name="w")
    assert lobby.history(OTHER)["result"]["winner"] == "white"
    for request in ("READY", "LEAVE_ROOM"):
        for player in (BLACK, WHITE):
            lobby.ask(player, request)
    assert lobby.refusal(OTHER, "ROOM_HISTORY", room_id="room_1") == "Room not found"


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
    *((kind, {"room_id": "room_1"}) for kind in ("SPECTATE_ROOM", "ROOM_HISTORY")),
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
