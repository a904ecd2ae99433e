import re
from random import Random

import pytest

from tests.support import captures
from tests.support.coding import decode
from tests.support.seated import Seated
from turnwire.adapters import Fail, Finish
from turnwire.adapters.kierki import GAME, PROTOCOL, messages
from turnwire.adapters.kierki.lines import View
from turnwire.adapters.seat import Reconnect
from turnwire.engines.kierki.state import State, shuffled_deals

DEAL = "DEAL7N2D4H5C8D5H2HASJDQHQC8H8CKC\r\n"
PLAYERS = {
    name: entries
    for name, entries in captures.connections("kierki").items()
    if re.search(rb"TOTAL\w+\r\n\Z", captures.stream(entries, "server"))
    and b"WRONG" not in captures.stream(entries, "server")
}


def seat(name="E"):
    return Seated(GAME.seat, protocol=PROTOCOL, seat=name)


@pytest.mark.parametrize("entries", captures.each(PLAYERS))
def test_recorded_players_cards_are_all_listed_and_arrive(entries):
    iam, *cards = captures.stream(entries, "client").decode().split()
    seated, heard = seat(iam[3]), captures.stream(entries, "server")
    to_play = iter(cards)
    for line in heard.splitlines(keepends=True):
        if (lines := seated.server(line))[-1:] == ["MOVE_REQUEST|"]:
            move = "MOVE|card:" + decode("kierki", next(to_play) + "\r\n")[0].data["cards"][0]
            assert move in lines
            assert seated.bot(move) == []
    result = seated.do(seated.seat.server_closed())
    assert (seated.to_server, seated.notices) == (cards, [])
    totals = re.findall(r"([NESW])(\d+)", heard.decode().rpartition("TOTAL")[2])
    assert [(b, a) for a, b in re.findall(r"parts:\d,(\d+);seat:(.)", "\n".join(result))] == totals


def test_repeats_are_hidden_before_and_after_the_answer():
    seated = seat()
    assert seated.server(DEAL + "TRICK13D\r\nTRICK13D\r\n").count("MOVE_REQUEST|") == 1
    seated.bot("move|CARD:jd")
    assert (seated.server("TRICK13D\r\n"), seated.to_server) == ([], ["TRICK1JD"])


def test_wrong_asks_again_but_not_for_ever():
    seated = seat()
    seated.server(DEAL + "TRICK13D\r\n")
    for expected in (["MOVE_REQUEST|"], ["MOVE_REQUEST|"], []):
        seated.bot("MOVE|card:2D")
        assert seated.server("WRONG1\r\n")[1:] == expected
    assert "third time" in seated.ending.reason


def test_a_card_that_the_last_occupant_played_leaves_the_hand():
    lines = seat().server(DEAL + "TAKEN13DJD4D5DE\r\n")
    assert "HAND|cards:2D,4H,5C,8D,5H,2H,AS,QH,QC,8H,8C,KC" in lines
    assert "POINTS|seat:E;deal:3;total:3" in lines


def test_other_servers_may_end_a_deal_early_in_any_order():
    seated = seat()
    seated.server(DEAL + "TAKEN13DJD4D5DE\r\nrubbish\r\nTOTALW3S9E3N20\r\nSCOREE3N0W0S0\r\n")
    assert "OUTCOME|result:draw;reason:E and W took the fewest points" in seated.do(
        seated.seat.server_closed()
    )
    assert isinstance(seated.ending, Finish)


def test_a_close_in_a_later_deal_is_no_result():
    seated = seat()
    seated.server(DEAL + "SCOREE3N0W0S0\r\nTOTALE3N0W0S0\r\n" + DEAL)
    assert seated.seat.server_closed() == [
        Fail("the server closed the connection in the middle of a deal")
    ]


def test_busy_moves_on_only_if_no_seat_was_named():
    named, any_seat = seat("N"), seat(None)
    for seated in (named, any_seat):
        seated.server("BUSYEN\r\n")
    any_seat.do(any_seat.seat.server_connected())
    assert "N is busy (free: S, W)" in named.ending.reason
    assert (any_seat.ending, any_seat.to_server) == (Reconnect(), ["IAMS"])


def test_the_built_in_player_takes_far_fewer_points_than_random_ones():
    random, points = Random(1), dict.fromkeys("NESW", 0)
    for deal in (deal for _ in range(20) for deal in shuffled_deals(random)):
        state = State(deal)
        view = View(messages.Deal(deal.type, deal.leader, deal.hands["N"]), 1, 0, points)
        while not state.is_over:
            card = random.choice(state.legal_moves())
            if state.player == "N":
                view.tricks, view.table = list(state.tricks), list(state.table)
                card = GAME.player(view.block(), view.legal_moves(), random).data["card"]
            state = state.after(card)
        points = {name: points[name] + taken for name, taken in state.points().items()}
    assert 2 * points["N"] < min(points[name] for name in "ESW")
