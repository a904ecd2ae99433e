"""A channel: messages over a link."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from turnwire.codecs import Catalogue, Message

from ..formats import Format
from ..log import Say
from .link import Link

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
        self.decoder = format.decoder(
            incoming, lambda warning: say(f"warning: {peer} sent {warning}")
        )
        self.observer: Callable[[Message, bool], None] | None = None
        self._encoder = format.encoder(outgoing, lambda warning: say(f"warning: {warning}"))
        self._input_ended = False

    @property
    def ended(self) -> bool:
        return self._input_ended or self.decoder.ended

    async def receive(self) -> Iterator[Message]:
        """The messages of one read. Iterating may raise ProtocolError after the good ones."""
        data = await self.link.receive()
        self._input_ended = not data
        messages = self.decoder.feed(data) if data else self.decoder.finish()
        if self.decoder.pending:
            messages = itertools.chain(messages, self.decoder.pause())
        return self._observed(messages, sent=False)

    def send(self, messages: Iterable[Message]) -> None:
        """Send the messages in one write, so that the peer wakes once."""
        self.link.send(b"".join(map(self._encoder.encode, self._observed(messages, sent=True))))

    def finish(self, reason: str, abrupt: bool = False) -> None:
        """End our stream of messages. The reason goes into the recording."""
        self.link.close_reason = reason
        if not abrupt:
            self.link.send(self._encoder.finish())

    def _observed(self, messages: Iterable[Message], sent: bool) -> Iterator[Message]:
        if (observer := self.observer) is None:
            return iter(messages)

        def observe(message: Message) -> Message:
            observer(message, sent)
            return message

        return map(observe, messages)
