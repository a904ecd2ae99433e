import pytest

from tests.support.coding import decode, decoder, encode
from turnwire.adapters.conversation import FROM_BOT
from turnwire.adapters.socha import PROTOCOL
from turnwire.codecs import Message, ProtocolError, raw

whole_or_cut = pytest.mark.parametrize("step", [None, 1, 7])


def text(name, content):
    return Message(name, {"#text": content})


@whole_or_cut
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<a b='>' c=\"'/>\"/>", Message("a", {"b": ">", "c": "'/>"})),
        ("<a>\n  <a>x</a>\n</a >", Message("a", {}, (text("a", "x"),))),
        ("<a><!-- </a> --><![CDATA[</a>]]><?pi </a> ?></a>", text("a", "</a>")),
        ("<a> <![CDATA[x]]></a>", text("a", " x")),
        ("<a>  \r\nx</a>", text("a", "  \nx")),
        ("<a> </a>", text("a", " ")),
        ("<a>x<b/>y</a>", Message("a", {"#text": "x"}, (Message("b", {"#tail": "y"}),))),
        ('<a b="&apos;&amp;&#xa;"/>', Message("a", {"b": "'&\n"})),
    ],
)
def test_a_message_ends_where_xml_says(source, expected, step):
    stream = f"<protocol>{source}<!-- between -->\n{source}</protocol>"
    assert decode("xml", stream, step=step) == [expected, expected]


@whole_or_cut
@pytest.mark.parametrize(
    "stream",
    [
        '\ufeff<?xml version="1.0"?>\n<protocol><join/></protocol>',
        "<object-stream><join/></object-stream>",
        "<anything><join></join></anything>",
        "  <join></join></protocol>",
    ],
)
def test_any_root_or_none(stream, step):
    assert decode("xml", stream, PROTOCOL.catalogue, step) == [Message("join")]


@pytest.mark.parametrize("stream", [b"<protocol/>", b"<protocol>\n</protocol>"])
def test_the_end_of_the_stream_is_noticed(stream):
    reader = decoder("xml")
    assert (list(reader.feed(stream[:-1])), reader.ended) == ([], False)
    assert (list(reader.feed(stream[-1:])), reader.ended) == ([], True)


def test_an_empty_stream_is_written_as_the_2011_server_writes_it():
    assert encode("xml", []) == b"<protocol/>"


@whole_or_cut
@pytest.mark.parametrize(
    "stream",
    [
        '<!DOCTYPE p [<!ENTITY a "b">]><p/>',
        "<protocol><a><!DOCTYPE a></a>",
        '<protocol><!ENTITY a "b">',
    ],
)
def test_declarations_are_refused(stream, step):
    with pytest.raises(ProtocolError, match="DOCTYPE"):
        decode("xml", stream, step=step)


@whole_or_cut
@pytest.mark.parametrize(
    "broken", ["<a><b></c>", "<a b=1/>", "<a>&nope;</a>", '<a b="<', "text", "</a>", "<>", "<!x"]
)
def test_broken_xml_is_noticed_without_waiting_for_more(broken, step):
    reader, data = decoder("xml"), f"<protocol><good/>{broken}".encode()
    step = step or len(data)
    good, *rest = [m for i in range(0, len(data), step) for m in reader.feed(data[i : i + step])]
    assert good == Message("good")
    assert b"".join(map(raw.unwrap, rest)) == broken.encode()
    assert "at byte 17" in rest[0].data["problem"]


def test_a_bot_gets_another_try_after_broken_xml():
    messages = decode("xml", 'hello\n<MOVE a=1/>\n<move a="1"/>', FROM_BOT)
    assert [message.type for message in messages] == [raw.RAW, raw.RAW, "MOVE"]


def test_a_control_character_from_xstream_does_not_break_the_stream():
    warnings = []
    messages = decode("xml", '<protocol><a b="x&#x1b;"/><c/>', warn=warnings.append)
    assert messages == [Message("a", {"b": "x\ufffd"}), Message("c")]
    assert len(warnings) == 1


@pytest.mark.parametrize(
    "pattern", ["<n%d/>", '<a n%d=""/>', "<a><?n%d?></a>", '<a xmlns:n%d="u"/>']
)
def test_names_are_bounded_because_lxml_never_frees_them(pattern):
    with pytest.raises(ProtocolError, match="4096 XML names"):
        decode("xml", "<protocol>" + "".join(pattern % number for number in range(5000)))
    with pytest.raises(ProtocolError, match="limit is 128"):
        decode("xml", "<protocol>" + pattern % 10**200)


def test_many_attributes_keep_their_order_and_their_namespaces():
    fields = {f"a{number}": f"<{number}" for number in range(100)}
    attributes = "".join(f' {key}="&lt;{value[1:]}"' for key, value in fields.items())
    [message] = decode("xml", f'<protocol><a xmlns:n="u" n:b="1"{attributes}/>')
    assert list(message.data.items()) == [("{u}b", "1"), *fields.items()]


def test_namespace_prefixes_are_bounded_because_each_element_searches_them():
    prefixes = [f' xmlns:n{number}="u"' for number in range(257)]
    assert decode("xml", f"<protocol><a{''.join(prefixes[1:])}/>") == [Message("a")]
    with pytest.raises(ProtocolError, match="256 XML namespace prefixes"):
        decode("xml", f"<protocol><a{''.join(prefixes)}/>")


def test_a_bots_broken_lines_are_not_scanned_again_and_again():
    broken = "<MOVE><!--\n" * 100 + "--><>\n"
    *lost, move = decode("xml", broken + '<MOVE a="1"/>', FROM_BOT)
    assert len(lost) == 2
    assert move == Message("MOVE", {"a": "1"})
