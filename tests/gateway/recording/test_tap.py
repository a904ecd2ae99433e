import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.coding import CODECS, decode, encode
from turnwire.codecs import Message
from turnwire.codecs.masking import FieldMask
from turnwire.gateway.recording.tap import ValueMask

NAMES = ("password", "reservation", "reservationCode")
cuts = st.lists(st.integers(0, 120), max_size=40).map(sorted)


def pieces(text, places):
    data = text.encode()
    return [data[start:end] for start, end in zip([0, *places], [*places, None], strict=True)]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ('<a reservationCode="s3"/><b c="d"/>', '<a reservationCode="***"/><b c="d"/>'),
        ("<a\n password = 's\"3' reservation=''>", "<a\n password = '***' reservation='***'>"),
        (
            '<reservation>s</reservation><reservation id="1">3</reservation>',
            '<reservation>***</reservation><reservation id="1">***</reservation>',
        ),
        ("<reservation/> <reservations>2</reservations>", None),
        ('<p name="my password=" color="RED"/>', None),
        ("<p hint=\"a password='b\" color='RED'/>", None),
        ("<p>a password='b'</p>", None),
    ],
)
@given(places=cuts)
def test_fields_are_masked_however_reads_are_cut(text, masked, places):
    mask = FieldMask(CODECS["xml"].secrets, NAMES)
    assert b"".join(map(mask.apply, pieces(text, places))).decode() == (masked or text)


@pytest.mark.parametrize("format", CODECS)
@given(places=cuts, secret=st.text('a"\\;<\n', min_size=1))
def test_each_format_masks_the_secret_and_nothing_else(format, places, secret):
    def messages(value):
        code = Message("reservation", {"#text": value})
        return [Message("a", {"b": "password:c", "password": value, "d": "e"}, (code, code))]

    mask = FieldMask(CODECS[format].secrets, NAMES)
    written = pieces(encode(format, messages(secret)).decode(), places)
    assert decode(format, b"".join(map(mask.apply, written))) == messages("***")


@given(places=cuts)
def test_a_known_secret_is_masked_anywhere_and_nothing_else_is_lost(places):
    mask = ValueMask(["abcabd", "ab"])
    passed = b"".join(map(mask.apply, pieces("no abcabcabd, abcabdabcabd abc", places)))
    assert passed + mask.release() == b"no abc***, ****** abc"
