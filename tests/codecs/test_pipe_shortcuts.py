"""The short cuts for the bot's conversation change no byte and no value."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.coding import decode
from turnwire.adapters import conversation
from turnwire.codecs import Catalogue, Limits, Message, ProtocolError
from turnwire.codecs.pipe.encoder import PipeEncoder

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


def test_a_known_line_still_counts_toward_the_limits():
    catalogue, block = conversation.catalogue({}), "BEGIN|Board\n" + "A|b.c:1\n" * 9 + "END|Board\n"
    [first], [again] = (decode("pipe", block, catalogue) for _ in "12")
    assert first == again == Message("Board", {}, (Message("A", {"b": {"c": "1"}}),) * 9)
    for limits in (Limits(size=50), Limits(depth=2)):
        with pytest.raises(ProtocolError, match="limit"):
            decode("pipe", block, catalogue, limits=limits)
