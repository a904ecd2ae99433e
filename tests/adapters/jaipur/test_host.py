import json
from dataclasses import replace
from random import Random

import jsonschema
import pytest

from tests.support.coding import decode, encode
from tests.support.hosted import hosted
from tests.support.jaipur import states_of_a_game
from tests.support.programs import ROOT
from turnwire.adapters import HostOptions, Send
from turnwire.adapters.jaipur import GAME, PROTOCOL
from turnwire.adapters.jaipur.lines import state_message, view_of_state
from turnwire.codecs import Message
from turnwire.engines.jaipur import EMULATOR, PUBLISHED, new_game


def say(table, connection, type, **data):
    table.say(connection, json.dumps({"type": type, "data": data}) + "\n")


def heard(table, connection):
    return decode("json", table.sent.pop(connection, b""), PROTOCOL.catalogue)


def begun():
    table = hosted(GAME)
    for connection in (0, 1):
        say(table, connection, "JOIN")
    table.sent.clear()
    return table


def verdict(table, connection):
    result = heard(table, connection)[-1].data
    assert connection in table.closed
    assert not table.timers
    return result["winner"], [score["cause"] for score in result["scores"]]


@pytest.mark.parametrize(
    ("wishes", "places"),
    [
        ("--", ["1A", "1B"]),
        ("B-", ["1B", "1A"]),
        ("-A", ["1B", "1A"]),
        ("AA-B", ["1A", "2A", "1B", "2B"]),
    ],
)
def test_who_plays_whom_and_with_which_deal(wishes, places):
    table = hosted(GAME)
    for connection, wish in enumerate(wishes):
        say(table, connection, "JOIN", **({} if wish == "-" else {"seat": wish}))
    for connection, (game, seat) in enumerate(places):
        welcome, state, *request = heard(table, connection)
        assert welcome.data == {"gameId": int(game), "seat": seat, "timeLimit": 60000}
        assert view_of_state(state) == new_game(int(game)).view(seat)
        assert len(request) == (seat == "A")


def test_a_kept_seat_outranks_order_and_wish():
    host = GAME.host(HostOptions(7, None, float))
    for connection, seat in enumerate("BA"):
        host.opened(connection, seat, "here")
        actions = host.received(connection, Message("JOIN", {"seat": "A"}))
    states = {
        a.connection: a.message for a in actions if type(a) is Send and "hand" in a.message.data
    }
    assert states == {c: state_message(new_game(7).view(seat)) for c, seat in enumerate("BA")}


def test_nobody_is_paired_with_one_who_has_left():
    table = hosted(GAME)
    say(table, 0, "JOIN")
    table.hang_up(0)
    say(table, 1, "JOIN")
    assert heard(table, 1) == []


def test_the_third_refusal_loses_and_the_clock_runs_on_meanwhile():
    table = begun()
    table.wait(50)
    say(table, 0, "MOVE", sell="d", count=1)
    say(table, 0, "MOVE", take=["g", "h"])
    assert [m.data.get("rule") for m in heard(table, 0)] == [
        "SaleTooSmall",
        None,
        "Unreadable",
        None,
    ]
    assert (heard(table, 1), list(table.timers.values())) == ([], [60])
    say(table, 0, "MOVE", take=["z"])
    assert verdict(table, 0) == verdict(table, 1) == ("B", ["RULE_VIOLATION", "REGULAR"])


def test_each_turn_has_its_own_time():
    table = begun()
    table.wait(59)
    say(table, 0, "MOVE", take=["c"])
    table.wait(59)
    assert not table.closed
    table.wait(1)
    assert verdict(table, 0) == verdict(table, 1) == ("A", ["REGULAR", "SOFT_TIMEOUT"])


def test_leaving_loses():
    table = begun()
    table.hang_up(1)
    assert verdict(table, 0) == ("A", ["REGULAR", "LEFT"])


@pytest.mark.parametrize(
    ("connection", "line", "answer"),
    [
        (1, '{"type":"MOVE","data":{"take":["c"]}}', "it is not your turn"),
        (2, '{"type":"MOVE","data":{"take":["c"]}}', "your game has not begun"),
        (2, '{"type":"JOIN","data":{"seat":["A"]}}', "the seat must be A or B"),
        (0, '{"type":"JOIN"}', "you have joined already"),
        (0, '{"type":"STATE"}', "a client sends only JOIN and MOVE"),
        (0, "take c", "the line cannot be read"),
    ],
)
def test_what_is_out_of_place_changes_nothing(connection, line, answer):
    table = begun()
    table.say(connection, (line + "\n") * 4)
    assert [m.data["message"].startswith(answer) for m in heard(table, connection)] == [True] * 4
    assert (dict(table.sent), table.closed) == ({}, set())


def test_a_state_is_the_same_whatever_the_secrets_are():
    for state in states_of_a_game(4):
        other = state.reshuffled("A", Random(state.turn).randrange(10**9))
        assert state_message(other.view("A")) == state_message(state.view("A"))
        assert "bonuses" not in state_message(state.view("A")).data["players"][1]


@pytest.mark.parametrize("rules", [PUBLISHED, replace(EMULATOR, turn_limit=40)])
def test_a_state_loses_nothing_in_any_format_and_fits_the_schema(rules):
    schema = json.loads((ROOT / "specs/schemas/jaipur.json").read_text())
    views = [state.view("B") for state in states_of_a_game(6, rules)]
    states = list(map(state_message, views))
    for format in ("pipe", "json", "xml"):
        text = encode(format, states, PROTOCOL.catalogue)
        assert list(map(view_of_state, decode(format, text, PROTOCOL.catalogue))) == views
    assert b"=" not in encode("pipe", states, PROTOCOL.catalogue)
    for line in encode("json", states[::-10]).splitlines():
        jsonschema.Draft202012Validator(schema).validate(json.loads(line))
