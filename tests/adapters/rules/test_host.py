"""The host of the protocol `rules`, as its clients see it."""

import json

import pytest

from tests.support.hosted import hosted
from tests.support.rules import CARDS, DICE, NIM, cards_in, line_of, nim_with
from turnwire.gateway import plugins


def table(path, clients=2, **extra):
    server = hosted(plugins.game(str(path)), **extra)
    for client in range(clients):
        say(server, client, "JOIN")
    return server


def say(server, client, type, **data):
    server.say(client, json.dumps({"type": type, "data": data}) + "\n")


def heard(server, client, type):
    messages = map(json.loads, server.sent[client].splitlines())
    return [message.get("data") for message in messages if message["type"] == type]


def play_out(server, clients):
    while not server.closed.issuperset(clients):
        client = next(c for c in clients if b"MOVE_REQUEST" in server.sent[c].splitlines()[-1])
        say(server, client, "MOVE", name=heard(server, client, "MOVE_REQUEST")[-1]["moves"][0])


def endings(server, client):
    [result] = heard(server, client, "RESULT")
    return [(score["outcome"], score["cause"]) for score in result["scores"]]


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda server: say(server, 0, "MOVE", name="4"), "RULE_VIOLATION"),
        (lambda server: say(server, 0, "MOVE", name=["1"]), "RULE_VIOLATION"),
        (lambda server: server.wait(10.1), "SOFT_TIMEOUT"),
        (lambda server: server.hang_up(0), "LEFT"),
    ],
)
def test_forfeits(act, cause):
    server = table(NIM)
    server.wait(9.9)
    assert not server.closed
    act(server)
    assert endings(server, 1) == [("loss", cause), ("win", "REGULAR")]
    assert (server.closed, server.timers) == ({0, 1}, {})


def test_a_move_out_of_turn_is_only_refused():
    server = table(NIM)
    say(server, 1, "MOVE", name="1")
    assert (heard(server, 1, "ERROR"), server.closed) == (
        [{"message": "it is not your turn"}],
        set(),
    )


def test_a_wish_for_a_seat_is_kept():
    server = table(NIM, 0)
    for client, seat in enumerate(["TWO", "TWO", "THREE", "ONE"]):
        say(server, client, "JOIN", seat=seat)
    seats = [[welcome["seat"] for welcome in heard(server, c, "WELCOME")] for c in range(4)]
    assert seats == [["TWO"], [], [], ["ONE"]]
    assert "must be ONE or TWO" in heard(server, 2, "ERROR")[0]["message"]


def test_equal_scores_are_a_draw_for_both_as_at_the_move_limit():
    server = table(NIM, move_limit=2)
    play_out(server, [0, 1])
    assert endings(server, 0) == [("draw", "REGULAR")] * 2
    assert "limit of 2 moves" in heard(server, 0, "RESULT")[0]["reason"]


def test_a_single_seat_plays_against_zero():
    server, outcomes = table(DICE, 0), set()
    for client in range(30):
        say(server, client, "JOIN")
        play_out(server, [client])
        [score] = heard(server, client, "RESULT")[0]["scores"]
        outcomes.add((score["outcome"], (score["points"] > 0) - (score["points"] < 0)))
    assert outcomes == {("win", 1), ("draw", 0), ("loss", -1)}


def test_a_fault_ends_its_own_game_alone(tmp_path):
    path = nim_with(tmp_path, "        other =", "        1 / (move - 3)\n        other =")
    server = table(path, 4)
    say(server, 0, "MOVE", name="3")
    where = f"nim.py, line {line_of(path, '1 / ')}, in after: ZeroDivisionError"
    assert all(where in heard(server, client, "ABORT")[0]["message"] for client in (0, 1))
    assert (server.closed, heard(server, 1, "RESULT")) == ({0, 1}, [])
    play_out(server, [2, 3])
    assert sorted(endings(server, 2)) == [("loss", "REGULAR"), ("win", "REGULAR")]


def test_no_seat_sees_a_card_of_another_before_the_result():
    server = table(CARDS, 3)
    play_out(server, [0, 1, 2])
    seen = [cards_in(server.sent[c].decode().partition('"RESULT"')[0]) for c in range(3)]
    assert [len(cards) for cards in seen] == [5, 5, 5]
    assert len(set.union(*seen)) == 15
