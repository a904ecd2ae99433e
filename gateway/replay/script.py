"""The steps of a replay, and the script for playing a recorded server or client."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from turnwire.codecs import Message

from ..errors import Failure, UsageError
from ..recording.tap import WITHHELD_NOTE
from ..review.annotate import AnnotatedEvent, annotate
from ..review.printout import place_of
from ..review.timeline import Timeline

Action = Literal["open", "send", "end", "close", "expect", "expect close"]

_MOST_EVENTS = 200_000
_MOST_LISTED = 50
_MOST_MIB = 512
_BYTES_FOR_A_PART = 300


@dataclass(frozen=True, slots=True)
class Step:
    """One thing that a replay does or waits for."""

    action: Action
    peer: int
    """Which live connection or bot; a recording may use one number twice."""

    place: str
    time: float | None = None
    message: Message | None = None
    """None in a `send` of bytes between messages, and in an `expect` that any move will meet."""

    content: bytes = b""


def chosen(
    items: Iterator[AnnotatedEvent], connections: Collection[int] | None, name: str
) -> Iterator[AnnotatedEvent]:
    """Keeps the events of these connections and their reconnects, within the memory limit."""
    seen: set[int] = set()
    count = memory = 0
    for item in items:
        event = item.event
        numbers = {event.connection, item.client.number}
        is_wanted = not connections or not numbers.isdisjoint(connections)
        if is_wanted or len(seen) < _MOST_LISTED:
            seen |= numbers
        if is_wanted:
            count += 1
            memory += len(event.content) + _memory_for([event.message, *item.derived])
            if count > _MOST_EVENTS or memory > _MOST_MIB * 2**20:
                raise Failure(
                    f"{name} is over the limit for one replay, which is {_MOST_EVENTS} messages "
                    f"and about {_MOST_MIB} MiB of memory; choose connections with --conn N"
                )
            yield item
    if missing := sorted(set(connections or ()) - seen):
        there = ", ".join(map(str, sorted(seen)[:_MOST_LISTED])) or "none"
        raise UsageError(f"{name} has no connection {missing[0]}; it has {there}")


def without_withheld(items: Iterator[AnnotatedEvent]) -> Iterator[AnnotatedEvent]:
    """Leaves out the requests that a match answered for a client in an opening, and those moves."""
    to_skip: dict[int, int] = {}
    for item in items:
        event = item.event
        if event.kind == "note" and event.text == WITHHELD_NOTE:
            to_skip[event.connection] = 2
        elif event.message and to_skip.get(event.connection):
            to_skip[event.connection] -= 1
        else:
            yield item


def _memory_for(messages: Iterable[Message | None]) -> int:
    return sum(
        _BYTES_FOR_A_PART + len(repr(message.data)) + _memory_for(message.lines)
        for message in messages
        if message
    )


def wire_script(
    timeline: Timeline, as_server: bool, connections: Collection[int] | None
) -> list[Step]:
    """Builds the steps that stand in for the server, or for its clients."""
    steps: list[Step] = []
    peers: dict[int, int] = {}
    closed: set[int] = set()
    torn: dict[int, int] = {}
    items = chosen(annotate(timeline, exact=True), connections, timeline.name)
    for item in without_withheld(items) if as_server else items:
        event = item.event
        if event.leg != "server" or event.kind in ("stderr", "note"):
            continue
        place = place_of(item, item.client.turn)
        if event.kind == "open" or event.connection not in peers:
            peers[event.connection] = len(steps)
            steps.append(Step("open", len(steps), place, event.time))
        peer, is_ours = peers[event.connection], event.from_server == as_server
        if event.kind in ("end", "close"):
            if is_ours:
                action: Action = "end" if event.kind == "end" else "close"
                steps.append(Step(action, peer, place, event.time, None, event.content))
            elif peer not in closed:
                closed.add(peer)
                steps.append(Step("expect close", peer, place, event.time))
        elif is_ours and event.kind != "open":
            steps.append(Step("send", peer, place, event.time, event.message, event.content))
        elif event.message:
            if event.is_torn:
                torn[peer] = len(steps)
            steps.append(Step("expect", peer, place, event.time, event.message))
    # A torn message whose sender never closed was cut off by the end of the recording.
    cut_off = {index for peer, index in torn.items() if peer not in closed}
    return [step for index, step in enumerate(steps) if index not in cut_off]
