"""However a stream is cut into reads, it gives the same messages."""

import itertools

import pytest

from tests.support import captures
from tests.support.coding import decode, decoder
from turnwire.codecs import Message, raw
from turnwire.gateway import plugins

CAPTURES = captures.captures("socha", "sheep", "gomoku", "kierki", "poker")


def read(format, catalogue, reads):
    """What follows broken XML comes as one RAW for each read, so those are joined."""
    reader = decoder(format, catalogue)
    messages = [*(message for data in reads for message in reader.feed(data)), *reader.finish()]
    found = []
    for is_raw, run in itertools.groupby(messages, lambda message: message.type == raw.RAW):
        parts = list(run)
        found += [b"".join(map(raw.unwrap, parts))] if is_raw else parts
    return found


@pytest.mark.parametrize("path", captures.each(CAPTURES))
def test_real_traffic_as_recorded_and_as_the_official_server_flushes(path):
    protocol = plugins.protocol(captures.read_header(path)["protocol"])
    streams, count = {}, 0
    for entry in captures.read_entries(path):
        if entry.content and entry.leg == "server":
            streams.setdefault((entry.conn, entry.sender), []).append(entry.content)
    for recorded in streams.values():
        whole = b"".join(recorded)
        flushed = [whole[start : start + 1024] for start in range(0, len(whole), 1024)]
        uncut, *others = (
            read(protocol.native_format, protocol.catalogue, reads)
            for reads in ([whole], recorded, flushed)
        )
        assert others == [uncut, uncut]
        count += len(uncut)
    assert count


def test_xml_cut_twice_anywhere_in_its_attribute_values():
    data = """<protocol><a k="x>'ö" l='"/>'><b m="" n="&lt;"/></a><c o="1"/>""".encode()
    expected = decode("xml", data)
    assert expected == [
        Message("a", {"k": "x>'ö", "l": '"/>'}, (Message("b", {"m": "", "n": "<"}),)),
        Message("c", {"o": "1"}),
    ]
    for first, second in itertools.combinations(range(len(data)), 2):
        reader = decoder("xml")
        reads = data[:first], data[first:second], data[second:]
        assert [message for part in reads for message in reader.feed(part)] == expected
