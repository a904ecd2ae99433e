"""The short cuts for the bot's conversation change no byte and no value."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.coding import decode
from turnwire.adapters import conversation
from turnwire.codecs import Catalogue, Limits, Message, ProtocolError
from turnwire.codecs.pipe.encoder import PipeEncoder
from turnwire.codecs.pipe.plain import read_plain

RELAXED = Catalogue({}, relaxed=True)
SCALARS = st.sampled_from([0, 1, -7, 1.0, True, False, None, "", "1", "ö", "a,b", " a", "5%"])
RECORDS = st.dictionaries(
    st.sampled_from(["a", "b", "c.d", "%"]),
    st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3), max_leaves=4),
    max_size=3,
)


@given(RECORDS, st.sampled_from([{}, {"time": 1}]))
def test_a_line_is_the_same_by_every_way(data, envelope):
    encoder, message = PipeEncoder(RELAXED, print), Message("LINE", data, (), envelope)
    expected = f"{encoder._line(message)}\n".encode()
    assert encoder.encode(message) == expected
    block = Message("B", {}, (message, message))
    assert [encoder.encode(block) for _ in "12"] == [b"BEGIN|B\n%bEND|B\n" % (expected * 2)] * 2


def test_values_that_python_calls_equal_are_not_mixed_up():
    encoder = PipeEncoder(RELAXED, print)
    block = Message("B", {}, tuple(Message("A", {"x": value}) for value in (1, True, 1.0)))
    assert encoder.encode(block) == b"BEGIN|B\nA|x:1\nA|x:true\nA|x:1.0\nEND|B\n"


KEYS = st.sampled_from(["a", "b", "a.x", "a.y", "b.x", "a.x.y", "a.0", "0", "", "a."])
VALUES = st.sampled_from(["1", "-1", "UP", "", "1,2", ",", "a,", "%41", " 1"])


@given(
    st.sampled_from(["MOVE", "move", "Block", "END", "OTHER"]),
    st.lists(st.tuples(KEYS, VALUES), max_size=4),
    st.booleans(),
)
@example("MOVE", [("a.x", "1"), ("b", "1"), ("a.y", "1")], True)
def test_a_plain_line_is_read_alike(name, fields, relaxed):
    catalogue = Catalogue({"MOVE": None, "END": None}, blocks=["Block"], relaxed=relaxed)
    line = f"{name}|{';'.join(map(':'.join, fields))}\n"
    [long_way] = decode("pipe", " " + line, catalogue)
    assert read_plain(line.encode(), catalogue) in (None, long_way)


def test_a_usual_move_is_read_the_short_way():
    move = read_plain(b"MOVE|from.x:0;from.y:1;direction:UP\n", conversation.FROM_BOT)
    assert move.data == {"from": {"x": "0", "y": "1"}, "direction": "UP"}


def test_a_known_line_still_counts_toward_the_limits():
    catalogue, block = conversation.catalogue({}), "BEGIN|Board\n" + "A|b.c:1\n" * 9 + "END|Board\n"
    [first], [again] = (decode("pipe", block, catalogue) for _ in "12")
    assert first == again == Message("Board", {}, (Message("A", {"b": {"c": "1"}}),) * 9)
    for limits in (Limits(size=50), Limits(depth=2)):
        with pytest.raises(ProtocolError, match="limit"):
            decode("pipe", block, catalogue, limits=limits)
