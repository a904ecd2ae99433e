"""What holds for every general format."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import captures
from tests.support.coding import CODECS, NOTHING_KNOWN, decode, decoder, encode
from turnwire.adapters import conversation
from turnwire.adapters.socha import PROTOCOL
from turnwire.codecs import Catalogue, Limits, Message, ProtocolError, raw

each_format = pytest.mark.parametrize("format", CODECS)


class Point(msgspec.Struct):
    x: int
    tags: list[str]


class Typed(msgspec.Struct):
    n: int
    s: str
    maybe: str | None
    on: bool
    names: list[str]
    board: list[list[str | None]]
    at: Point
    points: list[Point]
    ready: dict[str, bool]


TYPED = Catalogue({"T": Typed}, blocks=["Block"])

AWKWARD = st.sampled_from(
    [
        *("", " ", "7", "07", "1.5", "true", "null", "a,b", "a.b", "%41", "\n", "\r\n", " x "),
        *("BEGIN", "END", "RAW", "#text", "#tail", "@t", "//", "_json", "_message", "envelope.t"),
        *("xmlns", "a:b", "protocol", "0", "1", "\0", "\ufeff", "\ufffe", "\x85", "\u2028", "😀"),
        *("<a>", "]]>", "&#x1;", "type", "data", "entry", "größe", "x" * 200, "x", "tags"),
    ]
)
TEXTS = AWKWARD | st.text(max_size=6) | st.text("a%|;:,.= \t\"'<&", max_size=6)
KEYS = (st.sampled_from(Typed.__struct_fields__) | TEXTS).filter(lambda key: key != "#lines")
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
RECORDS = st.dictionaries(KEYS, VALUES, max_size=4)
ENVELOPES = st.dictionaries(
    KEYS.filter(lambda key: key not in ("type", "data")), VALUES, max_size=2
)
TYPES = st.sampled_from(["T", "Block"]) | KEYS
MESSAGES = st.recursive(
    st.builds(Message, TYPES, RECORDS, st.just(()), ENVELOPES),
    lambda inner: st.builds(
        Message, TYPES, RECORDS, st.lists(inner, max_size=3).map(tuple), ENVELOPES
    ),
    max_leaves=4,
)


def exactly(messages):
    """Unlike ==, this keeps 1, 1.0 and true apart."""
    return msgspec.json.encode(messages, order="sorted")


@each_format
@pytest.mark.parametrize("catalogue", [NOTHING_KNOWN, TYPED], ids=["untyped", "typed"])
@given(messages=st.lists(MESSAGES, max_size=3), step=st.integers(1, 200))
def test_any_message_comes_back_however_reads_are_cut(format, catalogue, messages, step):
    data = encode(format, messages, catalogue)
    assert exactly(decode(format, data, catalogue, step)) == exactly(messages)


@pytest.mark.parametrize(("format", "way_out"), [("pipe", b"="), ("xml", b"_json")])
def test_everyday_messages_need_no_way_out(format, way_out):
    data = {
        **{"n": 7, "s": "7", "maybe": None, "on": True, "names": ["one"], "ready": {"Bo b": False}},
        **{"board": [[None, "black"], [None, None]], "at": {"x": 1, "tags": []}},
        "points": [{"x": 1, "tags": ["a"]}, {"x": 2, "tags": ["b", "c"]}],
    }
    message = Message("T", data, (), {"timestamp": "2026-12-25T04:16:59"})
    written = encode(format, [message], TYPED)
    assert way_out not in written
    assert exactly(decode(format, written, TYPED)) == exactly([message])


@each_format
@given(message=MESSAGES)
def test_a_message_is_delivered_with_its_last_byte(format, message):
    data = CODECS[format].encoder(TYPED, print).encode(message)
    data = data.rstrip(b"\n") if format == "xml" else data
    reader = decoder(format, TYPED)
    early = [found for index in range(len(data) - 1) for found in reader.feed(data[index:][:1])]
    assert (early, len(list(reader.feed(data[-1:]))), reader.pending) == ([], 1, 0)


PIECES = st.sampled_from(
    [
        *(
            b"<",
            b">",
            b"</",
            b"/>",
            b"<a",
            b"<a>",
            b"</a>",
            b"<protocol>",
            b"</protocol>",
            b"<MOVE ",
        ),
        *(b"<!--", b"-->", b"<![CDATA[", b"]]>", b"<?", b"?>", b"<!", b"&", b"&#x1;", b" _json="),
        *(
            b'"',
            b"'",
            b"=",
            b" ",
            b"\n",
            b"\r",
            b"|",
            b";",
            b":",
            b",",
            b".",
            b"%",
            b"%FF",
            b"@",
            b"a",
        ),
        *(b"BEGIN|", b"END|", b"MOVE", b"T|", b"{", b"}", b"[", b"]", b'{"type":"T"', b',"data":'),
        *(
            b'"#lines":',
            b"#lines",
            b"1e999",
            b"\\ud800",
            b"\xff\xfe",
            b"\xef\xbb\xbf",
            b"\xf6",
            b"\0",
        ),
    ]
)


@each_format
@pytest.mark.parametrize("catalogue", [TYPED, conversation.FROM_BOT], ids=["strict", "relaxed"])
@given(
    data=st.lists(PIECES | st.binary(max_size=2), max_size=30).map(b"".join),
    step=st.integers(1, 50),
)
def test_whatever_rubbish_decodes_to_can_be_written_in_every_format(format, catalogue, data, step):
    try:
        messages = decode(format, data, catalogue, step)
    except ProtocolError:
        return
    for other in CODECS.keys() - {format}:
        assert exactly(decode(other, encode(other, messages))) == exactly(messages)


@pytest.mark.parametrize(
    ("format", "rubbish"),
    [
        ("pipe", b"no bar \xf6\r\n"),
        ("json", b"[1, \xf6\n"),
        ("xml", b"<a><b></a>\xf6<more/></protocol>"),
    ],
)
def test_what_does_not_parse_comes_out_unchanged(format, rubbish):
    opening = b"<protocol>\n" if format == "xml" else b""
    messages = decode(format, opening + rubbish, step=3)
    assert {message.type for message in messages} == {raw.RAW}
    for other in CODECS.keys() - {format}:
        messages = decode(other, encode(other, messages))
    assert encode(format, messages) == opening + rubbish


def test_raw_is_unwrapped_for_a_protocols_own_programs():
    messages = decode("pipe", b"no bar\n")
    assert encode("json", messages, Catalogue({}, native_format="json")) == b"no bar\n"


@pytest.mark.parametrize("entries", captures.each(captures.connections("sheep", "socha")))
def test_real_traffic_survives_every_format(entries):
    for sender in ("client", "server"):
        original = captures.stream(entries, sender)
        reader = decoder("xml", PROTOCOL.catalogue)
        messages = [m for e in entries if e.sender == sender for m in reader.feed(e.content)]
        for format in ("pipe", "json"):
            messages = decode(
                format, encode(format, messages, PROTOCOL.catalogue), PROTOCOL.catalogue
            )
        written = encode("xml", messages, PROTOCOL.catalogue)
        expected = [captures.tree(element) for element in captures.elements(original)]
        assert [captures.tree(element) for element in captures.elements(written)] == expected


@pytest.mark.parametrize(
    ("format", "line"),
    [("pipe", "A|t:%b\n"), ("json", '{"type":"A","data":{"t":"%b"}}\n'), ("xml", '<A t="%b"/>')],
)
def test_text_that_is_not_utf_8_is_windows_1252_with_one_warning(format, line):
    warnings = []
    data = b"".join(line.encode() % text for text in (b"\xf6\x80", "ö€".encode(), b"\xe4\x81"))
    messages = decode(format, data, step=1, warn=warnings.append)
    assert [message.data["t"] for message in messages] == ["ö€", "ö€", "ä\x81"]
    assert warnings == ["text that is not UTF-8; reading it as windows-1252"]


@each_format
@pytest.mark.parametrize("finished", [True, False])
def test_an_oversized_message_fails_for_good_after_those_before_it(format, finished):
    data = CODECS[format].encoder(NOTHING_KNOWN, print)
    data = data.encode(Message("A")) + data.encode(Message("B", {"t": "x" * 500}))
    reader, found = decoder(format, limits=Limits(size=100)), []
    with pytest.raises(ProtocolError, match="the limit is 100"):
        found.extend(reader.feed(data if finished else data[:-20]))
    assert found == [Message("A")]
    with pytest.raises(ProtocolError):
        list(reader.feed(b"\n"))


@each_format
def test_depth_is_limited_to_exactly_the_limit(format):
    message = Message("a")
    for _ in range(63):
        message = Message("a", {}, (message,))
    assert decode(format, encode(format, [message])) == [message]
    with pytest.raises(ProtocolError, match="64 levels"):
        decode(format, encode(format, [Message("a", {}, (message,))]))


@pytest.mark.parametrize(
    ("format", "data"),
    [
        ("json", b"[" * 100_000 + b"\n"),
        ("json", b'{"type":"A","data":{"a":' + b"[" * 70 + b"]" * 70 + b"}}\n"),
        ("pipe", b"A|a=" + b"[" * 100_000 + b"\n"),
        ("pipe", b"A|" + b"a." * 5000 + b"a:1\n"),
        ("pipe", b"BEGIN|a\n" * 5000),
        ("xml", b"<protocol>" + b"<a>" * 5000),
    ],
    ids=range(6),
)
def test_endless_nesting_is_refused(format, data):
    with pytest.raises(ProtocolError, match="64 levels"):
        decode(format, data)


@each_format
def test_nothing_is_held_between_messages(format):
    reader, writer = (
        decoder(format, limits=Limits(size=200)),
        CODECS[format].encoder(NOTHING_KNOWN, print),
    )
    for number in range(2000):
        message = Message("A", {"n": str(number)})
        assert list(reader.feed(writer.encode(message) + b"  \r\n\n")) == [message]
        assert reader.pending == 0


@each_format
def test_cr_alone_ends_a_line(format):
    messages = [Message("A", {"n": "1"}), Message("B", {"n": "2"})]
    assert decode(format, encode(format, messages).replace(b"\n", b"\r")) == messages
