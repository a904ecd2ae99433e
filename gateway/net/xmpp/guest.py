"""The client's side over XMPP: a transport from our account to the account of a game's host."""

import math
from collections.abc import Callable

import trio

from turnwire.adapters.game import OverXmpp
from turnwire.codecs import Message

from ...errors import Failure
from ...log import Say
from ..transport import Transport
from .account import Account
from .correspondent import Correspondent, as_repeat, bounce_of, sender_of
from .login import connect
from .stream import Lost, Stream

_AFTER_A_BOUNCE = 0.5
# A server may keep a message for an absent host without a word, and the host drops it as stale.
_AFTER_SILENCE = 3.0


class Guest:
    """Logs in for one client at a time; a second would get all of the account's messages too."""

    def __init__(self, account: Account, host: str, use: OverXmpp) -> None:
        self.has_failed = False
        self._use = use
        self._account = account
        self._host = host
        self._is_busy = False

    async def connect(self, say: Say) -> "GuestTransport":
        def when_closed() -> None:
            self._is_busy = False

        def when_failed(text: str) -> None:
            self.has_failed = True
            say(f"error: {text}")

        if self._is_busy:
            raise Failure(f"another client is already playing as {self._account.name}")
        self._is_busy = True
        try:
            stream = await connect(self._account, say)
        except BaseException:
            when_closed()
            raise
        host = Correspondent(self._host, lambda line: self._use.unsigned(line, self._account.name))
        return GuestTransport(stream, self._account, host, say, when_failed, when_closed)


class GuestTransport(Transport):
    """Lines to and from the host. Our last is repeated until it answers, as it may be offline."""

    def __init__(
        self,
        stream: Stream,
        account: Account,
        host: Correspondent,
        say: Say,
        when_failed: Say,
        when_closed: Callable[[], None],
    ) -> None:
        self._stream = stream
        self._account = account
        self._host = host
        self._say = say
        self._when_failed = when_failed
        self._when_closed = when_closed
        self._unanswered: Message | None = None
        self._repeat = trio.CancelScope()
        self._repeat_at = self._give_up_at = math.inf
        self._has_repeated = False
        self._is_over = self._is_leaving = False

    async def send(self, data: bytes) -> None:
        stanzas = self._host.stanzas_for(data)
        if stanzas and not self._host.has_written:
            self._unanswered = as_repeat(stanzas[-1])
            self._give_up_at = trio.current_time() + self._account.patience
            self._repeat_in(_AFTER_SILENCE)
        try:
            await self._stream.send(*stanzas)
        except Lost as loss:
            self._fail(self._account.describe_loss(loss))
            raise

    async def receive(self) -> bytes:
        is_first = not self._host.has_written
        line = b""
        try:
            line = await self._next_line()
            if line and is_first:  # only now is the host certain to be online
                await self._stream.send(self._host.presence())
        except Lost as loss:
            self._fail(self._account.describe_loss(loss))
        return line

    async def _next_line(self) -> bytes:
        while not self._is_over:
            self._repeat = trio.move_on_at(self._repeat_at)
            with self._repeat:
                stanza = await self._stream.receive_stanza()
                if sender_of(stanza) == self._host.account and (line := await self._hear(stanza)):
                    return line
                continue
            await self._try_again()
        return b""

    async def close_output(self) -> None:
        self._is_leaving = True
        await self._stream.end()

    def close(self) -> None:
        self._stream.close()
        self._when_closed()

    async def _hear(self, stanza: Message) -> bytes | None:
        if line := self._host.line_from(stanza):
            self._unanswered = None
            self._repeat_in(math.inf)
        elif self._host.has_left(stanza):
            await self._stream.check_alive()
            self._is_over = True
        elif reason := bounce_of(stanza):
            if self._host.has_written:
                await self._stream.check_alive()
                self._fail(f"{self._host.account} can no longer be reached ({reason})")
            elif self._unanswered:
                self._repeat_in(_AFTER_A_BOUNCE)
        return line

    def _repeat_in(self, seconds: float) -> None:
        self._repeat_at = self._repeat.deadline = trio.current_time() + seconds

    async def _try_again(self) -> None:
        host, patience = self._host.account, self._account.patience
        if trio.current_time() >= self._give_up_at:
            self._fail(f"{host} has not answered within {patience:g} s; is it online?")
        elif self._unanswered:
            if not self._has_repeated:
                self._has_repeated = True
                self._say(f"no answer from {host} yet; trying again for {patience:g} s")
            self._repeat_in(_AFTER_SILENCE)
            await self._stream.send(self._host.presence(), self._unanswered)

    def _fail(self, text: str) -> None:
        if not (self._is_over or self._is_leaving):
            self._when_failed(text)
        self._is_over = True
