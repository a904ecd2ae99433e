"""Whom a server that drains waits for."""

import itertools

import pytest

from turnwire.adapters.host import HostOptions, Send
from turnwire.codecs import Message
from turnwire.gateway import plugins

# What each player says, by number; the last message begins the game.
BEGINNINGS = {
    "sheep": [(n, Message("join")) for n in (0, 1)],
    "jaipur": [(n, Message("JOIN")) for n in (0, 1)],
    "poker": [(n, Message("JOIN")) for n in (0, 1)],
    "kierki": [(n, Message("IAM", {"seat": seat})) for n, seat in enumerate("NESW")],
    "gomoku": [
        (0, Message("CREATE_ROOM", {"player_name": "a"})),
        (1, Message("JOIN_ROOM", {"player_name": "b", "room_id": "room_1"})),
        *((n, Message("READY")) for n in (0, 1)),
    ],
}


@pytest.mark.parametrize("game", BEGINNINGS)
def test_players_are_in_a_game_from_its_beginning_to_its_end(game):
    host = plugins.game(game).host(HostOptions(1, None, float, {"players": 2}))
    players = sorted({number for number, _ in BEGINNINGS[game]})
    for number in players:
        host.opened(number, None, "127.0.0.1")
    for number, message in BEGINNINGS[game]:
        assert not any(map(host.is_in_game, players))
        host.received(number, message)
    assert all(map(host.is_in_game, players))
    if game == "gomoku":
        host.received(1, Message("SURRENDER"))
    else:
        host.closed(1, None)
    if game != "poker":  # whose host has closed every connection
        assert not host.is_in_game(0)


@pytest.mark.parametrize(("order", "winner"), [((0, 1), "b"), ((1, 0), "a")])
def test_of_two_gomoku_players_who_cannot_return_the_first_to_drop_loses(order, winner):
    host = plugins.game("gomoku").host(HostOptions(1, None, itertools.count().__next__))
    for number in range(3):
        host.opened(number, None, "127.0.0.1")
    for number, message in BEGINNINGS["gomoku"]:
        host.received(number, message)
    host.received(2, Message("SPECTATE_ROOM", {"room_id": "room_1"}))
    for number in order:
        host.closed(number, None)
    told = [action.message for action in host.give_up_on_absentees() if isinstance(action, Send)]
    assert [news.data["winner_name"] for news in told if news.type == "GAME_END"] == [winner]
    assert (host.is_in_game(2), host.give_up_on_absentees()) == (False, [])
