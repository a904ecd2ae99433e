import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.coding import ALL_CODECS, decode, encode
from turnwire.adapters.kierki.messages import CATALOGUE
from turnwire.codecs import Message, raw
from turnwire.engines.kierki.rules import DECK

SPELLINGS = {
    "IAMN": "IAM|seat:N",
    "BUSYWN": "BUSY|seats:W,N",
    "TRICK12D6D": "TRICK|number:1;cards:2D,6D",
    "TRICK12": "TRICK|number:12;cards:",
    "TRICK12H": "TRICK|number:1;cards:2H",
    "TRICK12JH": "TRICK|number:12;cards:JH",
    "TRICK110H": "TRICK|number:1;cards:10H",
    "TRICK112H": "TRICK|number:11;cards:2H",
    "TRICK1110H": "TRICK|number:11;cards:10H",
    "TRICK1010H": "TRICK|number:10;cards:10H",
    "WRONG13": "WRONG|number:13",
    "TAKEN22D6D9D2SS": "TAKEN|number:2;cards:2D,6D,9D,2S;taker:S",
    "SCOREW43N0S6E30": "SCORE|W:43;N:0;S:6;E:30",
}


@pytest.mark.parametrize(("line", "pipe"), SPELLINGS.items())
def test_named_fields(line, pipe):
    assert (
        encode("pipe", decode("kierki", line + "\r\n", step=1), CATALOGUE).decode() == pipe + "\n"
    )
    assert encode("kierki", decode("pipe", pipe, CATALOGUE)).decode() == line + "\r\n"


@given(st.integers(1, 13), st.lists(st.sampled_from(DECK), max_size=3))
def test_number_and_rank_never_run_together(number, cards):
    message = Message("TRICK", {"number": number, "cards": cards})
    assert decode("kierki", encode("kierki", [message])) == [message]


@pytest.mark.parametrize(
    "line",
    [
        *("IAMX\r\n", "iamn\r\n", "IAMN\n", "IAMN\nIAME\r\n", "IAMN \r\n", "\r\n", "TRICK6D\r\n"),
        *(
            "TRICK146D\r\n",
            "TRICK01\r\n",
            "SCOREN1N2E3S4\r\n",
            "SCOREN01E2S3W4\r\n",
            "WRONG\u0661\r\n",
        ),
    ],
)
def test_anything_else_is_raw(line):
    assert [raw.unwrap(message) for message in decode("kierki", line)] == [line.encode()]


PARTS = st.sampled_from(
    [*(s.encode() for s in SPELLINGS), b"\r\n", b"\r", b"\n", b"0", b"S", b"\xff"]
)


@given(st.lists(PARTS).map(b"".join), st.integers(1, 30))
def test_any_bytes_survive_every_format(data, step):
    messages = decode("kierki", data, step=step)
    for format in ("pipe", "json", "xml"):
        messages = decode(format, encode(format, messages, CATALOGUE), CATALOGUE)
    assert encode("kierki", messages) == data


@pytest.mark.parametrize(
    ("message", "line", "warning"),
    [
        (
            Message("IAM", {"seat": "N", "note": "x"}, (), {"at": 1}),
            b"IAMN",
            "no place for at, note",
        ),
        (
            Message("CHAT", {"t": "\r\nIAMN"}),
            b'{"type":"CHAT","data":{"t":"\\r\\nIAMN"}}',
            "cannot",
        ),
        (Message("TRICK", {"number": 1, "cards": ["2"]}), b'{"type":"TRICK"', "cannot"),
        (Message("TRICK", {"number": 1, "cards": ["12H"]}), b'{"type":"TRICK"', "cannot"),
    ],
)
def test_what_kierki_cannot_say_never_becomes_another_message(message, line, warning):
    warnings = []
    written = ALL_CODECS["kierki"].encoder(CATALOGUE, warnings.append).encode(message)
    assert (written.startswith(line), written.count(b"\r\n")) == (True, 1)
    assert [warning in text for text in warnings] == [True]
