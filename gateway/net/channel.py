"""A channel: messages over a link."""

import itertools
from collections.abc import Callable, Iterable, Iterator

import trio

from turnwire.codecs import Catalogue, Message

from ..formats import Format
from ..log import Say
from .link import Link

WAIT_FOR_ROOT = 0.5
_STALL = 2.0
MESSAGES_A_TURN = 32
"""How many messages of one read are handled before other tasks get their turn."""


class Channel:
    """One connection, as messages: a link with a decoder and an encoder."""

    def __init__(
        self,
        link: Link,
        format: Format,
        incoming: Catalogue,
        outgoing: Catalogue,
        peer: str,
        say: Say,
    ) -> None:
        self.link = link
        self.decoder = format.sent_by(link.leads_to_server).decoder(
            incoming, lambda warning: say(f"warning: {peer} sent {warning}")
        )
        self.observer: Callable[[Message, bool], None] | None = None
        self._encoder = format.sent_by(not link.leads_to_server).encoder(
            outgoing, lambda warning: say(f"warning: {warning}")
        )
        follow = getattr(self._encoder, "follow", None)
        self._follows_peer = bool(follow and follow(self.decoder))
        self._heard = trio.lowlevel.ParkingLot()
        self._input_ended = False
        self._stall_hint: str | None = getattr(self.decoder, "stall_hint", None)
        self._peer = peer
        self._say = say

    @property
    def ended(self) -> bool:
        return self._input_ended or self.decoder.ended

    @property
    def awaits_opening(self) -> bool:
        """Whether we are to answer in the peer's own XML root, which it has not opened yet."""
        return self._follows_peer and not (self.ended or getattr(self.decoder, "root", None))

    async def receive(self) -> Iterator[Message]:
        """The messages of one read. Iterating may raise ProtocolError after the good ones."""
        if self._stall_hint and self.decoder.pending:
            self.link.if_next_read_takes(_STALL, self._give_stall_hint)
        data = await self.link.receive()
        self._input_ended = not data
        messages = self.decoder.feed(data) if data else self.decoder.finish()
        if self._follows_peer:
            self._heard.unpark_all()
        if self.decoder.pending:
            messages = itertools.chain(messages, self.decoder.pause())
        return self._observed(messages, sent=False)

    def send(self, messages: Iterable[Message]) -> None:
        """Send the messages in one write, so that the peer wakes once."""
        encoded = map(self._encoder.encode, self._observed(messages, sent=True))
        for data in encoded if self.link.is_message_based else [b"".join(encoded)]:
            self.link.send(data)

    async def wait_for_opening(self) -> None:
        """Gives the peer time to open its root, while another task receives."""
        with trio.move_on_after(WAIT_FOR_ROOT):
            while self.awaits_opening:
                await self._heard.park()

    def finish(self, reason: str, abrupt: bool = False) -> None:
        """End our stream of messages. The reason goes into the recording."""
        self.link.close_reason = reason
        if not abrupt:
            self.link.send(self._encoder.finish())

    def _give_stall_hint(self) -> None:
        """A wrong frame would look like a peer that says nothing."""
        self._say(
            f"hint: {self._peer} has sent {self.decoder.pending} bytes of a message, "
            f"and no more for {_STALL:g} s. {self._stall_hint}"
        )
        self._stall_hint = None

    def _observed(self, messages: Iterable[Message], sent: bool) -> Iterator[Message]:
        if (observer := self.observer) is None:
            return iter(messages)

        def observe(message: Message) -> Message:
            observer(message, sent)
            return message

        return map(observe, messages)
