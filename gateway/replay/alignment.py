"""Taking a peer's next message in the order and in the pieces that were recorded."""

from collections.abc import Awaitable, Callable, Collection

from turnwire.codecs import Message, raw

from .peers import Peer

Await = Callable[[int], Awaitable[bool]]
"""Waits for that many messages in the peer's inbox, and says whether they came."""


async def align(expected: Message, peer: Peer, in_any_order: Collection[str], wait: Await) -> None:
    """Rearranges the inbox, which is not empty, where it differs only in what means nothing."""
    inbox = peer.inbox
    may_change_places = len({expected.type, inbox[0].type}.intersection(in_any_order)) == 2
    if expected.type == raw.RAW:
        await _cut_alike(_text(expected), peer, wait)
    elif may_change_places and await wait(2) and inbox[1].type == expected.type:
        inbox[0], inbox[1] = inbox[1], inbox[0]


async def _cut_alike(wanted: bytes, peer: Peer, wait: Await) -> None:
    """What is no message comes in pieces that end wherever a read did."""
    inbox, first = peer.inbox, peer.inbox[0]
    got, count = _text(first), 1
    while got and got != wanted and wanted.startswith(got):
        if not (await wait(count + 1) and (piece := _text(inbox[count]))):
            return
        got, count = got + piece, count + 1
    if wanted and got.startswith(wanted):
        for _ in range(count):
            inbox.popleft()
        format, problem = str(first.data.get("format")), str(first.data.get("problem"))
        pieces = filter(None, (got[len(wanted) :], wanted))
        inbox.extendleft(raw.wrap(piece, format, problem) for piece in pieces)


def _text(message: Message) -> bytes:
    return (raw.unwrap(message) or b"").strip()
