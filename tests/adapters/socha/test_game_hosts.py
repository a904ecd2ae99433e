"""What today's server accepts in a move, and what its administrator can do."""

from random import Random

import pytest

from tests.support.coding import decode
from tests.support.hosted import HostedSocha, hosted
from tests.support.seasons import RULES
from turnwire.adapters import socha
from turnwire.adapters.socha.blokus.host import BlokusMatch
from turnwire.adapters.socha.piranhas.host import PiranhasMatch
from turnwire.adapters.socha.xstream import MalformedMove
from turnwire.codecs.xml.elements import write
from turnwire.engines import IllegalMove
from turnwire.engines.blokus.state import State
from turnwire.engines.piranhas import chance

SWIM = '<data class="move"><from x="0" y="1"/><direction>UP</direction></data>'
LAY = (
    '<data class="sc.plugin2027.SetMove"><piece color="BLUE" kind="PENTO_L" rotation="NONE" '
    'isFlipped="false"><position x="8" y="0"/></piece></data>'
)
SKIP = '<data class="sc.plugin2027.SkipMove"><color>BLUE</color></data>'


def outcome(move, old, new):
    match = (
        BlokusMatch(State("PENTO_L"), {})
        if "2027" in move
        else PiranhasMatch(chance.new_game(Random(1)), {})
    )
    before = match.state()
    try:
        match.play(decode("xml", "<protocol>" + move.replace(old, new))[0])
    except (MalformedMove, IllegalMove) as fault:
        assert match.state() == before
        return getattr(fault, "disconnect_cause", "illegal")
    return write(match.state().first("lastMove"))


@pytest.mark.parametrize(
    ("move", "old", "new"),
    [
        (SWIM, '<from x="0" y="1"/>', "<from><y>1</y><x>0</x></from>"),
        (SWIM, 'x="0"', 'z="9"'),
        (SWIM, "UP", "up"),
        (SWIM, '"move"', '"sc.plugin2026.Move"'),
        (LAY, 'isFlipped="false">', "><isFlipped>1</isFlipped>"),
        (LAY, 'isFlipped="false"', ""),
        (LAY, '"8"', '"010"'),
    ],
)
def test_an_accepted_variation_is_echoed_in_the_usual_form(move, old, new):
    assert outcome(move, old, new) == outcome(move, "", "")
    assert outcome(move, old, new).startswith("<lastMove")


@pytest.mark.parametrize(
    ("move", "old", "new", "expected"),
    [
        (SWIM, ' class="move"', "", "PROTOCOL_ERROR"),
        (SWIM, "UP", " UP ", "PROTOCOL_ERROR"),
        (SWIM, '"1"', '"08"', "PROTOCOL_ERROR"),
        (SWIM, "</data>", "<hint/></data>", "PROTOCOL_ERROR"),
        (SWIM, "</data>", "<direction>UP</direction></data>", "PROTOCOL_ERROR"),
        (
            SWIM,
            '><from x="0" y="1"/><direction>UP</direction>',
            ' direction="UP"><from y="1"/>',
            "UNKNOWN",
        ),
        (SWIM, '"1"', '"10"', "UNKNOWN"),
        (SWIM, "UP", "DOWN", "illegal"),
        (LAY, "sc.plugin2027.SetMove", "setmove", "PROTOCOL_ERROR"),
        (LAY, "PENTO_L", "PENTO_Q", "PROTOCOL_ERROR"),
        (LAY, 'rotation="NONE"', "", "UNKNOWN"),
        (LAY, '><position x="8" y="0"/>', ' position="8,0">', "UNKNOWN"),
        (LAY, "BLUE", "RED", "illegal"),
        (LAY, '"8"', '"19"', "illegal"),
        (SKIP, "><color>BLUE</color>", ' color="BLUE">', "illegal"),
    ],
)
def test_what_loses_the_game(move, old, new, expected):
    assert outcome(move, old, new) == expected


def test_finished_colours_are_listed_in_the_servers_own_order():
    start = State("PENTO_L", 8, (1, 0, 0, 0), (("MONO",), ("MONO",), (), ("MONO",)))
    state = write(BlokusMatch(start, {}).state())
    red = "<entry><color>RED</color><boolean>false</boolean></entry>"
    blue = "<entry><color>BLUE</color><boolean>true</boolean></entry>"
    state = state.replace("<lastMoveMono/>", f"<lastMoveMono>{red}</lastMoveMono>")
    move = LAY.replace("PENTO_L", "MONO").replace('x="8" y="0"', 'x="1" y="1"')
    before, move, after = decode("xml", f"<protocol>{state}{move}{state.replace(red, blue + red)}")
    match = RULES["blokus"].resume(before)
    match.play(move)
    match.take_chance(after)
    assert match.state().first("lastMoveMono") == after.first("lastMoveMono")


class Administered(HostedSocha):
    """Connection 0 has prepared a game and observes it."""

    def __init__(self, name, pause="false", reserved="true"):
        super().__init__(RULES[name])
        slot = f'<slot displayName="A" canTimeout="true" reserved="{reserved}"'
        if name == "sheep":
            self.say(0, f'<protocol><prepare>{slot} shouldBePaused="{pause}"/>{slot}/></prepare>')
        else:
            self.say(0, '<protocol><authenticate password="examplepassword"/>')
            self.say(0, f'<prepare pause="{pause}">{slot}/>{slot}/></prepare>')
        self.room, self.codes = self.heard(0)[0].get("roomId"), list(self.heard(0)[0])
        self.order("observe")

    def order(self, name, attributes=""):
        self.say(0, f'<{name} roomId="{self.room}" {attributes}/>')

    def seat(self, *connections):
        for number in connections:
            code = self.codes[number - 1].text
            self.say(number, f'<protocol><joinPrepared reservationCode="{code}"/>')
        return self

    def move(self, data):
        self.say(1, f'<room roomId="{self.room}">{data}</room>')

    def verdict(self):
        return self.heard(0)[-2].find(".//winner").attrib


def test_sheep_can_be_paused_stepped_and_cancelled():
    game, request = (
        Administered("sheep", pause="true").seat(1, 2),
        RULES["sheep"].dialect.move_request,
    )
    game.wait(100)
    assert (game.kinds(0)[2:], game.kinds(1)[2:]) == (["memento"], [])
    game.order("step")
    target = [2, 14, 13, 12, 11, 10][int(game.heard(1)[2].find(".//die").get("value")) - 1]
    game.move(f'<data class="sit:move" sheep="4" target="{target}"/>')
    game.wait(100)
    assert (game.kinds(1)[2:], game.kinds(2)[2:]) == (["memento", request], ["memento"])
    game.order("pause", 'pause="false"')
    game.order("cancel")
    assert game.kinds(2)[3:] == ["memento", request, "result", "left"]
    assert (game.kinds(0).count("paused"), game.timers) == (1, {})


def test_a_step_does_not_ask_twice_and_the_clock_runs_for_a_pending_request():
    game = Administered("piranhas", pause="true").seat(1, 2)
    game.order("step")
    game.order("step")
    game.order("pause", 'pause="false"')
    game.order("pause", 'pause="true"')
    game.wait(11)
    assert game.kinds(1)[2:] == ["memento", "moveRequest", "result", "left"]


def test_a_move_that_was_not_asked_for_loses_while_paused():
    game = Administered("piranhas", pause="true").seat(1, 2)
    game.move(SWIM)
    assert (game.verdict()["team"], "error" in game.kinds(0)) == ("TWO", False)


def test_observers_hear_of_an_illegal_move():
    game = Administered("piranhas").seat(1, 2)
    game.move(SWIM.replace("UP", "DOWN"))
    assert ["error" in game.kinds(number) for number in range(3)] == [True, True, False]


@pytest.mark.parametrize("order", [("cancel",), ("step", 'forced="true"')])
@pytest.mark.parametrize(("present", "winner"), [((2,), "TWO"), ((), None)])
def test_whoever_has_not_come_can_be_given_up(order, present, winner):
    game = Administered("blokus").seat(*present)
    game.order("step")
    assert game.kinds(0)[-1] == "observed"
    game.order(*order)
    assert (game.verdict().get("team"), game.verdict()["regular"]) == (winner, "false")
    assert game.seat(1).kinds(1) == ["errorpacket"]


def test_leaving_a_reserved_seat_ends_the_game_before_it_begins():
    game = Administered("blokus").seat(1)
    game.hang_up(1)
    assert game.verdict()["reason"] == "A hat das Spiel verlassen: LOST_CONNECTION"


def test_a_plain_join_takes_an_unreserved_slot_whatever_game_it_names():
    game = Administered("blokus", reserved="false")
    game.say(1, '<protocol><join gameType="other"/>')
    assert game.heard(0)[-1].attrib == {"roomId": game.room, "playerCount": "1"}


@pytest.mark.parametrize("order", ["pause", "step", "cancel"])
def test_players_cannot_administer(order):
    game = Administered("blokus").seat(1, 2)
    game.say(2, f'<{order} roomId="{game.room}" pause="true"/>')
    assert (game.kinds(2)[-1], game.kinds(0)[-1]) == ("errorpacket", "memento")


def test_the_password_can_be_changed():
    server = hosted(socha.BLOKUS, admin_password="new")
    for number, password in enumerate(("examplepassword", "new")):
        server.say(number, f'<protocol><authenticate password="{password}"/>')
    assert (b"wrong password" in server.sent[0], server.sent[1]) == (True, b"")
