import json
from random import Random

import pytest

from tests.support import captures
from tests.support.hosted import hosted
from tests.support.seated import Seated
from turnwire.adapters import Finish
from turnwire.adapters.gomoku import GAME, PROTOCOL
from turnwire.adapters.seat import Reconnect


class Player(Seated):
    def __init__(self, **extra):
        super().__init__(GAME.seat, protocol=PROTOCOL, **extra)

    def hear(self, type, **data):
        return self.server(json.dumps({"type": type, "data": data}) + "\n")

    def said(self):
        said, self.to_server = [json.loads(line) for line in self.to_server], []
        return [(message["type"], *message["data"].values()) for message in said]


def room(number, *players, status="waiting"):
    return {
        **{"room_id": f"room_{number}", "status": status, "players": players, "spectator_count": 0},
        **{"player_count": len(players), "ready_status": dict.fromkeys(players, False)},
        **{"current_turn": "black", "turn_start_time": None, "time_limit": 60},
    }


def start(player, other="white"):
    players = [{"name": "Bot", "color": "black"}, {"name": "w", "color": other}]
    return player.hear("GAME_START", current_turn="black", players=players)


@pytest.fixture
def asked():
    player = Player()
    assert start(player)[-1] == "MOVE_REQUEST|"
    return player


def test_it_joins_a_waiting_room_under_a_name_of_its_own():
    player = Player()
    player.hear(
        "ROOM_LIST", rooms=[room(1, "a", status="playing"), room(2, "a", "b"), room(3, "Bot")]
    )
    assert player.said() == [("JOIN_ROOM", "room_3", "Bot 2")]
    player.hear("ERROR", message="Room is full")
    assert player.said() == [("CREATE_ROOM", "Bot")]


@pytest.mark.parametrize(("own", "moves"), [("room_1", []), ("room_2", ["JOIN_ROOM"])])
def test_of_two_that_opened_a_room_at_once_the_later_one_moves(own, moves):
    player = Player()
    player.hear("SUCCESS", message="Room created successfully", room_id=own)
    player.hear("ROOM_LIST", rooms=[room(1, "Bot"), room(2, "Bot")])
    assert [request[0] for request in player.said()] == ["LIST_ROOMS", *moves]


@pytest.mark.parametrize(("count", "in_step"), [(100, True), (61, False), *[(8, False)] * 20])
def test_bots_that_arrive_together_all_get_a_game(count, in_step, request):
    """Messages travel in rounds, or each takes a random time."""
    random, server = Random(request.node.name), hosted(GAME)
    players = [Player() for _ in range(count)]
    for player in players:
        player.do(player.seat.server_connected())
    requests = 0
    while due := [
        *((number, True) for number, player in enumerate(players) if player.to_server),
        *((number, False) for number in range(count) if server.sent[number]),
    ]:
        for number, is_request in due if in_step else [random.choice(due)]:
            if is_request:
                server.say(number, players[number].to_server.pop(0) + "\n")
                requests += 1
            else:
                line, end, server.sent[number] = server.sent[number].partition(b"\n")
                players[number].server(line + end)
    assert [player.ending for player in players] == [None] * count
    assert sum(player.seat.has_begun for player in players) == count - count % 2
    assert requests < 30 * count


def joining():
    player = Player()
    player.hear("ROOM_LIST", rooms=[room(1, "w")])
    player.said()
    return player


def test_it_comes_back_if_the_original_hangs_up_in_a_race():
    player = joining()
    player.do(player.seat.server_closed())
    assert player.ending == Reconnect()


def test_a_joiner_who_is_left_alone_opens_a_room_once_no_game_can_start():
    player = joining()
    player.hear("SUCCESS", message="", room_id="room_1", your_color="white", board=[[]])
    player.hear("ROOM_UPDATE", status="waiting", message="", board=[])
    player.hear("ROOM_LIST", rooms=[room(1, "Bot") | {"ready_status": {"Bot": True}}])
    assert player.said() == [("LIST_ROOMS",), ("READY",), ("LIST_ROOMS",)]
    player.hear("ROOM_LIST", rooms=[room(1, "Bot")])
    assert player.said() == [("CREATE_ROOM", "Bot")]


def test_it_does_not_wait_for_two_people_to_pair_off():
    player = Player()
    player.hear("SUCCESS", message="Room created successfully", room_id="room_3")
    for _ in range(20):
        player.hear("ROOM_LIST", rooms=[room(1, "a"), room(2, "b"), room(3, "Bot")])
    assert player.said()[-1] == ("JOIN_ROOM", "room_2", "Bot")


def test_ready_is_sent_once_for_each_opponent():
    player = Player(room="room_1")
    player.hear("SUCCESS", message="Joined room successfully", room_id="room_1")
    for ours, theirs in ((False, False), (False, True), (True, False), (False, False)):
        player.hear("READY_STATUS", ready_status={"Bot": ours, "w": theirs})
    assert player.said() == [("READY",), ("READY",)]


def test_the_originals_two_white_players_are_an_error():
    player = Player()
    start(player, other="black")
    assert "one colour" in player.ending.reason


def test_ticks_and_chat_are_hidden(asked):
    assert (
        asked.hear("TIMER_UPDATE", remaining_time=5) == asked.hear("CHAT_MESSAGE", message=1) == []
    )
    assert asked.notices == []


def test_a_move_that_a_pause_refused_is_sent_again(asked):
    asked.bot("MOVE|x:7;y:8")
    asked.hear("GAME_PAUSED", reason="w is away")
    assert asked.hear("ERROR", message="Game is paused") == asked.hear("GAME_RESUMED") == []
    assert asked.said() == [("PLACE_STONE", 7, 8)] * 2


def time_out(player):
    player.hear("TIME_UP", player="black")
    player.hear("TURN_CHANGE", current_turn="white")
    assert player.hear("TURN_CHANGE", current_turn="black")[-1] == "MOVE_REQUEST|"


def test_a_late_answer_is_not_played_in_the_next_turn(asked):
    time_out(asked)
    asked.bot("MOVE|x:1;y:1\nMOVE|x:2;y:2")
    assert asked.said() == [("PLACE_STONE", 2, 2)]


def test_a_bot_that_skipped_a_request_does_not_stay_behind(asked):
    for x in (1, 2):
        time_out(asked)
        asked.bot(f"MOVE|x:{x};y:0")
    assert asked.said() == [("PLACE_STONE", 2, 0)]


def test_reconnecting_goes_on_from_the_servers_board():
    board = [[None] * 15 for _ in range(15)]
    board[2][14] = "black"
    fields = {
        "your_color": "white",
        "current_turn": "white",
        "game_status": "playing",
        "board": board,
    }
    lines = Player(room="room_1").hear("SUCCESS", message="Reconnected successfully", **fields)
    assert (lines[2], lines[5]) == ("CURRENT|turn:1;player:white", "ROW|x:2;cells:..............B")
    assert sum(line.startswith("MOVE|") for line in lines) == 224


@pytest.mark.parametrize("is_told", [True, False])
def test_a_bot_that_returns_after_the_end_gets_the_result_if_the_server_repeats_it(is_told):
    player, board = Player(room="room_1"), [[None] * 15] * 15
    fields = {"your_color": "white", "current_turn": "black", "game_status": "finished"}
    assert player.hear("SUCCESS", message="Reconnected successfully", board=board, **fields) == []
    if is_told:
        lines = player.hear("GAME_END", winner="white", winner_name="Bot", reason="b surrendered")
        assert isinstance(player.ending, Finish)
        assert lines[-2] == "OUTCOME|result:win;reason:b surrendered"
    else:
        player.hear("PLAYER_RECONNECTED", player_name="Bot")
        assert "ended while we were away" in player.ending.reason


ENDINGS = {"win": "five in a row", "overline": "five in a row", "full_board": "the board is full"}
ENDINGS |= {"spectate_chat": "surrendered", "forfeit": "forfeited", "timeout": "surrendered"}
GAMES = {
    name: (entries, ENDINGS[name[7:-2]])
    for name, entries in captures.connections("gomoku").items()
    if name.endswith("#0") and name[7:-2] in ENDINGS
}


@pytest.mark.parametrize("game", captures.each(GAMES))
def test_recorded_games_on_the_original(game):
    entries, reason = game
    said = [json.loads(line) for line in captures.stream(entries, "client").splitlines()]
    stones = [("PLACE_STONE", *m["data"].values()) for m in said if m["type"] == "PLACE_STONE"]
    player, to_play = Player(name=said[0]["data"]["player_name"]), iter(stones)
    for line in captures.stream(entries, "server").splitlines(keepends=True):
        lines = player.server(line)
        if player.ending:
            break
        if lines[-1:] == ["MOVE_REQUEST|"] and (stone := next(to_play, None)):
            assert player.bot(f"MOVE|x:{stone[1]};y:{stone[2]}") == []
    assert [request for request in player.said() if request[0] == "PLACE_STONE"] == stones
    assert isinstance(player.ending, Finish)
    assert reason in lines[-2]
