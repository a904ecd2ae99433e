"""Whatever a server, a bot or a client does to a real message, nothing of ours falls over."""

import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.coding import decode
from tests.support.seasons import GAMES, Table, listed
from turnwire.adapters import BadMove, conversation
from turnwire.adapters.socha.xstream import MalformedMove
from turnwire.engines import IllegalMove

ODD = st.sampled_from(["", "-1", "0", "19", "20", "999999999", "9" * 5000, "²", "x", "RED", "SKIP"])
CHANGES = st.lists(
    st.tuples(st.integers(0, 12) | st.integers(0, 600), ODD | st.none()), min_size=1, max_size=3
)
each_game = pytest.mark.parametrize("name", GAMES)


def changed(xml, changes):
    """A change replaces a value or a text, or with None takes out an attribute or an element."""
    for index, value in changes:
        if value is None:
            pattern = r' (?!class|roomId)\w+="[^"]*"|<\w+[^<>]*/>|<(\w+)>[^<]*</\1>'
        else:
            pattern = r'(?<==")(?!R"|memento)[^"]*|(?<=>)\w+(?=<)'
        if places := list(re.finditer(pattern, xml)):
            place = places[index % len(places)]
            xml = xml[: place.start()] + (value or "") + xml[place.end() :]
    return xml


@each_game
@given(changes=CHANGES)
def test_any_state_is_shown_and_a_move_still_goes_out(name, changes):
    table = Table(name).play(1)
    lines = table.ask(lambda xml: changed(xml, changes))
    assert (lines[0], lines[-1]) == ("BEGIN|GameState", "MOVE_REQUEST|")
    for move in listed(lines)[:1]:
        assert table.mover.bot(move) == []
        assert table.mover.to_server


@each_game
@given(changes=CHANGES)
def test_any_move_is_played_or_changes_nothing(name, changes):
    table = Table(name)
    table.mover.bot(listed(table.ask())[0])
    before = table.match.state()
    for move in decode("xml", "<protocol>" + changed(table.mover.to_server[0], changes))[0].lines:
        try:
            table.match.play(move)
        except (MalformedMove, IllegalMove):
            assert table.match.state() == before
        else:
            assert table.match.state().first("lastMove")


@each_game
@given(index=st.integers(0, 6), value=ODD | st.sampled_from(["a,b", "%00", "1;class:x", "1;skip:"]))
def test_any_line_is_sent_or_refused(name, index, value):
    table = Table(name)
    line = listed(table.ask())[0]
    places = list(re.finditer("(?<=:)[^;]*", line))
    place = places[index % len(places)]
    line = line[: place.start()] + value + line[place.end() :]
    assert len(table.mover.bot(line)) == (0 if table.mover.to_server else 2)
    with contextlib.suppress(BadMove):
        table.game.move_meaning(decode("pipe", line, conversation.FROM_BOT)[0])
