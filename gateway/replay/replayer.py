"""Runs the steps of a replay against live peers."""

import contextlib
import math
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import trio

from turnwire.codecs import Message, raw

from .. import plugins
from ..errors import Failure
from ..files import write_lines
from ..formats import Format
from ..review.printout import duration, quote
from .comparator import Comparator
from .peers import Peer, Peers, PeerSpec
from .script import Step

# Writes on different connections arrive in order only if the peer has time to read each.
_SETTLING = 0.03
_CLOSING_TIME = 1.0


_Wait = Callable[[int], Awaitable[bool]]
"""Waits for that many messages in the peer's inbox, and returns whether they came."""


@dataclass(frozen=True)
class Plan:
    """What to replay, and to what kind of peer."""

    steps: Sequence[Step]
    comparator: Comparator
    spec: PeerSpec
    is_verbatim: bool
    """Whether the peer speaks the recorded format, and so gets the recorded bytes."""

    seeds: Mapping[int, int]


@dataclass(frozen=True)
class ReplayOptions:
    timeout: float
    first_arrival: float
    """How long the first client may take to connect."""

    speed: float | None
    chunk: int | None
    delay: float
    keep_going: bool
    peer_must_close: bool


class _Stop(Exception):
    """Ends the replay at the first difference."""


class Replayer:
    """Runs a plan's steps in order and prints differences. Without `open_peer`, peers connect."""

    def __init__(
        self,
        plan: Plan,
        options: ReplayOptions,
        peers: Peers,
        open_peer: Callable[[int], Awaitable[Peer]] | None,
    ) -> None:
        self.compared = 0
        self.differences = 0
        self._steps = [
            step
            for step in plan.steps
            if step.action != "expect" or not step.message or plan.comparator.matters(step.message)
        ]
        self._plan = plan
        self._options = options
        self._pool = peers
        self._open_peer = open_peer
        self._peers: dict[int, Peer] = {}
        self._closed: set[int] = set()
        self._last_steps = {step.peer: step for step in self._steps}
        self._openings: dict[int, Step] = {}
        for step in self._steps:
            if step.action != "open":
                self._openings.setdefault(step.peer, step)
        self._before: tuple[Step | None, float] = None, 0.0
        self._has_had_client = False

    async def run(self) -> None:
        """Raises Failure if a peer times out or disconnects."""
        with contextlib.suppress(_Stop):
            for step in self._steps:
                await self._take(step)
                self._before = step, trio.current_time()
                if step is self._last_steps[step.peer] and step.peer in self._peers:
                    self._release(step, self._peers.pop(step.peer))

    async def _take(self, step: Step) -> None:
        if step.action == "open":
            if self._open_peer:
                await self._keep_pace(step)
                self._peers[step.peer] = await self._open_peer(step.peer)
            return
        if step.peer not in self._peers:
            if step.action == "expect close":
                return  # a connection that was opened and closed without any message
            self._peers[step.peer] = await self._await_client(step)
        peer = self._peers[step.peer]
        if step.action == "expect":
            await self._expect(step, peer)
        elif step.action == "expect close":
            await self._expect_close(step, peer)
        else:
            await self._keep_pace(step)
            await self._send(step, peer)

    async def _await_client(self, step: Step) -> Peer:
        """Picks the client for this step by its first message, as clients connect in any order."""
        peers, comparator = self._pool, self._plan.comparator

        def fits(peer: Peer, opening: Step) -> bool:
            has_sent = opening.action == "expect" and bool(peer.inbox)
            return has_sent and comparator.difference(opening, peer.inbox[0], learn=False) is None

        def choose() -> Peer | None:
            later = [s for peer, s in self._openings.items() if peer != step.peer]
            spare = (
                peer
                for peer in peers.arrivals
                if (peer.inbox or peer.has_ended or step.action != "expect")
                and not any(fits(peer, opening) for opening in later)
            )
            return next((peer for peer in peers.arrivals if fits(peer, step)), next(spare, None))

        timeout = self._timeout(step) if self._has_had_client else self._options.first_arrival
        await peers.until(lambda: peers.arrivals, timeout)
        await peers.until(choose, self._timeout(step) if peers.arrivals else 0)
        peer = choose() or next((peer for peer in peers.arrivals if peer.inbox), None)
        if peer is None:
            if peers.arrivals:
                raise self._timed_out(step, peers.arrivals[0], self._timeout(step))
            raise Failure(f"timeout: no client connected within {timeout:g} s, for {step.place}")
        peers.arrivals.remove(peer)
        del self._openings[step.peer]
        self._has_had_client = True
        return peer

    async def _expect(self, step: Step, peer: Peer) -> None:
        timeout = self._timeout(step)

        async def has(count: int) -> bool:
            await self._pool.until(lambda: len(peer.inbox) >= count or peer.has_ended, timeout)
            return len(peer.inbox) >= count

        if not await has(1) and not peer.has_ended:
            raise self._timed_out(step, peer, timeout)
        if not peer.inbox:
            raise Failure(f"{await peer.describe_end()} at {step.place}; {self._expectation(step)}")
        if step.message:
            await _align(step.message, peer, self._plan.comparator.in_any_order, has)
        received = peer.take()
        if step.message is None:
            took = duration(trio.current_time() - self._before[1])
            write_lines([f"At {step.place} no move was recorded. Now, after {took}:"])
            write_lines([f"    {self._quote(received)}"])
            return
        self.compared += 1
        if difference := self._plan.comparator.difference(step, received):
            self._differ(step, difference, self._quote(step.message), self._quote(received))

    async def _expect_close(self, step: Step, peer: Peer) -> None:
        # A client may close whenever it likes, but a server's close is part of its answer.
        is_required = self._options.peer_must_close and step.peer not in self._closed
        timeout = self._timeout(step) if is_required else _CLOSING_TIME
        while await self._pool.until(lambda: peer.inbox or peer.has_ended, timeout):
            if not peer.inbox:
                return
            self._surplus(step, peer)
        if is_required:
            raise self._timed_out(step, peer, timeout)

    def _release(self, step: Step, peer: Peer) -> None:
        # Where a recording breaks off, nobody knows what should have come next.
        while peer.inbox and (step.peer in self._closed or step.action == "expect close"):
            self._surplus(step, peer)
        peer.released.set()

    async def _send(self, step: Step, peer: Peer) -> None:
        channel, options = peer.channel, self._options
        message, content = self._plan.comparator.adapt(step)
        if self._plan.is_verbatim:
            # The encoder follows along, so that it can take over in mid-stream.
            encoded = peer.encoder.encode(message) if message else b""
            content = content or encoded
        elif message:
            content = peer.encoder.encode(message)
        else:
            is_last = step.action != "send" and step.peer not in self._closed
            content = peer.encoder.finish() if is_last else b""
        size = options.chunk or len(content) or 1
        for start in range(0, len(content), size):
            if options.delay:
                await trio.sleep(options.delay)
            channel.link.send(content[start : start + size])
            with trio.move_on_after(options.timeout) as waiting:
                await channel.link.has_room(limit=0)
            if waiting.cancelled_caught:
                raise Failure(f"timeout: {peer.name} stopped reading at {step.place}")
        if step.action in ("end", "close"):
            self._closed.add(step.peer)
        if step.action == "close":
            await channel.link.close_output(options.timeout)

    async def _keep_pace(self, step: Step) -> None:
        before, then = self._before
        if before is None:
            return
        if self._options.speed:
            await trio.sleep_until(then + _gap(before, step) / self._options.speed)
        has_sent_elsewhere = before.peer != step.peer and "expect" not in before.action
        if self._options.peer_must_close and has_sent_elsewhere:
            await trio.sleep_until(then + _SETTLING)

    def _timeout(self, step: Step) -> float:
        """The timeout for a step, plus the time that the peer took in the recording."""
        before = self._before[0]
        return self._options.timeout + (math.floor(_gap(before, step)) if before else 0)

    def _quote(self, message: Message) -> str:
        format = self._plan.spec.format
        if format.is_described:  # its frames may not be text
            format = Format("pipe", plugins.codec("pipe"), format.limits)
        return quote(message, format, self._plan.spec.incoming)

    def _surplus(self, step: Step, peer: Peer) -> None:
        received = self._quote(peer.take())
        self._differ(step, f"{peer.name} sent more than was recorded", "nothing more", received)

    def _differ(self, step: Step, difference: str, expected: str, received: str) -> None:
        self.differences += 1
        write_lines([f"Difference at {step.place}: {difference}"])
        write_lines([f"    expected: {expected}", f"    received: {received}"])
        if not self._options.keep_going:
            raise _Stop

    def _timed_out(self, step: Step, peer: Peer, timeout: float) -> Failure:
        unfinished = peer.channel.decoder.pending
        what = f"only {unfinished} bytes of an unfinished message" if unfinished else "nothing"
        return Failure(
            f"timeout: {peer.name} sent {what} within {timeout:g} s at {step.place}; "
            f"{self._expectation(step)}"
        )

    def _expectation(self, step: Step) -> str:
        if step.action == "expect close":
            return "expected it to close the connection"
        if step.message is None:
            return "expected a move, though the recording has none either"
        return f"expected: {self._quote(step.message)}"


def _gap(before: Step, step: Step) -> float:
    return 0 if before.time is None or step.time is None else max(0, step.time - before.time)


async def _align(expected: Message, peer: Peer, in_any_order: Collection[str], wait: _Wait) -> None:
    """Reorders or re-splits a non-empty inbox to match the recording, where that is harmless."""
    inbox = peer.inbox
    may_change_places = len({expected.type, inbox[0].type}.intersection(in_any_order)) == 2
    if expected.type == raw.RAW:
        await _split_like(_text(expected), peer, wait)
    elif may_change_places and await wait(2) and inbox[1].type == expected.type:
        inbox[0], inbox[1] = inbox[1], inbox[0]


async def _split_like(wanted: bytes, peer: Peer, wait: _Wait) -> None:
    """Re-splits RAW text, whose pieces end wherever a read happened to end."""
    inbox, first = peer.inbox, peer.inbox[0]
    got, count = _text(first), 1
    while got and got != wanted and wanted.startswith(got):
        if not (await wait(count + 1) and (piece := _text(inbox[count]))):
            return
        got, count = got + piece, count + 1
    if wanted and got.startswith(wanted):
        for _ in range(count):
            inbox.popleft()
        format_name, problem = str(first.data.get("format")), str(first.data.get("problem"))
        pieces = filter(None, (got[len(wanted) :], wanted))
        inbox.extendleft(raw.wrap(piece, format_name, problem) for piece in pieces)


def _text(message: Message) -> bytes:
    return (raw.unwrap(message) or b"").strip()
