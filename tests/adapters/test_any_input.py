"""Whatever a bot writes, the seat neither fails nor lets broken XML through to the server."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.scripts import OPENING, TODAY_OPENING
from tests.support.seated import Seated

KEYS = st.sampled_from(
    [
        "sheep",
        "target",
        "hint",
        "class",
        "#text",
        "#tail",
        "#1",
        "0",
        "a",
        "a.b",
        "a.0",
        "",
        "_json",
        "é",
    ]
)
WORDS = st.sampled_from(
    ["MOVE|", "move-", "BEGIN|", "%42EGIN|", *"|;:,.=@4 <&", "%00", "{}", "[[]]"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=5,
)
each_season = pytest.mark.parametrize("opening", [OPENING, TODAY_OPENING], ids=["sheep", "generic"])


def check(format, opening, line):
    seated = Seated(format=format, legal_moves=False)
    seated.server(opening)
    replies = seated.bot(line)
    assert len(replies) in (0, 2)
    assert seated.seat.desk.awaits_move == (not seated.to_server)
    for sent in seated.to_server:
        assert ElementTree.fromstring(sent).find("data").get("class")


@each_season
@given(line=st.tuples(WORDS, st.lists(KEYS | WORDS).map("".join)).map("".join))
@example(line="%42EGIN|a:b")
def test_any_line(opening, line):
    check("pipe", opening, line)


@each_season
@given(data=st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_json(opening, data):
    check("json", opening, json.dumps({"type": "MOVE", "data": data}))
