import json
import re
from urllib.parse import unquote

import pytest

from tests.support import captures
from tests.support.scripts import (
    GOOD_MOVE,
    GOOD_XML,
    JOINED,
    NEXT_STATE,
    OPENING,
    REQUEST,
    RESULT,
    STATE,
    TODAY_WELCOME,
    WELCOME,
    room,
)
from tests.support.seated import Seated
from turnwire.adapters.seat import Fail, Finish
from turnwire.adapters.socha import SHEEP

ERROR = room('<data class="error" message="Ungültiger Zug"><originalRequest/></data>')


@pytest.fixture
def asked():
    seated = Seated()
    seated.opening = seated.server(OPENING)
    return seated


@pytest.mark.parametrize(
    "line",
    [
        GOOD_MOVE,
        "MOVE-sheep:4;target:2",
        "MOVE|sheep:4;2",
        "MOVE|4;2",
        "MOVE|sheep:4.0;target:2.00",
        " move | TARGET : 02 ; Sheep:+4;\r",
        "MOVE|sheep=4;target=2",
        "MOVE|class:sit:move;id:1337;sheep:4;target:2",
    ],
)
def test_every_spelling_of_a_move(asked, line):
    assert asked.bot(line) == []
    assert asked.to_server == [GOOD_XML]


@pytest.mark.parametrize(
    ("format", "line"),
    [
        ("json", '{"type": " move ", "data": {"sheep": 4.0, "target": "2"}}'),
        ("xml", '<protocol><MOVE sheep="4" target="2"/>'),
        ("xml", "<MOVE><sheep>4</sheep><target> 2 </target></MOVE>"),
    ],
)
def test_a_move_in_the_other_formats(format, line):
    seated = Seated(format=format)
    seated.server(OPENING)
    seated.bot(line)
    assert seated.to_server == [GOOD_XML]


def test_a_hint_stays_text(asked):
    asked.bot(GOOD_MOVE + ';hint:"/><x>&')
    [data] = captures.room_data(b"<p>" + asked.to_server[0].encode())
    assert [(child.tag, child.attrib) for child in data] == [("hint", {"content": '"/><x>&'})]


def test_every_listed_move_can_be_sent_back(asked):
    moves = [line for line in asked.opening if line.startswith("MOVE|")]
    assert len(moves) == len(set(moves)) == 42
    for move in moves:
        assert asked.bot(move) == []
        asked.server(REQUEST)
    assert len(asked.to_server) == 42


def test_without_the_list_moves_are_still_checked():
    seated = Seated(legal_moves=False)
    assert seated.server(OPENING)[-2:] == ["END|GameState", "MOVE_REQUEST|"]
    assert seated.bot("MOVE|sheep:4;target:3")[-1] == "MOVE_REQUEST|"


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("MOVE|sheep:4;target:33", "is 2 steps from node 33, but the dice show 1, 3, 4"),
        ("MOVE|sheep:0;target:5", "sheep 0 is not yours"),
        ("MOVE|sheep:4", "no target"),
        ("MOVE|", "no sheep"),
        ("MOVE", "no sheep"),
        ("MOVE|sheep:4;target:2.5", "whole number"),
        ("MOVE|sheep:4, target:2", "semicolon"),
        ("MOVE|sheep:4;target:²", "whole number"),
        ("MOVE|sheep:4;target:" + "9" * 5000, "whole number"),
        ("MOVE|sheep:4,5;target:2", "more than one value"),
        ("MOVE|sheep:4;sheep:5;target:2", "more than one value"),
        ("MOVE|4;2;1", "more values than sheep and target"),
        ("MOVE|4;2;hint:%01", "control character"),
        ("MOVE 4 2", "cannot be read"),
        ('{"type": "MOVE", "data": {}}', "cannot be read"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_move_is_explained_with_an_example_that_works(asked, line, fault):
    error, request = asked.bot(line)
    assert re.fullmatch(r"ERROR\|message:[^|;:,]+", error)
    assert fault in unquote(error)
    assert (request, asked.to_server) == ("MOVE_REQUEST|", [])
    assert asked.bot(unquote(error).rpartition("example: ")[2]) == []
    assert len(asked.to_server) == 1


def test_the_third_bad_move_goes_to_the_server_and_the_count_starts_afresh(asked):
    for turn in (1, 2):
        replies = [asked.bot("MOVE|sheep:4;target:33") for _ in range(3)]
        assert [len(reply) for reply in replies] == [2, 2, 0]
        assert asked.to_server == [GOOD_XML.replace('"2"', '"33"')] * turn
        asked.server(REQUEST)


def test_a_third_move_that_cannot_be_encoded_gives_up(asked):
    for _ in range(3):
        asked.bot("MOVE|sheep:x")
    assert isinstance(asked.ending, Fail)
    assert asked.to_server == []


@pytest.mark.parametrize("line", ["thinking", "move 4 looks good", "FOO-a:b", "MOVES|n:3", "END|x"])
def test_other_lines_are_logged_and_ignored(asked, line):
    assert asked.bot(line) == []
    assert asked.notices[-1] == f"ignored a line from the bot: {line}"
    assert asked.seat.desk.awaits_move


def test_a_second_answer_is_not_sent_or_kept(asked):
    asked.bot(f"{GOOD_MOVE}\n{GOOD_MOVE}")
    asked.server(STATE + REQUEST)
    assert asked.to_server == [GOOD_XML]


def test_the_opponents_error_does_not_reach_the_bot(asked):
    asked.bot(GOOD_MOVE)
    asked.server(NEXT_STATE)
    assert (asked.server(ERROR), asked.ending) == ([], None)
    assert "OUTCOME|result:loss;reason:Ungültiger Zug" in asked.server(RESULT)
    assert isinstance(asked.ending, Finish)


def test_nor_does_an_error_that_quotes_another_move_than_ours(asked):
    asked.bot(GOOD_MOVE)
    quote = '<originalRequest><data class="sit:move" sheep="1" target="39"/></originalRequest>'
    assert asked.server(ERROR.replace("<originalRequest/>", quote)) == []


def test_our_own_error_does(asked):
    asked.bot(GOOD_MOVE)
    assert asked.server(ERROR) == ["ERROR|message:the server refused the move%3A Ungültiger Zug"]
    asked.do(asked.seat.server_closed())
    assert "Ungültiger Zug" in asked.ending.reason


def test_names_cannot_crash_the_ruby_client():
    state = STATE.replace("Unknown", "a|b;c:d&#xa;END|Game", 1).replace("Unknown", "")
    lines = Seated().server(JOINED + WELCOME + state)
    assert [line.partition(";munched")[0] for line in lines if "PLAYER" in line] == [
        "PLAYER|displayName:a%7Cb%3Bc%3Ad%0AEND%7CGame;color:RED",
        "PLAYER|color:BLUE",
    ]


def test_json_has_numbers_and_lists_where_the_catalogue_says():
    messages = [json.loads(line) for line in Seated(format="json").server(OPENING + RESULT)]
    lines = {message["type"]: message["data"].get("#lines") for message in messages}
    assert list(lines) == ["WELCOME", "Board", "GameState", "LegalMoves", "MOVE_REQUEST", "Result"]
    assert lines["Board"][64]["data"] == {"ID": 64, "type": "HOME1", "neighbours": [1]}
    assert lines["LegalMoves"][0] == {"type": "MOVE", "data": {"sheep": 4, "target": 2}}
    assert lines["Result"][7]["data"]["parts"] == [0, 6, 0, 0, 5, 0, 10]


@pytest.mark.parametrize(
    ("old", "new"), [('type="SAVE"', 'type="LAVA"'), ('node="62"', 'node="99"')]
)
def test_what_our_engine_cannot_read_is_still_played(old, new):
    seated = Seated()
    lines = seated.server(OPENING.replace(old, new))
    assert lines[-2:] == ["END|GameState", "MOVE_REQUEST|"]
    assert "moves go unchecked" in seated.notices[-1]
    seated.bot("MOVE|sheep:4;target:33")
    assert len(seated.to_server) == 1


def test_asking_for_sheep_on_another_games_server_is_an_error():
    seated = Seated(SHEEP.seat)
    seated.server(JOINED + TODAY_WELCOME)
    assert "not sheep" in seated.ending.reason
