"""The far end of a real socket pair, for tests on the virtual clock."""

import socket

import trio

from turnwire.codecs import Limits
from turnwire.gateway.formats import Format
from turnwire.gateway.net.transport import SocketTransport

from .coding import CODECS


def wire(format):
    return Format(format, CODECS[format], Limits())


class FarEnd:
    def __init__(self, stack):
        near, far = map(stack.enter_context, socket.socketpair())
        for end in (near, far):  # so that buffers fill alike on every system
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65536)
            end.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        self.near = SocketTransport(near)
        self.transport = SocketTransport(far)
        self.text = ""

    async def send(self, text):
        await self.transport.send(text.encode())

    async def through(self, ending):
        with trio.fail_after(1000):
            while ending not in self.text:
                data = await self.transport.receive()
                assert data, f"closed before {ending}, after {self.text[-300:]}"
                self.text += data.decode(errors="replace")
        found, _, self.text = self.text.partition(ending)
        return found + ending
