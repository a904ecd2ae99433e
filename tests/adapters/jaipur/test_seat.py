import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.coding import decode, encode
from tests.support.jaipur import position, states_of_a_game
from tests.support.seated import Seated
from turnwire.adapters import Fail, conversation
from turnwire.adapters.jaipur import GAME, PROTOCOL
from turnwire.adapters.jaipur.lines import state_block, state_message
from turnwire.adapters.jaipur.notation import move_line, read_move
from turnwire.codecs import Message
from turnwire.engines.jaipur import EMULATOR, PUBLISHED, new_game

WELCOME = '{"type":"WELCOME","data":{"gameId":1,"seat":"A"}}\n'
REQUEST = '{"type":"MOVE_REQUEST"}\n'


def asked(format="pipe", rules=PUBLISHED):
    seated = Seated(GAME.seat, format, protocol=PROTOCOL)
    state = encode("json", [state_message(position(a="ddlc", rules=rules).view("A"))]).decode()
    seated.told = seated.server(WELCOME + state + REQUEST)
    return seated


def block(state, seat):
    """As a bot reads it."""
    text = encode("pipe", [state_block(state_message(state.view(seat)))], GAME.lines)
    return decode("pipe", text, GAME.lines)[0]


@pytest.mark.parametrize("format", ["pipe", "json", "xml"])
def test_each_listed_move_can_be_sent_back_as_it_stands(format):
    moves = position(a="ddlc", rules=EMULATOR).legal_moves()
    text = "\n".join(asked(format, EMULATOR).told) + "\n"
    [listed] = (m for m in decode(format, text, GAME.lines) if m.type == "LegalMoves")
    assert len(listed.lines) == len(moves)
    for line, move in zip(listed.lines, moves, strict=True):
        seated = asked(format, EMULATOR)
        assert seated.bot(encode(format, [line], GAME.lines).decode()) == []
        assert json.loads(seated.to_server[0])["data"] == move_line(move).data


@pytest.mark.parametrize(
    ("format", "line", "meaning"),
    [
        ("pipe", "move | COUNT: 2.0 ; Sell: D ;", {"sell": "d", "count": 2}),
        ("pipe", "MOVE|take:g;give:;sell:;count:0", {"take": ["g"]}),
        ("pipe", "MOVE|give:c;give:l;take:h g", {"give": ["l", "c"], "take": ["g", "h"]}),
        ("json", '{"type":"MOVE","data":{"take":"c","sell":null}}', {"take": ["c"]}),
        ("xml", '<MOVE give="l,c" take="g,h"/>', {"give": ["l", "c"], "take": ["g", "h"]}),
    ],
)
def test_spellings_of_a_move(format, line, meaning):
    seated = asked(format)
    seated.bot(line)
    assert json.loads(seated.to_server[0])["data"] == meaning
    [move] = decode(format, line + "\n", conversation.FROM_BOT)
    assert GAME.move_meaning(move) == Message("MOVE", meaning)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ("take:d", "the market has no diamond"),
        ("take:gold", "'gold' is no card"),
        ("take:g,h", "take is one card"),
        ("sell:d;count:1", "a sale of diamond needs at least 2 cards"),
        ("sell:d;count:0", "a sale of diamond needs at least 2 cards"),
        ("sell:d;count:3", "you have only 2 diamond cards"),
        ("sell:d;count:two", "count must be a whole number"),
        ("sell:d", "a sale has one good"),
        ("sell:d;count:2;take:g", "a move has take"),
        ("give:d,d", "a move has take"),
        ("g", "each value needs its key"),
    ],
)
def test_a_bad_move_is_explained_and_asked_for_again(fields, reason):
    seated = asked()
    error, request = seated.bot(f"MOVE|{fields}")
    assert error.startswith(f"ERROR|message:{reason}")
    assert (request, seated.to_server) == ("MOVE_REQUEST|", [])


VALUES = st.recursive(
    st.none() | st.integers(-1, 3) | st.text("dglc, ", max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)


@given(st.dictionaries(st.sampled_from(["give", "take", "TAKE", "sell", "count", "#1"]), VALUES))
def test_any_move_is_either_refused_or_legal(data):
    seated = asked("json")
    replies = seated.bot(json.dumps({"type": "MOVE", "data": data}))
    assert (len(replies), len(seated.to_server)) in [(2, 0), (0, 1)]
    for sent in seated.to_server:
        assert read_move(decode("json", sent + "\n")[0]) in position(a="ddlc").legal_moves()


def test_a_refusal_by_the_server_reaches_the_bot():
    seated = asked()
    seated.bot("MOVE|take:g")
    told = seated.server('{"type":"REFUSED","data":{"message":"no"}}\n' + REQUEST)
    assert told == ["ERROR|message:the server refused the move%3A no", "MOVE_REQUEST|"]


def test_a_state_that_is_refused_ends_the_game_with_its_cause():
    seated = asked()
    seated.server('{"type":"STATE","data":{"current":{"turn":"x"}}}\n')
    assert isinstance(seated.ending, Fail)
    assert "$.current.turn" in seated.ending.reason


def test_a_market_too_large_to_list_the_moves_of_is_amiss():
    seated = asked()
    seated.server(encode("json", [state_message(position("dgsphl" * 5).view("A"))]))
    assert "$.table.market" in seated.ending.reason


def test_the_longest_time_limit_is_passed_on():
    seated = Seated(GAME.seat, protocol=PROTOCOL)
    told = seated.server(WELCOME.replace('"A"', '"A","timeLimit":1000000000'))
    assert told == ["WELCOME|game:jaipur;seat:A;timeLimit:1000000000"]


def test_the_model_is_a_position_that_the_seat_cannot_tell_from_the_real_one():
    model = GAME.model()
    for state in list(states_of_a_game(1))[::5]:
        imagined = model.read_position(Message("Board"), block(state, state.player))
        assert imagined.checked().view(state.player) == state.view(state.player)
        assert [
            read_move(model.move_line(m)) for m in imagined.legal_moves()
        ] == state.legal_moves()


def test_greedy_clearly_beats_random():
    wins, random = 0, Random(1)
    for seed in range(20):
        state, seat = new_game(seed // 2), "AB"[seed % 2]
        while not state.is_over:
            moves = state.legal_moves()
            if state.player == seat:
                lines = list(map(move_line, moves))
                chosen = GAME.greedy(state_block(state_message(state.view(seat))), lines, random)
                moves = [moves[lines.index(chosen)]]
            state = state.after(random.choice(moves))
        wins += state.winner == seat
    assert wins >= 18


def test_the_console_draws_the_table_and_keeps_the_opponents_bonus_secret():
    console = GAME.console()
    assert console.draw() == []
    state = position(a="dl", b="pppc", player="B")
    console.show(block(state.after(read_move(Message("MOVE", {"sell": "p", "count": 3}))), "A"))
    lines = console.draw()
    assert lines[0] == "B sold 3 spice for 11 points and a bonus token."
    assert ["B", "0", "11+?", "3", "1", "0", "1"] in map(str.split, lines)
    assert lines[-2:] == ["Market: [g] [h] [c] [c] [c]", "Hand of A: [d] [l]"]
