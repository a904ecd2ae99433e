"""Taking the steps of a replay in order."""

import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import trio

from turnwire.codecs import Message

from ..errors import Failure
from ..review.printout import duration
from .alignment import align
from .comparator import Comparator
from .peers import Peer, Peers
from .script import Step

# Nothing orders what we do on different connections, unless the peer gets time to take it in.
_SETTLING = 0.03
_LAST_WORD = 1.0


@dataclass(frozen=True)
class Pace:
    timeout: float
    first_arrival: float
    """How long the first client may take to connect."""

    speed: float | None
    chunk: int | None
    delay: float
    keep_going: bool


@dataclass(frozen=True)
class ReplayOptions:
    peers: Peers
    comparator: Comparator
    open_peer: Callable[[int], Awaitable[Peer]] | None
    """None where peers connect to us."""

    is_verbatim: bool
    """Whether the peer speaks the recorded format, and so gets the recorded bytes."""

    peer_must_close: bool
    spell: Callable[[Message], str]
    report: Callable[[str], None]


class _Stop(Exception):
    pass


class Replayer:
    def __init__(self, steps: Sequence[Step], options: ReplayOptions, pace: Pace) -> None:
        self.compared = 0
        self.differences = 0
        self._steps = [
            step
            for step in steps
            if step.action != "expect"
            or step.message is None
            or options.comparator.matters(step.message)
        ]
        self._options = options
        self._pace = pace
        self._peers: dict[int, Peer] = {}
        self._closed: set[int] = set()
        self._last_steps = {step.peer: step for step in self._steps}
        self._openings: dict[int, Step] = {}
        for step in self._steps:
            if step.action != "open":
                self._openings.setdefault(step.peer, step)
        self._before: tuple[Step | None, float] = None, 0.0
        self._has_company = False

    async def run(self) -> None:
        """Raises Failure if the peer goes silent or away."""
        try:
            for step in self._steps:
                await self._take(step)
                self._before = step, trio.current_time()
                if step is self._last_steps[step.peer] and step.peer in self._peers:
                    self._see_off(step, self._peers.pop(step.peer))
        except _Stop:
            return

    async def _take(self, step: Step) -> None:
        open_peer = self._options.open_peer
        if step.action == "open":
            if open_peer:
                await self._keep_pace(step)
                self._peers[step.peer] = await open_peer(step.peer)
            return
        if step.peer not in self._peers:
            if step.action == "expect close":
                return  # a connection that was opened and closed without a word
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
        """Clients that start together connect in any order; their first words tell them apart."""
        peers, comparator = self._options.peers, self._options.comparator

        def fits(peer: Peer, opening: Step) -> bool:
            is_heard = opening.action == "expect" and bool(peer.inbox)
            return is_heard and comparator.difference(opening, peer.inbox[0], learn=False) is None

        def choose() -> Peer | None:
            later = [s for peer, s in self._openings.items() if peer != step.peer]
            spare = (
                peer
                for peer in peers.arrivals
                if (peer.inbox or peer.has_ended or step.action != "expect")
                and not any(fits(peer, opening) for opening in later)
            )
            return next((peer for peer in peers.arrivals if fits(peer, step)), next(spare, None))

        patience = self._patience(step) if self._has_company else self._pace.first_arrival
        await peers.until(lambda: peers.arrivals, patience)
        await peers.until(choose, self._patience(step) if peers.arrivals else 0)
        peer = choose() or next((peer for peer in peers.arrivals if peer.inbox), None)
        if peer is None:
            if peers.arrivals:
                raise self._silence(step, peers.arrivals[0], self._patience(step))
            raise Failure(f"timeout: no client connected within {patience:g} s, for {step.place}")
        peers.arrivals.remove(peer)
        del self._openings[step.peer]
        self._has_company = True
        return peer

    async def _expect(self, step: Step, peer: Peer) -> None:
        spell, patience = self._options.spell, self._patience(step)

        async def has(count: int) -> bool:
            until = self._options.peers.until
            await until(lambda: len(peer.inbox) >= count or peer.has_ended, patience)
            return len(peer.inbox) >= count

        if not await has(1) and not peer.has_ended:
            raise self._silence(step, peer, patience)
        if not peer.inbox:
            raise Failure(f"{await peer.describe_end()} at {step.place}; {self._awaited(step)}")
        if step.message:
            await align(step.message, peer, self._options.comparator.in_any_order, has)
        received = peer.take()
        if step.message is None:
            took = duration(trio.current_time() - self._before[1])
            self._options.report(f"At {step.place} no move was recorded. Now, after {took}:")
            self._options.report(f"    {spell(received)}")
            return
        self.compared += 1
        if difference := self._options.comparator.difference(step, received):
            self._differ(step, difference, spell(step.message), spell(received))

    async def _expect_close(self, step: Step, peer: Peer) -> None:
        # When a client hangs up is its own business; that a server does is part of its answer.
        is_required = self._options.peer_must_close and step.peer not in self._closed
        patience = self._patience(step) if is_required else _LAST_WORD
        while await self._options.peers.until(lambda: peer.inbox or peer.has_ended, patience):
            if not peer.inbox:
                return
            self._surplus(step, peer)
        if is_required:
            raise self._silence(step, peer, patience)

    def _see_off(self, step: Step, peer: Peer) -> None:
        # Where a recording breaks off, nobody knows what should have come next.
        while peer.inbox and (step.peer in self._closed or step.action == "expect close"):
            self._surplus(step, peer)
        peer.released.set()

    async def _send(self, step: Step, peer: Peer) -> None:
        channel, pace = peer.channel, self._pace
        message, content = self._options.comparator.adapt(step)
        if self._options.is_verbatim:
            # The encoder follows along, so that it can take over in mid-stream.
            encoded = peer.encoder.encode(message) if message else b""
            content = content or encoded
        elif message:
            content = peer.encoder.encode(message)
        else:
            is_last = step.action != "send" and step.peer not in self._closed
            content = peer.encoder.finish() if is_last else b""
        size = pace.chunk or len(content) or 1
        for start in range(0, len(content), size):
            if pace.delay:
                await trio.sleep(pace.delay)
            channel.link.send(content[start : start + size])
            with trio.move_on_after(pace.timeout) as waiting:
                await channel.link.has_room(limit=0)
            if waiting.cancelled_caught:
                raise Failure(f"timeout: {peer.name} stopped reading at {step.place}")
        if step.action in ("end", "close"):
            self._closed.add(step.peer)
        if step.action == "close":
            await channel.link.close_output(pace.timeout)

    async def _keep_pace(self, step: Step) -> None:
        before, then = self._before
        if before is None:
            return
        if self._pace.speed:
            await trio.sleep_until(then + _gap(before, step) / self._pace.speed)
        if (
            self._options.peer_must_close
            and before.peer != step.peer
            and "expect" not in before.action
        ):
            await trio.sleep_until(then + _SETTLING)

    def _patience(self, step: Step) -> float:
        """A peer that took long when it was recorded may do so again."""
        before = self._before[0]
        return self._pace.timeout + (math.floor(_gap(before, step)) if before else 0)

    def _surplus(self, step: Step, peer: Peer) -> None:
        received = self._options.spell(peer.take())
        self._differ(step, f"{peer.name} says more than was recorded", "nothing more", received)

    def _differ(self, step: Step, difference: str, expected: str, received: str) -> None:
        self.differences += 1
        self._options.report(f"Difference at {step.place}: {difference}")
        self._options.report(f"    expected: {expected}")
        self._options.report(f"    received: {received}")
        if not self._pace.keep_going:
            raise _Stop

    def _silence(self, step: Step, peer: Peer, patience: float) -> Failure:
        unfinished = peer.channel.decoder.pending
        what = f"only {unfinished} bytes of an unfinished message" if unfinished else "nothing"
        return Failure(
            f"timeout: {peer.name} sent {what} within {patience:g} s at {step.place}; "
            f"{self._awaited(step)}"
        )

    def _awaited(self, step: Step) -> str:
        if step.action == "expect close":
            return "it was awaited to close the connection"
        if step.message is None:
            return "a move was awaited, and none came in the recording either"
        return f"awaited was: {self._options.spell(step.message)}"


def _gap(before: Step, step: Step) -> float:
    return 0 if before.time is None or step.time is None else max(0, step.time - before.time)
