import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.described import game_of, translate
from turnwire.codecs import Limits, ProtocolError, pipe
from turnwire.codecs.shapes import same

GENERAL = ("pipe", "json", "xml")
NESTED = 'type = "type"\ndata = "payload"'
FLAT = 'type = "type"\ntexts = ["a"]\nlists = ["a", "value"]'
TRON = 'separator = "|"\n[lines]\npos = "pos|{id}|{x}"\ndie = "die|{ids*}"\nsay = "say|{text...}"'
WORDS = '[lines]\nok = "={id} {text...}"\na = "b {args*}"\nc = "c {x},{y} {z*}"\nb = "1"'
LOGIN = '[lines]\nj = "j {name} {password}"'
COPIED = """type = "t"
secrets = "token"
bot.reply.ok = ["join|token:{ok.id}", "hi|as:Bearer {ok.token};l:1,{ok.token}"]"""
SERVER_RAW = 'server.RAW|format:native;problem:cut;text:{"token"%%3A"%s"\n'

keys = st.sampled_from(
    ["type", "data", "payload", "value", "bare", "a", "0", "1", "", "#lines", "#text", "@a", "a.b"]
)
texts = st.sampled_from(["5", "1.50", "null", "true", "", "a,b", "MESSAGE", "RAW", "END", "absent"])
scalars = st.one_of(
    texts,
    st.text(max_size=4),
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
enveloped = st.fixed_dictionaries(
    {"type": texts | scalars}, optional=dict.fromkeys(["data", "payload", "a"], values)
)


@pytest.mark.parametrize("description", ["", NESTED, FLAT, 'type = "*"'])
@given(value=values | enveloped)
def test_any_json_value_returns_from_each_format(description, value):
    protocol = game_of(description + '\nframe = "u16be"').protocol
    payload = json.dumps(value).encode()
    for format in GENERAL:
        there = translate(protocol, len(payload).to_bytes(2) + payload, "native", format)
        back = translate(protocol, there, format, "native")
        assert same(json.loads(back[2:]), value), there
        assert int.from_bytes(back[:2]) == len(back) - 2


@given(
    sent=st.lists(values | st.just(['"}\\', "]{"]), max_size=4),
    indent=st.sampled_from([None, 1]),
    step=st.integers(1, 40),
)
def test_json_without_a_frame_is_cut_at_its_brackets(sent, indent, step):
    lines, unframed = game_of("").protocol, game_of('frame = "none"').protocol
    expected = translate(lines, "\n".join(map(json.dumps, sent)).encode(), "native", "pipe")
    wire = "".join(
        json.dumps(v, indent=indent) + "\n" * (type(v) not in (dict, list)) for v in sent
    )
    assert translate(unframed, wire.encode(), "native", "pipe", step) == expected
    back = translate(unframed, expected, "pipe", "native")
    assert translate(unframed, back, "native", "pipe") == expected


def test_an_open_bracket_cannot_grow_past_the_limit():
    with pytest.raises(ProtocolError, match="the limit is 100"):
        translate(game_of('frame = "none"').protocol, b"[" * 101, "native", "pipe", 1, Limits(100))


pieces = st.sampled_from(
    [*"|| ,=1abc;%\r\0é", "pos", "die", "say", "1.50", "null", "007", "RAW", "END", "\ufeff"]
).map(str.encode)


@pytest.mark.parametrize("description", [TRON, WORDS])
@given(line=st.lists(pieces | st.just(b"\xe4"), max_size=8).map(b"".join))
def test_any_line_returns_from_each_format_byte_for_byte(description, line):
    protocol, wire = game_of(description).protocol, line.rstrip(b"\r") + b"\n"
    for format in GENERAL:
        there = translate(protocol, wire, "native", format)
        assert translate(protocol, there, format, "native") == wire, there


@pytest.mark.parametrize(
    ("description", "native", "line"),
    [
        ("", '{"event":"go","n":1}\n', "MESSAGE|event:go;n:1"),
        ("", '{"type":"A","data":{"n":1}}\n', "A|n:1"),
        ("", "[1,2]\n", "MESSAGE|value:1,2"),
        (NESTED, '{"type":"a","payload":{"b":[[1,2],[null,"x"]]}}\n', "a|b.0:1,2;b.1:null,x"),
        (NESTED, '{"type":"a","payload":{"t":"5","l":[5]},"id":7}\n', 'a|t="5";l=[5];@id:7'),
        (NESTED, '{"type":"a","payload":3}\n', "a|value:3;@bare:true"),
        (NESTED, '{"type":4}\n', "4|@data:absent"),
        ('type = "*"', '{"move":{"x":true}}\n', "move|x:true"),
        ('type = "t"\ntexts = "a"\nlists = "b"', '{"t":"x","a":"5","b":[5]}\n', "x|a:5;b:5"),
        ('type = "t"\njson_text = "p"', '{"t":"x","p":"{\\"r\\": 1}"}\n', "x|p.r:1"),
        ('frame = "u32le"', "\3\0\0\0[1]", "MESSAGE|value=[1]"),
        ('frame = "decimal:"', '7:{"a":1}', "MESSAGE|a:1"),
        ('frame = "none"', '{"a":1}{"b":"}"}', "MESSAGE|a:1\nMESSAGE|b:}"),
        ("frame = '\\0'", '{"a":1}\0', "MESSAGE|a:1"),
        ('frame = "u16be"\nformat = "xml"', '\0\x0a<a b="1"/>', "a|b:1"),
        ('frame = "u16be"\nformat = "pipe"', "\0\5a|b:1", "a|b:1"),
        ('root = "object-stream"', "<object-stream>\n<a/>\n</object-stream>\n", "a|"),
        ('root = ""', "<a>b</a>\n", "a|#text:b"),
        (TRON, "pos|1|1.50\n", "pos|id:1;x:1.50"),
        (TRON, "die|3\n", "die|ids:3"),
        (TRON, "say|a|b\n", "say|text:a%7Cb"),
        (TRON, "pos|1|2|3\n", "pos|args:1,2,3"),
        (TRON, "tick\n", "tick|"),
    ],
)
def test_the_spelling_of_a_message(description, native, line):
    protocol = game_of(description).protocol
    for step in (None, 1):
        assert translate(protocol, native.encode(), "native", "pipe", step).decode() == line + "\n"
    assert translate(protocol, line.encode(), "pipe", "native").decode() == native


def test_each_direction_has_its_frame_and_a_cr_is_accepted():
    protocol = game_of('frame = "\\n\\n"\nsend_frame = "\\n"\n' + WORDS).protocol
    assert translate(protocol, b"=1 a\nb\r\n\r\n", "native", "pipe", 1) == b"ok|id:1;text:a%0Ab\n"
    assert translate(protocol, b"go|args:1", "pipe", "native", from_server=False) == b"go 1\n"


def test_a_number_may_be_written_loosely_for_a_json_server():
    assert translate(game_of(FLAT).protocol, b"m|x:0.500", "pipe", "native") == (
        b'{"type":"m","x":0.5}\n'
    )


def test_an_xml_server_gets_elements_for_nested_fields():
    line = b'{"type":"move","data":{"n":1,"to":{"x":2},"card":["a","b"]}}'
    assert translate(game_of('root = ""').protocol, line, "json", "native") == (
        b'<move n="1"><to x="2"/><card>a</card><card>b</card></move>\n'
    )


def test_child_elements_are_nested_fields_for_a_json_server():
    element = b'<protocol><move n="1"><to x="2"/><card>a</card></move>'
    assert translate(game_of(FLAT).protocol, element, "xml", "native") == (
        b'{"type":"move","n":1,"to":{"x":2},"card":"a"}\n'
    )


@pytest.mark.parametrize(
    ("description", "wire", "hint"),
    [
        (FLAT, b"{}{}\n[][]\n", 'frame = "none"'),
        ('format = "xml"', b"<hello>you</hello>", 'root = ""'),
        ('format = "xml"', b"<hello><a/></hello>", 'root = ""'),
        (FLAT, b"{\n}\n", 'frame = "none"'),
        (FLAT, b"\0\2{}", "name the frame"),
        ("", b"HI\nHO\n", 'write separator = " "'),
    ],
)
def test_a_missing_frame_or_syntax_earns_one_hint(description, wire, hint):
    protocol, warnings = game_of(description).protocol, []
    list(protocol.described.codec.decoder(protocol.catalogue, Limits(), warnings.append).feed(wire))
    assert [hint in warning for warning in warnings] == [True]


def test_a_line_that_does_not_parse_is_still_framed():
    protocol = game_of('frame = "u16be"').protocol
    assert translate(protocol, b"debug\n", "pipe", "native") == b"\0\5debug"


@pytest.mark.parametrize(
    ("description", "line"),
    [
        (TRON, "pos|id:1%7C2;x:3"),
        (TRON, "say|text:a%0Amove"),
        (TRON, "say|text:a%0Dmove"),
        (TRON, "die|ids:1%7C2"),
        (TRON, "a%7Cb|"),
        (TRON, "pos|id:1;y:2"),
        (WORDS, "c|x:1%2C2;y:3;z:4"),
        (FLAT, "move|type:resign"),
        ('frame = ";"', "MESSAGE|a:%3B"),
        ('frame = "u16be"', "MESSAGE|a:" + "x" * 2**16),
    ],
    ids=lambda text: text[:20],
)
def test_a_value_cannot_leave_its_field_or_its_frame(description, line):
    protocol, warnings = game_of(description).protocol, []
    [message] = pipe.CODEC.decoder(protocol.catalogue, Limits(), print).feed(line.encode() + b"\n")
    assert (
        protocol.described.codec.encoder(protocol.catalogue, warnings.append).encode(message) == b""
    )
    assert warnings[0].startswith("left out a")


@pytest.mark.parametrize(
    ("frame", "start"),
    [("u32be", b"\0\0\0\x65"), ("u16be", b"\0\x65"), ("decimal:", b"101"), ("\\n", b"x" * 101)],
)
def test_a_length_past_the_limit_is_refused_before_the_message_comes(frame, start):
    protocol = game_of(f'frame = "{frame}"').protocol
    with pytest.raises(ProtocolError, match="101 bytes or more, and the limit is 100"):
        translate(protocol, start, "native", "pipe", limits=Limits(size=100))


@pytest.mark.parametrize(
    ("description", "format", "form", "secret"),
    [
        ("", "native", r'{"p":"{\"password\":\"%s\",\"b\":1}"}', r"a\\\"b\\\\"),
        (FLAT, "native", r'{"p":"{\"password\":\"%s\",\"b\":1}"}', r"a\\\"b\\\\"),
        ("", "native", '{"pwd": %s,"b":1}', "1234"),
        (FLAT, "native", '{"url":"ws://host/?password=%s&b=1"}', "abc"),
        (FLAT, "pipe", 'a|p:{"Passwort"%%3A"%s"%%2C"b"%%3A1}', "abc"),
        (FLAT, "stderr", 'a|p:{"password"%%3A"%s"%%2C"b"%%3A1}', "abc"),
        (FLAT, "xml", '<a p="{&quot;password&quot;:&quot;%s&quot;}"/>', "abc"),
        (LOGIN, "native", 'in {"password": "%s", "b": 1}', "a b"),
        (LOGIN, "native", "in user=al password=%s b=1", "abc"),
        ('root = ""', "native", "<x:password>%s</x:password>", "abc"),
        ('root = ""', "native", "<password><![CDATA[%s]]></password>", "a<b"),
    ],
)
def test_a_password_inside_a_text_is_masked(description, format, form, secret):
    new_mask, wire = game_of(description).protocol.described.new_mask, f"{form % secret}\n".encode()
    for cut in range(1, len(wire)):
        mask = new_mask(format, False, [], Limits())
        masked = mask.apply(wire[:cut]) + mask.apply(wire[cut:]) + mask.release()
        assert masked.decode().strip().replace(">***<!", "><!") == form % "***"


@pytest.mark.parametrize(
    ("description", "format", "wire", "masked"),
    [
        ('frame = "u16be"', "native", '\0\x10{"Password":123}', '\0\x12{"Password":"***"}'),
        ('frame = "u16be"', "native", '\0\x0c{"a":  "ok"}', '\0\x0c{"a":  "ok"}'),
        ('frame = "u16be"', "native", '\0\x0eno long"secret', "\0\6no ***"),
        ('type = "t"', "native", '{"t":"a","b":"a long\\"secret"}\n', '{"t":"a","b":"a ***"}\n'),
        ('type = "t"\nsecrets = "a.b"', "native", '{"t":"a","b":[1]}\n', '{"t":"a","b":["***"]}\n'),
        (LOGIN, "native", "j al pw\n", "j al ***\n"),
        ('secrets = "token"', "pipe", "a|user.token:5;b:1\n", "a|user.token:***;b:1\n"),
        (COPIED, "native", '{"t":"ok","id":"a"}', '{"t":"ok","id":"***"}'),
        ('format = "xml"', "native", '<p><a password="x"/>', '<p><a password="***"/>'),
        ('format = "xml"', "native", '<a userPassword="x"/>', '<a userPassword="***"/>'),
        ('format = "xml"', "native", '<a b="long&quot;secret"/>', '<a b="***"/>'),
        ('root = "s"\nsecrets = "ok.id"', "pipe", "id|#text:7\n", "id|#text:***\n"),
        ("", "native", '{"pw":"long\\"secret"}', '{"pw":"***"}'),
        (COPIED, "native", '{"t":"hi","as":"Bearer a"}', '{"t":"hi","as":"***"}'),
        (COPIED, "native", '{"t":"hi","l":[1,"a"]}', '{"t":"hi","l":[1,"***"]}'),
        (COPIED, "pipe", SERVER_RAW % "7", SERVER_RAW % "***"),
        (LOGIN, "pipe", "j|args:al,pw\nj al pw\n", "j|name:al;password:***\n" * 2),
        (LOGIN, "pipe", "k|args:al\nk al\n", "k|args:al\nk al\n"),
        ("", "native", '{"password":"abcde"}\n', '{"password":"***"}\n'),
        ("", "native", '\1A{"password":"abcde",', '\1A{"password":"*****",'),
        ("", "native", '\0\x14{"password":"abcde"}', '\0\x14{"password":"*****"}'),
    ],
)
def test_secrets_are_masked_and_lengths_stay_right(description, format, wire, masked):
    new_mask = game_of(description).protocol.described.new_mask
    for step in (1, 100):
        mask = new_mask(format, False, ['long"secret'], Limits())
        chunks = (wire[start : start + step].encode() for start in range(0, len(wire), step))
        assert (b"".join(map(mask.apply, chunks)) + mask.release()).decode() == masked


@pytest.mark.parametrize(
    ("sent", "recorded"),
    [
        (["pwd=1"] * 1000, ["pwd=***"] * 1000),
        (["pwd=1"] * 1001 + ["x"], ["pwd=***"] * 1000 + ["***", "x"]),
        (["pwd=1 " * 1001, "x"], ["***", "x"]),
    ],
    ids=["at the limit", "many texts", "one text"],
)
def test_texts_with_too_many_secrets_to_search_are_masked_whole(sent, recorded):
    mask = game_of(FLAT).protocol.described.new_mask("native", False, [], Limits())
    assert json.loads(mask.apply(json.dumps({"p": sent}).encode() + b"\n")) == {"p": recorded}
    assert mask.apply(b'{"pwd":"1",' * 1001 + b"\n") == b"***\n"
