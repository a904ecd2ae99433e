import json

import pytest

from tests.support.coding import decode, decoder, encode
from turnwire.adapters.conversation import FROM_BOT
from turnwire.codecs import Message, raw


@pytest.mark.parametrize(
    "line", ['{"type": "A"}', '{"type": "A", "data": {"n": 1.0}, "timestamp": "now", "id": 7}']
)
@pytest.mark.parametrize("through", ["pipe", "xml"])
def test_envelopes_and_missing_data_come_back(line, through):
    carried = decode(through, encode(through, decode("json", line)))
    assert json.loads(encode("json", carried)) == json.loads(line)


@pytest.mark.parametrize(
    "line",
    ["[]", '{"data": {}}', '{"type": 1}', '{"type": "A", "data": null}', "{'type': 'A'}", "NaN"],
)
def test_other_values_are_raw(line):
    assert [raw.unwrap(message) for message in decode("json", line)] == [line.encode()]


def test_a_bots_repeated_key_is_not_silently_dropped():
    [message] = decode("json", '{"type": "move", "data": {"card": "A", "card": "B"}}', FROM_BOT)
    assert "'card' is there twice" in message.data["problem"]


def test_no_line_reader_finds_a_line_end_inside_a_message():
    written = encode("json", [Message("A", {"t": "\x85\u2028\u2029\n"})]).decode()
    assert len(written.splitlines()) == 1


def test_a_closed_object_needs_no_line_end_on_a_live_stream():
    reader = decoder("json")
    assert [*reader.feed(b'{"type": "A", "data": {}'), *reader.pause()] == []
    assert [*reader.feed(b"}"), *reader.pause(), *reader.feed(b"\r\n")] == [Message("A")]
