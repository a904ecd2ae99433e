"""The encoder's shortcuts for the bot's conversation change no byte."""

from hypothesis import given
from hypothesis import strategies as st

from turnwire.codecs import Catalogue, Message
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
    assert [encoder.encode(message), encoder.encode(message)] == [expected] * 2


def test_values_that_python_calls_equal_are_not_mixed_up():
    encoder = PipeEncoder(RELAXED, print)
    lines = [encoder.encode(Message("A", {"x": value})) for value in (1, True, 1.0)]
    assert lines == [b"A|x:1\n", b"A|x:true\n", b"A|x:1.0\n"]
