"""A decoded message is its receiver's own: changing it changes no other."""

import pytest

from tests.support.coding import decode
from turnwire.adapters import conversation
from turnwire.codecs import Catalogue
from turnwire.gateway import plugins

_BLOCKS = {
    "xml": '<Board>\n<ROW y="1"/>\n<ROW y="1"/>\n<A>\n<null/>\n</A>\n</Board>\n<join/>',
    "pipe": "BEGIN|Board\nROW|y:1;a.b:1,2\nROW|y:1;a.b:1,2\nA|\nEND|Board\njoin|\n",
    "json": '{"type":"Board","data":{"#lines":[{"type":"A"},{"type":"A"}]}}\n{"type":"A"}\n',
}
_CATALOGUES = {
    "untyped": Catalogue({}),
    "contest": plugins.protocol("socha").catalogue,
    "from a bot": conversation.FROM_BOT,
    "typed": plugins.game("blokus").lines,
}
CASES = {
    **{
        f"{format}, {name}": (format, "<protocol>" * (format == "xml") + text * 2, catalogue)
        for format, text in _BLOCKS.items()
        for name, catalogue in _CATALOGUES.items()
    },
    "kierki": ("kierki", "TRICK1\r\nTRICK12C\r\nnonsense\r\n" * 2, Catalogue({})),
    "poker": ("poker", "GO\nCARD 2C 3C\n" * 2, Catalogue({})),
    "xmpp": (
        "poker",
        "<stream:stream xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams'>"
        + "<presence><x/></presence><message><body>GO</body></message>" * 2,
        Catalogue({}),
    ),
}


def mutable_parts(value):
    if hasattr(value, "envelope"):
        for part in (value.data, value.envelope, *value.lines):
            yield from mutable_parts(part)
    elif isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from mutable_parts(item)


@pytest.mark.parametrize(("format", "text", "catalogue"), CASES.values(), ids=CASES)
def test_no_two_messages_share_a_list_or_a_record(format, text, catalogue):
    messages = [*decode(format, text, catalogue), *decode(format, text, catalogue)]
    parts = [part for message in messages for part in mutable_parts(message)]
    assert len(messages) >= 8
    assert len(set(map(id, parts))) == len(parts)
