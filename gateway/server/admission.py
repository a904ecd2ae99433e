"""Admitting clients, up to a limit that the open files allow, and until a drain."""

import contextlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import trio

from turnwire.adapters.game import GameProtocol
from turnwire.codecs import Catalogue, Message

from ..formats import Format
from ..log import Say, Throttle
from ..net import tcp
from ..net.transport import SocketTransport
from .drain import Drain, offered

_TIME_TO_READ_A_REFUSAL = 1.0
_MOST_LINGERING = 16


@dataclass(frozen=True)
class Admission:
    """Accepts clients up to a limit, and refuses the rest with a message."""

    limit: int
    refusal: Callable[[str], bytes]
    """Turns the reason for a refusal into the bytes that the client is sent."""

    probe_time: float = 0.0
    """Seconds that a silent client must stay connected, to tell it from a health check."""

    async def admit_all(
        self,
        listeners: list[trio.SocketListener],
        handle: tcp.Handle,
        drain: Drain,
        say: Say,
    ) -> None:
        """Run `handle` for each client until drained. It must register with `drain.watching`."""
        full = f"the gateway is at its limit of {self.limit} connections (--max-connections)"
        refusal = self.refusal(f"{full}; try again later")
        throttled = Throttle(say, trio.current_time)
        inside = lingering = 0

        def choose(client: SocketTransport) -> tcp.Handle:
            nonlocal inside
            if client.ends is None:  # reset already, as by a health check
                return _ignore
            if inside == self.limit:
                return refuse
            inside += 1
            return admit

        async def admit(client: SocketTransport) -> None:
            nonlocal inside
            try:
                if await self._stays(client):
                    await handle(client)
            finally:
                inside -= 1

        async def refuse(client: SocketTransport) -> None:
            nonlocal lingering
            throttled.say(f"refused a connection: {full}")
            lingering += 1
            await _send_refusal(client, refusal, may_linger=lingering <= _MOST_LINGERING)
            lingering -= 1

        with offered(drain):
            async with trio.open_nursery() as handlers:
                await tcp.accept_until(drain.wanted, listeners, choose, handlers, say)
                await drain.wait_for_games(handlers)

    async def _stays(self, client: SocketTransport) -> bool:
        if self.probe_time:
            with trio.move_on_after(self.probe_time):
                return await client.has_input()
        return True


def encoded(messages: Sequence[Message], format: Format, catalogue: Catalogue) -> bytes:
    """The messages as a complete stream, with its opening and ending."""
    encoder = format.encoder(catalogue)
    return b"".join(map(encoder.encode, messages)) + encoder.finish()


def refusal_message(protocol: GameProtocol, format: Format) -> Callable[[str], Message] | None:
    """The protocol's refusal; None for a format whose fixed messages cannot express one."""
    return None if format.codec.only_for else protocol.refusal


def refusal_in(protocol: GameProtocol, format: Format) -> Callable[[str], bytes]:
    refusal = refusal_message(protocol, format)
    return lambda reason: encoded([refusal(reason)], format, protocol.catalogue) if refusal else b""


async def _ignore(client: SocketTransport) -> None:
    pass


async def _send_refusal(client: SocketTransport, refusal: bytes, may_linger: bool) -> None:
    """Read on for a moment: closing with unread input can destroy what we sent."""
    with contextlib.suppress(OSError):
        client.send_now(refusal)
        await client.close_output()
        client.discard_input()
        if may_linger:
            with trio.move_on_after(_TIME_TO_READ_A_REFUSAL):
                while await client.receive():
                    pass


USUAL_CONNECTIONS = 10_000
# Listeners, logs, recordings, imports, name look-ups, and those who are being turned away.
_OTHER_FILES = 64


def make_room(wanted: int | None, files_each: int, say: Say) -> int:
    """Raise the limit as far as is needed and allowed. Returns how many connections fit."""
    connections = wanted or USUAL_CONNECTIONS
    files = _raise_limit(connections * files_each + _OTHER_FILES)
    fitting = max(1, (files - _OTHER_FILES) // files_each)
    if wanted and fitting < wanted:
        say(
            f"warning: the limit of {files} open files leaves room for {fitting} connections, "
            f"not {wanted}; raise it with ulimit -n"
        )
    return min(connections, fitting)


def _raise_limit(needed: int) -> int:
    if sys.platform == "win32":
        return needed  # its limit does not count sockets
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return needed
    wish = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    while wish > soft:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wish, hard))
            return wish
        wish //= 2  # macOS has a ceiling below its hard limit
    return soft
