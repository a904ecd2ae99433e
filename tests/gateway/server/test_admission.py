import pytest

from turnwire.codecs import Limits
from turnwire.gateway import plugins
from turnwire.gateway.server.admission import refusal_in


@pytest.mark.parametrize("format", ["pipe", "json", "xml"])
@pytest.mark.parametrize("name", ["socha", "kierki", "gomoku", "jaipur", "poker"])
def test_a_refusal_is_one_readable_message_in_each_general_format(name, format):
    protocol = plugins.protocol(name)
    wire = plugins.format(format, protocol, Limits())
    decoder = wire.codec.decoder(protocol.catalogue, wire.limits, print)
    [message] = decoder.feed(refusal_in(protocol, wire)("full; try <later>"))
    assert message.type == ("errorpacket" if name == "socha" else "ERROR")
    assert message.data == {"message": "full; try <later>"}
