"""The steps of a replay, and those for standing in for a recorded server or client."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from turnwire.codecs import Message

from ..errors import Failure, UsageError
from ..review.annotate import AnnotatedEvent, annotate
from ..review.printout import place_of
from ..review.timeline import Timeline

Action = Literal["open", "send", "end", "close", "expect", "expect close"]

_MOST_SCENES = 200_000
_MOST_LISTED = 50
_MOST_MIB = 512
_BYTES_FOR_A_PART = 300


@dataclass(frozen=True, slots=True)
class Step:
    action: Action
    peer: int
    """Which live connection or bot; a recording may use one number twice."""

    place: str
    time: float | None = None
    message: Message | None = None
    """None in a `send` of bytes between messages, and in an `expect` that any move will meet."""

    content: bytes = b""


def chosen(
    scenes: Iterator[AnnotatedEvent], connections: Collection[int] | None, name: str
) -> Iterator[AnnotatedEvent]:
    """A connection that a bot made as a second try goes with its first."""
    seen: set[int] = set()
    count = memory = 0
    for scene in scenes:
        moment = scene.moment
        numbers = {moment.connection, scene.party.number}
        is_wanted = not connections or not numbers.isdisjoint(connections)
        if is_wanted or len(seen) < _MOST_LISTED:
            seen |= numbers
        if is_wanted:
            count += 1
            memory += len(moment.content) + _memory_for([moment.message, *scene.retold])
            if count > _MOST_SCENES or memory > _MOST_MIB * 2**20:
                raise Failure(
                    f"{name} is over the limit for one replay, which is {_MOST_SCENES} messages "
                    f"and about {_MOST_MIB} MiB of memory; choose connections with --conn N"
                )
            yield scene
    if missing := sorted(set(connections or ()) - seen):
        there = ", ".join(map(str, sorted(seen)[:_MOST_LISTED])) or "none"
        raise UsageError(f"{name} has no connection {missing[0]}; it has {there}")


def _memory_for(messages: Iterable[Message | None]) -> int:
    return sum(
        _BYTES_FOR_A_PART + len(repr(message.data)) + _memory_for(message.lines)
        for message in messages
        if message
    )


def wire_script(
    timeline: Timeline, as_server: bool, connections: Collection[int] | None
) -> list[Step]:
    steps: list[Step] = []
    peers: dict[int, int] = {}
    closed: set[int] = set()
    torn: dict[int, int] = {}
    leg = "server" if timeline.has_server_leg else "bot"
    for scene in chosen(annotate(timeline, exact=True), connections, timeline.name):
        moment = scene.moment
        if moment.leg != leg or moment.kind in ("stderr", "note"):
            continue
        place = place_of(scene, scene.party.turn)
        if moment.kind == "open" or moment.connection not in peers:
            peers[moment.connection] = len(steps)
            steps.append(Step("open", len(steps), place, moment.time))
        peer, is_ours = peers[moment.connection], moment.from_server == as_server
        if moment.kind in ("end", "close"):
            if is_ours:
                action: Action = "end" if moment.kind == "end" else "close"
                steps.append(Step(action, peer, place, moment.time, None, moment.content))
            elif peer not in closed:
                closed.add(peer)
                steps.append(Step("expect close", peer, place, moment.time))
        elif is_ours and moment.kind != "open":
            steps.append(Step("send", peer, place, moment.time, moment.message, moment.content))
        elif moment.message:
            if moment.is_torn:
                torn[peer] = len(steps)
            steps.append(Step("expect", peer, place, moment.time, moment.message))
    # Unless its sender closed, it is the recording that stops in mid-message.
    cut_off = {index for peer, index in torn.items() if peer not in closed}
    return [step for index, step in enumerate(steps) if index not in cut_off]
