"""The short cuts through XML must give what the long way gives, or nothing."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support import captures
from tests.support.coding import decode
from turnwire.codecs import Catalogue, Limits, Message, ProtocolError
from turnwire.codecs.contract import Unreadable
from turnwire.codecs.xml.elements import ElementReader, write
from turnwire.codecs.xml.fields import to_element
from turnwire.codecs.xml.known_lines import assemble
from turnwire.codecs.xml.plain import write_plain

LINES = [
    *("<a>", "</a>", '<b k="1">', "</b>", "<a/>", '<b k="&lt;>"/>', "<a>text</a>", "<a> </a>"),
    *("", "text", "<a>text", "text</a>", "<a/>tail", "<a/><a/>", "<a><b/></a>", "<a><b>", "</a >"),
    *('<a k="', '">', '<a k="/>', "<a/ >", '<a xml:space="preserve">', "</a></a>", "<a>x>"),
    *(
        '<a k="1" k="2"/>',
        '<a xmlns="u"/>',
        '<a k=" \t"/>',
        "<a>é\x85</a>",
        "<a>\uffff</a>",
        "<a></a>",
    ),
]


def parsed(source):
    return ElementReader(Limits()).read(source)


@given(st.lists(st.tuples(st.sampled_from(["", "  ", "\t"]), st.sampled_from(LINES)), max_size=5))
@example([("", "<a>"), ("", "</a>")])
@example([("", '<a xml:space="preserve">'), ("  ", "<a> </a>"), ("", "</a>")])
def test_any_lines(lines):
    inner = "\n".join(map("".join, lines)).encode()
    for source in (inner, b"<r>\n%b\n</r>" % inner, b"<r>%b</r>" % inner.replace(b"\n", b"")):
        try:
            expected = parsed(source)
        except Unreadable:
            expected = None
        assert assemble(source, 64, len) in (None, expected)


@pytest.mark.parametrize("name", ["socha/blokus-random", "socha/piranhas-swarm", "sheep/hunt-1"])
def test_nearly_all_of_a_real_game_takes_the_short_cut(name):
    entries = [entry for entry in captures.read_entries(captures.kept(name)) if entry.conn == 0]
    rooms = re.findall(rb"<room .*?</room>", captures.stream(entries, "server"), re.DOTALL)
    results = [(assemble(room, 64, len), parsed(room)) for room in rooms]
    assert all(short in (None, long) for short, long in results)
    assert sum(short is None for short, _ in results) < 3


@pytest.mark.parametrize("depth", [3, 4])
def test_the_depth_limit_holds_for_known_lines(depth):
    source = b"<a>\n<a>\n<a>\n<a/>\n</a>\n</a>\n</a>"
    stream = b"<protocol>" + source
    [whole] = decode("xml", stream)
    if depth == 4:
        assert decode("xml", stream, limits=Limits(depth=depth)) == [whole]
    else:
        with pytest.raises(ProtocolError, match="deeper"):
            decode("xml", stream, limits=Limits(depth=depth))


def test_what_xml_cannot_say_is_understood_on_plain_lines_too():
    [message] = decode("xml", '<protocol><a envelope.t="1">\n<b _json="{}"/>\n</a>')
    assert message == Message("a", {}, (Message("b"),), {"t": "1"})


NAMES = st.sampled_from(["a", "b", "a", "#text", "#tail", "_json", "envelope.a", "a b", "%s", "é"])
FIELDS = st.dictionaries(
    NAMES, st.sampled_from(["x", "-1", "x", "", " ", "<", "%s", 1, ["x"]]), max_size=2
)
MESSAGES = st.recursive(
    st.builds(Message, NAMES, FIELDS, st.just(()), st.sampled_from([{}, {}, {"t": "1"}])),
    lambda inner: st.builds(Message, NAMES, FIELDS, st.lists(inner, max_size=2).map(tuple)),
    max_leaves=3,
)


@given(MESSAGES)
def test_any_message_is_written_alike(message):
    assert write_plain(message) in (None, write(to_element(message, Catalogue({}))))


def test_a_move_is_written_the_short_way():
    move = Message("data", {"class": "move"}, (Message("direction", {"#text": "UP"}),))
    assert write_plain(move) == '<data class="move"><direction>UP</direction></data>'
