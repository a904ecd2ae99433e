from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import captures
from tests.support.coding import decode
from tests.support.poker import Tournament, any_move
from tests.support.seated import Seated
from turnwire.adapters import BadMove, Fail, Finish
from turnwire.adapters.poker import GAME, PROTOCOL
from turnwire.adapters.poker.messages import CATALOGUE, spell
from turnwire.codecs import Message

FACING_300 = "CHIPS 1000\nDEALING b a c\nCARD 14H 8C\nBET b 300\nGO\n"


def seated(opening="", name="a"):
    seat = Seated(GAME.seat, protocol=PROTOCOL, name=name)
    seat.opening = seat.server(opening)
    return seat


def test_the_amount_to_call_and_the_listed_bets():
    lines = seated(FACING_300).opening
    assert "RANGE|seat:a;call:300;max:1000" in lines
    assert [int(line[9:]) for line in lines if line[:5] == "MOVE|"] == [300, 0, 600, 900, 1000]


@pytest.mark.parametrize(
    ("bet", "problem"),
    [("30", "less than the 300"), ("1001", "more than"), ("-1", "negative"), ("x", "whole number")],
)
def test_a_bad_bet_is_refused_before_the_dealer_punishes_it(bet, problem):
    seat = seated(FACING_300)
    error, request = seat.bot(f"MOVE|bet:{bet}")
    assert (problem in error, request, seat.to_server) == (True, "MOVE_REQUEST|", [])
    seat.bot("MOVE|bet:301")
    assert seat.to_server == ["301"]


def test_the_last_one_left_keeps_his_chips_and_wins_although_he_is_late():
    seat = seated(FACING_300 + "GONE b LEFT\nGONE c LEFT\nOUT TIMEOUT\n")
    lines = seat.server("WON a b 300 14H,8C highestCard\nWINNER a 1300\n")
    assert any(line.startswith("PLAYER|seat:a;") and "stack:1300" in line for line in lines)
    assert "SCORE|cause:REGULAR;parts:2,1300;seat:a" in lines


def test_the_readmes_spelling_counts_the_same():
    seat = seated("CHIPS 100\nDEALING a, b\nCARD 14H 8C\nBET a 10\nBET b 30\nBET a 0\n")
    lines = seat.server("WON b b 30 2C 3C\nWON b a 10 2C 3C\nWON a a 0 14H 8C\nDEALING b, a\n")
    assert "PLAYER|seat:a;position:1;stack:90;stake:0;status:folded" in lines
    assert "PLAYER|seat:b;position:2;stack:110;stake:0;status:playing" in lines


def test_a_seat_that_the_dealer_calls_otherwise_finds_its_name():
    assert seated(FACING_300, name="bot").opening[0].startswith("WELCOME|game:poker;seat:a;")


def test_a_late_bot_is_expelled_and_gets_a_result():
    seat = seated(FACING_300)
    seat.server("OUT TIMEOUT\n")
    seat.bot("MOVE|bet:300")
    lines = seat.server("GONE c LEFT\nWON b b 300 2C,3C highestCard\nWINNER b 1000\n")
    assert seat.to_server == []
    assert [line for line in lines if line.startswith("SCORE")] == [
        "SCORE|cause:REGULAR;parts:2,1000;seat:b",
        "SCORE|cause:HARD_TIMEOUT;parts:0,0;seat:a",
        "SCORE|cause:LEFT;parts:0,0;seat:c",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("OUT NO_SEAT\n", "no seat"),
        ("CHIPS 5\nNot enough players for a game so quitting\n", "nobody else joined"),
        ("<stream:stream xmlns:stream='http://etherx.jabber.org/streams'>", "--jid"),
    ],
)
def test_endings_before_the_first_hand(text, cause):
    ending = seated(text).ending
    assert isinstance(ending, Fail)
    assert cause in ending.reason


@pytest.mark.parametrize(
    ("capture", "connection", "name", "final_stack"),
    [("heads-up", 2, "bob", 2000), ("side-pot", 2, "bob", 3000), ("side-pot", 3, "carol", 0)],
)
def test_the_count_agrees_with_the_original_dealer(capture, connection, name, final_stack):
    """Each recorded bet is legal to us, and needless requests never reach the bot."""
    seat, lines = seated(name=f"{name}@localhost"), []
    entries = captures.read_entries(captures.kept(f"poker/{capture}"))
    entries = [entry for entry in entries if entry.conn == connection]
    heard, answers = (
        [m for m in decode("poker", captures.stream(entries, side)) if m.type in CATALOGUE]
        for side in ("server", "client")
    )
    bets = [spell(answer) for answer in answers[1:]]
    for message in heard:
        lines += seat.server(spell(message) + "\n")
        while seat.seat.desk.awaits_move:
            refusal = seat.bot(f"MOVE|bet:{bets[len(seat.to_server)]}")
            assert not refusal or "30 is less than the 300" in refusal[0]
    assert seat.to_server == bets
    assert isinstance(seat.ending, Finish)
    own = [line for line in lines if line.startswith(f"PLAYER|seat:{name}")]
    assert f";stack:{final_stack};" in own[-1]
    assert lines.count("MOVE_REQUEST|") < len(bets) or capture == "heads-up"


@settings(max_examples=40)
@given(st.integers(2, 5), st.integers(), st.sampled_from([0, 30]))
def test_the_count_agrees_with_our_dealer(players, seed, blinds):
    game = Tournament([GAME.greedy, *[any_move] * (players - 1)], seed, hands=8, blinds=blinds)
    stacks = game.host._dealer.tournament.standing
    for read in game.read:
        states = [message for message in read if message.type == "GameState"]
        for state in states:
            seats = [line.data for line in state.each("PLAYER")]
            assert sum(seat["stack"] + seat["stake"] for seat in seats) == 1000 * players
            assert sum(seat["stake"] for seat in seats) == state.first("TABLE").data["pot"]
        assert {seat["seat"]: seat["stack"] for seat in seats if seat["stack"]} == stacks


LINES = st.sampled_from(
    [
        "GO",
        "GO",
        "DEALING a b",
        "DEALING c",
        "DEALING b b a",
        "BLINDS 5 900",
        "CARD 2C 3C",
        "CARD 4C",
        "CARD 5C 6C 7C",
        "BET a 0",
        "BET a 70",
        "BET b 5000",
        "BET z 1",
        "OUT FOLD",
        "OUT TIMEOUT",
        "GONE b LEFT",
        "GONE y X",
        "WON a b 70",
        "WON q r 1 2C 3C",
        "TIED a x",
        "WINNER x 1",
        "CHIPS 0",
        "NAME b",
        "hello",
    ]
)


@given(st.lists(LINES, max_size=30))
def test_no_dealer_can_upset_seat_player_or_console(lines):
    seat, console = seated("CHIPS 100\n"), GAME.console()
    for line in lines:
        told = seat.server(line + "\n")
        for message in decode("pipe", "\n".join(told), GAME.lines):
            console.show(message)
        if seat.seat.desk.awaits_move and told[-1:] == ["MOVE_REQUEST|"]:
            move = GAME.greedy(console.state, console.moves, Random(1))
            assert seat.bot(f"MOVE|bet:{move.data['bet']}") == []


def test_greedy_clearly_beats_chance():
    games = [Tournament([GAME.greedy, any_move], seed, hands=25) for seed in range(40)]
    assert sum(game.outcome(0) == "win" for game in games) >= 27


def test_a_moves_meaning():
    assert GAME.move_meaning(Message("MOVE", {"BET": "007"})) == Message("MOVE", {"bet": 7})
    with pytest.raises(BadMove):
        GAME.move_meaning(Message("MOVE", {"card": "7"}))


def test_the_console():
    console = GAME.console()
    for message in decode("pipe", "\n".join(seated(FACING_300).opening), GAME.lines):
        drawing = console.show(message)
    assert drawing[1:] == [
        "Hand 1, preflop. Pot: 300",
        "  b  stack   700  stake   300",
        "> a  stack  1000  stake     0",
        "  c  stack  1000  stake     0",
        "Board: -",
        "Cards of a: AH 8C",
        "To call: 300. All in: 1000",
    ]
    typed = ["Call", "fold", "all-in", "bet 450", "450", "check", "help"]
    assert [console.parse(text) for text in typed] == [
        *(f"bet:{amount}" for amount in (300, 0, 1000, 450, 450)),
        *(None, None),
    ]
