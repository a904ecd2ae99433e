import pytest

from tests.support import captures
from tests.support.coding import decode
from tests.support.scripts import (
    JOINED,
    LEFT,
    OPENING,
    TODAY_OPENING,
    TODAY_REQUEST,
    TODAY_WELCOME,
    room,
    today_state,
)
from tests.support.seated import Seated
from turnwire.adapters.seat import Fail, Reconnect
from turnwire.adapters.socha import ANY_SEASON, SHEEP


def sent_for(line, format="pipe"):
    seated = Seated(format=format)
    seated.server(TODAY_OPENING)
    replies = seated.bot(line)
    return seated.to_server[0] if seated.to_server else replies[0]


@pytest.mark.parametrize(
    ("fields", "content"),
    [
        ("a.n:1;b.n:2;a.n:3", "<a><n>1</n></a><b><n>2</n></b><a><n>3</n></a>"),
        ("a.x:1;a.y:2;a.x:3;a.y:4", "<a><x>1</x><y>2</y></a><a><x>3</x><y>4</y></a>"),
        ("z:1;card:A,B;a:2", "<z>1</z><card>A</card><card>B</card><a>2</a>"),
        ("card:A;n:1;card:B", "<card>A</card><n>1</n><card>B</card>"),
        (
            "w.a.n:1;w.a.n:2;w.b.n:3;w.a.n:4",
            "<w><a><n>1</n></a><a><n>2</n></a><b><n>3</n></b><a><n>4</n></a></w>",
        ),
        ("p.k:1;p.at.x:2;p.f:3", "<p><k>1</k><at><x>2</x></at><f>3</f></p>"),
        ("a.x:1;b:2;a.y:3", "<a><x>1</x></a><b>2</b><a><y>3</y></a>"),
        ("a.0.b.n:1;a.1.b.n:2", "<a><b><n>1</n></b></a><a><b><n>2</n></b></a>"),
        ("a.class:card;a.#text:X;empty:", '<a class="card">X</a><empty/>'),
        ("isFlipped:False;t:<b>&", "<isFlipped>False</isFlipped><t>&lt;b&gt;&amp;</t>"),
    ],
)
def test_dotted_keys_become_elements(fields, content):
    assert sent_for(f"MOVE|{fields}") == room(f'<data class="move">{content}</data>')


@pytest.mark.parametrize(
    ("format", "line"),
    [
        ("pipe", "MOVE|at.x:1;class:go;on:true;card:A;card:B"),
        ("json", '{"type":"MOVE","data":{"class":"go","at":{"x":1},"on":true,"card":["A","B"]}}'),
        ("json", '{"type":"MOVE","data":{"class":"go","at.x":1.0,"on":true,"card":["A","B"]}}'),
        (
            "xml",
            '<MOVE class="go"><at><x>1</x></at><on>true</on><card>A</card><card>B</card></MOVE>',
        ),
    ],
)
def test_the_same_move_in_each_format(format, line):
    content = "<at><x>1</x></at><on>true</on><card>A</card><card>B</card>"
    assert sent_for(line, format) == room(f'<data class="go">{content}</data>')


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ("", "no fields"),
        ("from.x:1,from.y:2", "semicolon"),
        ("1;2", "field number 1 has no key"),
        ("a b:1", "cannot be the name"),
        ("a..b:1", "cannot be the name"),
        ("x/><y:1", "cannot be the name"),
        ("a:%00", "control character"),
        ("class:a,b", "exactly one value"),
        ("a=[[1]]", "cannot hold a list"),
    ],
)
def test_what_would_be_broken_xml_is_refused(fields, fault):
    assert fault in sent_for(f"MOVE|{fields}")


def in_order(element):
    yield from element.attrib.items()
    if (element.text or "").strip():
        yield element.tag, element.text
    for child in element:
        yield from in_order(child)


def fields_of(lines):
    for line in lines:
        for key, value in line.data.items():
            name = line.type.rpartition(".")[2] if key == "#text" else key
            yield from ((name, item) for item in (value if isinstance(value, list) else [value]))


@pytest.mark.parametrize("entries", captures.each(captures.connections("sheep", "socha")))
def test_generic_states_drop_nothing_and_keep_the_order(entries):
    heard = captures.stream(entries, "server")
    lines = Seated(ANY_SEASON.seat).server(heard)
    blocks = [m for m in decode("pipe", "\n".join(lines)) if m.type == "GameState"]
    assert [list(fields_of(block.lines[1:])) for block in blocks] == [
        list(in_order(data.find("state"))) for data in captures.room_data(heard, "memento")
    ]


def test_a_season_that_does_not_exist_yet():
    content = "<a>1</a><b>2</b><a>3</a><none>\n </none><n k='1'><k>2</k></n>"
    assert Seated().server(JOINED + TODAY_WELCOME + today_state(content, 'turn="3"')) == [
        "WELCOME|game:socha;seat:ONE;timeLimit:2000",
        "BEGIN|GameState",
        "CURRENT|turn:3;player:TWO",
        "state|class:state;turn:3",
        *("state.a|#text:1", "state.b|#text:2", "state.a|#text:3"),
        *("state.none|", "state.n|k:1", "state.n.k|#text:2"),
        "END|GameState",
    ]


def test_current_is_corrected_when_the_other_player_was_passed_over():
    seated = Seated()
    seated.server(JOINED + TODAY_WELCOME + today_state(attributes='turn="3"'))
    lines = seated.server(TODAY_REQUEST)
    assert (lines[1], lines[-1]) == ("CURRENT|turn:3;player:ONE", "MOVE_REQUEST|")


def test_game_socha_gives_generic_lines_for_sheep_too():
    lines = Seated(ANY_SEASON.seat).server(OPENING)
    assert lines[:3] == [
        "WELCOME|game:socha;seat:RED;timeLimit:2000",
        "BEGIN|Board",
        "welcome.node|index:0;type:GRASS;neighbour:20,5,10,15",
    ]
    assert "BEGIN|LegalMoves" not in lines


def test_unknown_messages_and_other_rooms_are_ignored():
    seated = Seated()
    seated.server(JOINED + TODAY_WELCOME)
    elsewhere = (TODAY_REQUEST + LEFT).replace('"R"', '"S"')
    assert seated.server("<news/>" + room('<data class="paused"/>') + room("") + elsewhere) == []
    assert seated.ending is None


def score(points, attributes=""):
    return f"<score {attributes}><part>{points}</part><part>1.5</part></score>"


def entry(team, points):
    return f'<entry><player team="{team}"/>{score(points)}</entry>'


@pytest.mark.parametrize(
    ("color", "content", "outcome"),
    [
        ("blue", score(0) + score(2) + '<winner displayName="B"/>', "win;reason:REGULAR"),
        ("red", score(0, 'cause="LEFT"') + score(2) + '<winner color="BLUE"/>', "loss;reason:LEFT"),
        (
            "ONE",
            score(2, 'reason="why"') + score(0) + "<winner><team>ONE</team></winner>",
            "win;reason:why",
        ),
        (
            "ONE",
            score(1) + score(1) + '<winner team="ONE"/><winner team="TWO"/>',
            "draw;reason:REGULAR",
        ),
        (
            "ONE",
            f'<scores>{entry("TWO", 1)}{entry("ONE", 1)}</scores><winner reason="="/>',
            "draw;reason:=",
        ),
        ("ONE", f"<scores>{entry('TWO', 2)}{entry('ONE', 0)}</scores>", "loss;reason:REGULAR"),
        ("ONE", "", "draw;reason:REGULAR"),
        ("ONE", '<score/><score/><winner team="ONE"/>', "win;reason:REGULAR"),
    ],
)
def test_every_seasons_form_of_result(color, content, outcome):
    welcome = room(f'<data class="welcome" color="{color}"/>')
    lines = Seated().server(JOINED + welcome + room(f'<data class="result">{content}</data>'))
    assert lines[-2] == f"OUTCOME|result:{outcome}"
    assert any(line.startswith("WINNER") for line in lines) == ("draw" not in outcome)


def test_one_more_try_with_the_game_type_of_2011():
    seated = Seated()
    seated.do([*seated.seat.server_connected(), *seated.seat.server_closed()])
    assert seated.ending == Reconnect()
    seated.do([*seated.seat.server_connected(), *seated.seat.server_closed()])
    assert seated.to_server == ["<join/>", '<join gameType="swc_2011_schaefchen_im_trockenen"/>']
    assert isinstance(seated.ending, Fail)


def test_a_refused_reservation_never_becomes_a_plain_join():
    seated = Seated(SHEEP.seat, reservation='A"b')
    seated.do([*seated.seat.server_connected(), *seated.seat.server_closed()])
    assert seated.to_server == ['<joinPrepared reservationCode="A&quot;b"/>']
    assert "check the reservation code" in seated.ending.reason


@pytest.mark.parametrize("winner", ["", '<winner color="BLUE"/>'])
def test_an_observers_scores_name_the_seasons_own_seats(winner):
    state = today_state(attributes='turn="2" currentPlayer="RED"')
    result = room(f'<data class="result">{score(0)}{score(2)}{winner}</data>')
    lines = Seated().server(JOINED + state + result)
    assert [line.rpartition("seat:")[2] for line in lines[-5:-2]] == ["RED", "BLUE", "BLUE"]
