"""The live side of a replay: clients that connect, a server, or bots that we start."""

import contextlib
import math
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import trio

from turnwire.codecs import Catalogue, Message, ProtocolError

from ..formats import Format
from ..log import Say
from ..net.channel import Channel
from ..net.link import Link, open_link
from ..net.transport import Transport
from ..process.child import open_child
from ..recording.tap import Traffic

_MOST_UNREAD = 1000
_GOODBYE_TIME = 0.5


@dataclass(frozen=True)
class Language:
    wire: Format
    incoming: Catalogue
    outgoing: Catalogue
    matters: Callable[[Message], bool]


class Peer:
    """Reads by itself, so that a peer that talks early is not held up."""

    def __init__(
        self, link: Link, language: Language, name: str, news: trio.lowlevel.ParkingLot, say: Say
    ) -> None:
        self.channel = Channel(link, language.wire, language.incoming, language.outgoing, name, say)
        self.encoder = language.wire.codec.encoder(language.outgoing, lambda _: None)
        self._matters = language.matters
        self.name = name
        self.inbox: deque[Message] = deque()
        self.has_ended = False
        self.describe_end: Callable[[], Awaitable[str]] = self._describe_end
        self.released = trio.Event()
        self._fault: str | None = None
        self._news = news
        self._room = trio.lowlevel.ParkingLot()

    def take(self) -> Message:
        self._room.unpark_all()
        return self.inbox.popleft()

    async def read(self) -> None:
        try:
            while not self.channel.ended:
                self.inbox += filter(self._matters, await self.channel.receive())
                self.channel.link.expect_more()
                self._news.unpark_all()
                while len(self.inbox) > _MOST_UNREAD:
                    await self._room.park()
        except ProtocolError as error:
            self._fault = f"{self.name} sent what is refused: {error}"
            self.describe_end = self._describe_end
        self.has_ended = True
        self._news.unpark_all()

    async def _describe_end(self) -> str:
        return self._fault or f"{self.name} closed the connection"


class Peers:
    """Makes peers, which last until they are released or the nursery is cancelled."""

    def __init__(self, nursery: trio.Nursery, language: Language, name: str, say: Say) -> None:
        self.name = name
        self.arrivals: list[Peer] = []
        """Clients that have connected, and have no part yet."""

        self._nursery = nursery
        self._language = language
        self._say = say
        self._news = trio.lowlevel.ParkingLot()

    async def until(self, condition: Callable[[], object], seconds: float = math.inf) -> bool:
        with trio.move_on_after(seconds):
            while not condition():
                await self._news.park()
        return bool(condition())

    async def welcome(self, transport: Transport) -> None:
        def arrive(peer: Peer) -> None:
            self.arrivals.append(peer)
            self._news.unpark_all()

        await self._attend(transport, arrive)

    async def connect(self, connect: Callable[[], Awaitable[Transport]]) -> Peer:
        async def run(task_status: trio.TaskStatus[Peer]) -> None:
            await self._attend(await connect(), task_status.started)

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

                await self._attend(child.transport, started)

        peer: Peer = await self._nursery.start(run)
        return peer

    async def _attend(self, transport: Transport, ready: Callable[[Peer], None]) -> None:
        async with open_link(transport, Traffic().new_tap(), "client") as link:
            peer = Peer(link, self._language, self.name, self._news, self._say)
            try:
                async with trio.open_nursery() as reading:
                    reading.start_soon(peer.read)
                    ready(peer)
                    await peer.released.wait()
                    reading.cancel_scope.cancel()
            finally:
                with contextlib.suppress(trio.ClosedResourceError):
                    await link.hang_up(_GOODBYE_TIME)
