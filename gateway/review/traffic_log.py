"""Reads a traffic log, as `net.traffic_log` and other programs print it."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from msgspec import structs

from turnwire.codecs import raw

from ..log import Say
from ..recording.source import Source
from .events import Direction, Event

# IPv6 addresses have no brackets here, but some programs add them.
# Their length is bounded, or searching a line of brackets would take quadratic time.
_ADDRESS = rb"(\[?[^,\s\[]{1,255}:(\d{1,9})), ?"
LINE = re.compile(rb"\[" + 2 * _ADDRESS + rb"([^\]\n]{0,64})\] ?([^\r\n]*)")


def read_traffic_log(
    source: Source, new_direction: Callable[[], Direction], server_types: Sequence[str], warn: Say
) -> Iterator[Event]:
    connections: dict[bytes, int] = {}
    server_port, start, strays = None, None, 0
    at = Event("open", None, 0, 0, "server", False, 0)
    for number, line in source.lines(warn):
        if not (match := LINE.search(line)):
            strays += 1
            continue
        sender, sender_port, receiver, receiver_port, stamp, text = match.groups()
        now = _seconds(stamp)
        start = now if start is None else start
        time = None if now is None or start is None else now - start
        found = list(new_direction().feed(text + b"\r\n", at))
        is_unended = not line.endswith((b"\n", b"\r"))
        if is_unended and any(m.message and m.message.type == raw.RAW for m in found):
            warn(f"{source.name} ends in the middle of line {number}, which was skipped")
            break
        if server_port not in (sender_port, receiver_port):
            speaks_first = any(m.message and m.message.type in server_types for m in found)
            server_port = sender_port if speaks_first else receiver_port
        from_server = sender_port == server_port
        client = receiver if from_server else sender
        is_new = client not in connections
        connection = connections.setdefault(client, len(connections))
        at = Event("open", time, connection, connection, "server", False, number)
        if is_new:
            yield at
        for event in found:
            yield structs.replace(
                at,
                kind=event.kind,
                from_server=from_server,
                message=event.message,
                content=event.content,
            )
    for connection in connections.values():
        yield Event("close", at.time, connection, connection, "server", True, at.line)
    if strays:
        warn(f"{source.name}: lines that are not part of the traffic log were skipped: {strays}")


def _seconds(stamp: bytes) -> float | None:
    try:
        return datetime.fromisoformat(stamp.decode()).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
