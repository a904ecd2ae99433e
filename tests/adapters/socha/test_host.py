from dataclasses import replace

import pytest

from tests.support.hosted import HostedSocha
from turnwire.adapters.socha.host import rooms
from turnwire.adapters.socha.host.dialects import DIALECT_TODAY
from turnwire.adapters.socha.sheep.host import SHEEP_RULES

JOIN = "<protocol><join/>"
SLOTS = '<slot displayName="A" canTimeout="false" reserved="true"/><slot canTimeout="true"/>'
REQUEST = "sc.framework.plugins.protocol.MoveRequest"


@pytest.fixture
def game():
    hosted = HostedSocha(SHEEP_RULES)
    hosted.say(0, JOIN)
    hosted.say(1, JOIN)
    hosted.room = hosted.heard(0)[0].get("roomId")
    die = int(hosted.heard(0)[2].find(".//die").get("value"))
    hosted.target = [2, 14, 13, 12, 11, 10][die - 1]
    return hosted


def move(hosted, content, room=None, connection=0):
    hosted.say(connection, f'<room roomId="{room or hosted.room}">{content}</room>')


def causes(hosted, connection=1):
    return [score.get("cause") for m in hosted.heard(connection) for score in m.iter("score")]


@pytest.mark.parametrize(
    "content",
    [
        '<data class="sit:move" id="1" sheep="4" target="{}"/>',
        '<data class="sit:move"><target>{}</target><sheep>4</sheep></data>',
        '<data class="sit:move" sheep="4"><hint content="h"/><target>{}</target></data>',
    ],
)
def test_fields_as_attributes_or_children(game, content):
    move(game, content.format(game.target))
    assert game.kinds(1)[-2:] == ["memento", REQUEST]


@pytest.mark.parametrize(
    "content",
    [
        '<data class="move" sheep="4" target="2"/>',
        '<data class="sit:move" sheep="x" target="2"/>',
        '<data class="sit:move" sheep="0" target="5"/>',
        '<data class="sit:move" sheep="4" target="2"><extra/></data>',
        "",
        "<data></dat>",
    ],
)
def test_a_malformed_move_is_a_silent_close(game, content):
    move(game, content)
    assert (game.closed, game.kinds(0)[-1], causes(game)) == ({0}, REQUEST, ["LEFT", "REGULAR"])


def test_a_wrong_room_is_an_error_for_both(game):
    move(game, '<data class="sit:move" sheep="4" target="2"/>', room="other")
    assert game.kinds(0)[-1] == game.kinds(1)[-3] == "error"
    assert causes(game) == ["LEFT", "REGULAR"]


def test_a_move_out_of_turn_is_dropped(game):
    before = dict(game.sent)
    move(game, '<data class="sit:move" sheep="1" target="4"/>', connection=1)
    assert game.sent == before


@pytest.mark.parametrize(
    "request_",
    ['<join gameType="x"/>', '<joinPrepared reservationCode="x"/>', "<authenticate/>", "<x/>"],
)
def test_the_2011_server_hangs_up_on_what_it_cannot_grant(request_):
    hosted = HostedSocha(SHEEP_RULES)
    hosted.say(0, "<protocol>" + request_)
    assert hosted.sent[0] == b"<protocol/>"


def test_whoever_leaves_before_the_game_frees_the_seat():
    hosted = HostedSocha(SHEEP_RULES)
    hosted.say(0, JOIN)
    hosted.hang_up(0)
    hosted.say(1, JOIN)
    hosted.say(2, JOIN)
    assert [hosted.heard(number)[1][0].get("color") for number in (1, 2)] == ["RED", "BLUE"]


def test_a_connection_can_join_again_after_the_result(game):
    game.hang_up(0)
    game.say(1, "<join/>")
    assert game.kinds(1)[-3:] == ["result", "left", "joined"]
    assert game.timers == {}


def test_a_reservation_works_once_and_can_lift_the_time_limit():
    hosted = HostedSocha(SHEEP_RULES)
    hosted.say(0, f"<protocol><prepare>{SLOTS}</prepare>")
    first, second = (code.text for code in hosted.heard(0)[0])
    for number, code in enumerate((second, second, first, first), 1):
        hosted.say(number, f'<protocol><joinPrepared reservationCode="{code}"/>')
    hosted.wait(1000)
    assert hosted.closed == {2, 4}
    assert hosted.kinds(3) == ["joined", "sit:welcome", "memento", REQUEST]


def test_todays_administrator_prepares_and_observes():
    hosted = HostedSocha(replace(SHEEP_RULES, dialect=DIALECT_TODAY))
    prepare = f"<prepare>{SLOTS}</prepare>"
    hosted.say(0, f'<protocol>{prepare}<authenticate password="examplepassword"/>{prepare}')
    prepared = hosted.heard(0)[1]
    [code] = prepared
    room = prepared.get("roomId")
    hosted.say(0, f'<observe roomId="{room}"/><pause roomId="other" pause="true"/>')
    hosted.say(1, f'<protocol><joinPrepared reservationCode="{code.text}"/>')
    assert hosted.kinds(1) == ["joined"]
    hosted.say(2, f'<protocol><joinRoom roomId="{room}"/><close/>')
    assert hosted.kinds(0) == [
        *("errorpacket", "prepared", "observed", "errorpacket", "memento", "result", "left")
    ]


def test_rooms_are_limited(monkeypatch):
    monkeypatch.setattr(rooms, "MAX_ROOMS", 3)
    hosted = HostedSocha(SHEEP_RULES)
    hosted.say(0, "<protocol>" + f"<prepare>{SLOTS}</prepare>" * 5)
    assert (hosted.kinds(0), hosted.closed) == (["prepared"] * 3, {0})
