"""`Lines` hold many like messages as columns, and behave as the tuple of those messages."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.coding import CODECS, decode, encode
from turnwire.adapters import socha
from turnwire.codecs import Catalogue, Limits, Message, ProtocolError, line_codec
from turnwire.codecs.message import Columns, Lines, column

FLAT = Columns("field", {"#text": ["a", "b"], "x": ["1", "-2"]})
NESTED = Columns("MOVE", {"at.x": ["1", "2"], "xs": ["3", "4,5"]}, lists=("xs",))
LINES = Lines(FLAT, Message("A", {"x": "9"}), Columns("none", {"x": []}), NESTED)
MESSAGES = (
    Message("field", {"#text": "a", "x": "1"}),
    Message("field", {"#text": "b", "x": "-2"}),
    Message("A", {"x": "9"}),
    Message("MOVE", {"at": {"x": "1"}, "xs": ["3"]}),
    Message("MOVE", {"at": {"x": "2"}, "xs": ["4", "5"]}),
)
CONTEST = socha.PROTOCOL.catalogue


def test_lines_are_a_sequence_of_messages():
    assert Message("B", {}, MESSAGES) == Message("B", {}, LINES) != Message("B", {}, MESSAGES[1:])
    assert [LINES[index] for index in range(-5, 5)] == [*MESSAGES, *MESSAGES]
    assert (len(LINES), LINES[1:3], repr(LINES)) == (5, MESSAGES[1:3], repr(MESSAGES))
    assert not Lines(Columns("none", {"x": []}))
    with pytest.raises(IndexError):
        LINES[5]


@pytest.mark.parametrize("lines", [LINES, MESSAGES])
def test_a_column_is_read_from_either_form(lines):
    block = Message("B", {}, lines)
    wanted = [("field", "x"), ("field", "y"), ("A", "x"), ("C", "x")]
    assert [list(column(block, *w)) for w in wanted] == [["1", "-2"], [None, None], ["9"], []]


@pytest.mark.parametrize("format", CODECS)
@pytest.mark.parametrize(
    "catalogue", [CONTEST, socha.BLOKUS.lines, Catalogue(socha.BLOKUS.lines.messages)]
)
def test_columns_are_written_as_their_messages_are(format, catalogue):
    one, other = (encode(format, [Message("B", {}, x)], catalogue) for x in (LINES, MESSAGES))
    assert one == other


def test_a_plugins_encoder_gets_what_msgspec_can_encode():
    codec = line_codec("struct", print, lambda message: msgspec.json.encode(message).decode())
    written = codec.encoder(CONTEST, print).encode(Message("A", {}, (Message("B", {}, LINES),)))
    assert msgspec.json.decode(written, type=Message).lines[0].lines == MESSAGES


SIBLINGS = [
    *('<f x="1" y="2"/>', '<f y="2" x="1"/>', '<f x="1"/>', '<f x="" y="2"/>', "<f>a</f>", "<f/>"),
    *('<f x="1;" y="2"/>', '<f x="1" y="2">a</f>', '<f x="1" y="2"/>a', '<f a.b="1"/>', "<g>a</g>"),
    *("<f><f/></f>", "<f> </f>", "<f>&lt;</f>", '<f _json="{}"/>', "<END>a</END>", "<f>é</f>"),
]


@pytest.mark.parametrize("usual", SIBLINGS)
@given(st.sampled_from(SIBLINGS), st.integers(0, 6))
def test_columns_change_nothing_that_is_read_or_written(usual, odd, place):
    stream = f"<protocol><room>{usual * place}{odd}{usual * (6 - place)}</room>"
    plain, found = decode("xml", stream), decode("xml", stream, CONTEST)
    for format in CODECS:
        assert encode(format, found, CONTEST) == encode(format, plain, CONTEST)


def test_a_board_is_read_as_columns_and_within_the_limits():
    board = "<protocol><room>" + '<field x="1"/>' * 6 + "</room>"
    [room] = decode("xml", board, CONTEST)
    assert room.lines.parts == (Columns("field", {"x": ("1",) * 6}),)
    with pytest.raises(ProtocolError, match="deeper"):
        decode("xml", board, CONTEST, limits=Limits(depth=1))
    with pytest.raises(ProtocolError, match="limit is 128"):
        decode("xml", board.replace("x=", "x" * 200 + "="), CONTEST)
