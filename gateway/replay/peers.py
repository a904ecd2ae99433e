"""The live side of a replay: clients that connect, a server, or bots that we start."""

import contextlib
import math
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Final

import trio
from trio.lowlevel import ParkingLot

from turnwire.codecs import Catalogue, Message, ProtocolError

from ..errors import Failure
from ..formats import Format
from ..log import Say
from ..net.channel import Channel
from ..net.link import Link, open_link
from ..net.transport import Transport
from ..net.url import Connector, accept_websocket
from ..process.child import open_child
from ..recording.tap import Traffic

_MOST_UNREAD = 1000
_HANG_UP_TIME = 0.5


@dataclass(frozen=True)
class PeerSpec:
    """What a peer is called, its format and messages, and which of its messages count."""

    name: str
    format: Format
    incoming: Catalogue
    outgoing: Catalogue
    matters: Callable[[Message], bool]
    server: Connector | None = None
    """How to reach the peer, if it is a server."""

    over_websocket: bool = False


class Peer:
    """One live connection. It reads in the background, so that a peer can send early."""

    def __init__(self, link: Link, spec: PeerSpec, changed: ParkingLot, say: Say) -> None:
        self.name = name = spec.name
        self.channel = Channel(link, spec.format, spec.incoming, spec.outgoing, name, say)
        self.encoder = spec.format.sent_by(not link.leads_to_server).encoder(spec.outgoing)
        self._matters = spec.matters
        self.inbox: deque[Message] = deque()
        self.has_ended = False
        self.describe_end: Callable[[], Awaitable[str]] = self._describe_end
        self.released = trio.Event()
        self._fault: str | None = None
        self._changed = changed
        self._room = ParkingLot()

    def take(self) -> Message:
        self._room.unpark_all()
        return self.inbox.popleft()

    async def read(self) -> None:
        try:
            while not self.channel.ended:
                self.inbox += filter(self._matters, await self.channel.receive())
                self.channel.link.expect_more()
                self._changed.unpark_all()
                while len(self.inbox) > _MOST_UNREAD:
                    await self._room.park()
        except ProtocolError as error:
            self._fault = f"{self.name} sent something that was refused: {error}"
            self.describe_end = self._describe_end
        self.has_ended = True
        self._changed.unpark_all()

    async def _describe_end(self) -> str:
        return self._fault or f"{self.name} closed the connection"


class Peers:
    """Opens and accepts peers. Each lasts until it is released or the nursery is cancelled."""

    def __init__(self, nursery: trio.Nursery, spec: PeerSpec, say: Say) -> None:
        self.arrivals: list[Peer] = []
        """Clients that have connected, but are not yet matched to a recorded one."""

        self._nursery = nursery
        self._spec = spec
        self._say = say
        self._changed = ParkingLot()

    async def until(self, condition: Callable[[], object], seconds: float = math.inf) -> bool:
        with trio.move_on_after(seconds):
            while not condition():
                await self._changed.park()
        return bool(condition())

    async def accept(self, transport: Transport) -> None:
        def arrive(peer: Peer) -> None:
            self.arrivals.append(peer)
            self._changed.unpark_all()

        if self._spec.over_websocket:
            try:
                transport = await accept_websocket(transport, self._spec.format.limits, self._say)
            except Failure as failure:
                self._say(f"warning: {failure}")
                return
        await self._serve(transport, arrive)

    async def connect(self, connect: Callable[[], Awaitable[Transport]]) -> Peer:
        async def run(task_status: trio.TaskStatus[Peer]) -> None:
            await self._serve(await connect(), task_status.started)

        peer: Peer = await self._nursery.start(run)
        return peer

    async def start(self, command: Sequence[str], seed: int | None) -> Peer:
        environment = {} if seed is None else {"TURNWIRE_SEED": str(seed)}

        async def run(task_status: trio.TaskStatus[Peer]) -> None:
            async with open_child(
                command, Traffic().new_tap(), self._say, environment=environment
            ) as child:

                def started(peer: Peer) -> None:
                    peer.describe_end = child.describe_departure
                    task_status.started(peer)

                await self._serve(child.transport, started)

        peer: Peer = await self._nursery.start(run)
        return peer

    async def _serve(self, transport: Transport, ready: Callable[[Peer], None]) -> None:
        side: Final = "server" if self._spec.server else "client"
        async with open_link(transport, Traffic().new_tap(), side) as link:
            peer = Peer(link, self._spec, self._changed, self._say)
            try:
                async with trio.open_nursery() as reading:
                    reading.start_soon(peer.read)
                    ready(peer)
                    await peer.released.wait()
                    reading.cancel_scope.cancel()
            finally:
                with contextlib.suppress(trio.ClosedResourceError):
                    await link.hang_up(_HANG_UP_TIME)
