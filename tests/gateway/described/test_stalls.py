"""A message that stays unfinished, on trio's virtual clock."""

import pytest
import trio
import trio.testing

from tests.support.described import game_of
from turnwire.codecs import Limits
from turnwire.gateway import plugins
from turnwire.gateway.net.channel import Channel
from turnwire.gateway.net.link import open_link
from turnwire.gateway.net.transport import SocketTransport
from turnwire.gateway.recording.tap import Traffic


@pytest.mark.parametrize(("pause", "hints"), [(1, 0), (3, 1)])
def test_a_long_pause_inside_a_message_earns_one_hint(pause, hints):
    protocol, said, heard = game_of('separator = " "').protocol, [], []

    async def serve(theirs):
        with theirs:
            for piece in (b"a", b"b", b"c\n"):
                await theirs.send(piece)
                await trio.sleep(pause)

    async def main():
        ours, theirs = trio.socket.socketpair()
        transport = SocketTransport.adopt(trio.SocketStream(ours))
        native, catalogue = plugins.format("native", protocol, Limits()), protocol.catalogue
        async with (
            trio.open_nursery() as nursery,
            open_link(transport, Traffic().new_tap(), "server") as link,
        ):
            nursery.start_soon(serve, theirs)
            channel = Channel(link, native, catalogue, catalogue, "the server", said.append)
            while not channel.ended:
                heard.extend(message.type for message in await channel.receive())

    trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0.01))
    assert heard == ["abc"]
    assert ["Check the frame" in text for text in said] == [True] * hints
