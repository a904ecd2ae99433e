"""The process that turns a recording into the viewer's events.

Its one argument is a `Request` in JSON. It writes lines to stdout, as `feed` reads them.
"""

import contextlib
import itertools
import os
import signal
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from turnwire.adapters.ending import MatchGame
from turnwire.codecs import Limits

from ..errors import Failure
from ..log import report_fault
from ..recording.decompression import Bomb
from ..recording.source import Source, open_source
from ..review.annotate import ClientState, annotate
from ..review.printout import place_of
from ..review.summary import Summary
from ..review.timeline import Timeline
from .game_events import Trace

MOST_TRACES = 2000
LARGEST_FILE = 256 * 1024 * 1024


class Request(Struct, frozen=True):
    """What the viewer's worker is to read."""

    path: str | None = None
    """None for live traffic, which comes as a recording on stdin."""

    protocol: str | None = None
    connections: tuple[int, ...] = ()
    size: int = Limits.size
    depth: int = Limits.depth
    match: MatchGame = MatchGame()


_MOST_PROBLEMS = 20
_TOO_MUCH = "too much to show, so {} is left out. Choose connections with --conn N"


class ViewerWorker:
    """Reads one recording and writes the events of its traces."""

    def __init__(self, request: Request, output: BinaryIO) -> None:
        self._request = request
        self._output = output
        self._size = 0
        self._problems = 0
        self._traces: dict[ClientState, Trace] = {}

    def run(self) -> None:
        request = self._request
        limits = Limits(request.size, request.depth)
        live = contextlib.nullcontext(Source("the live traffic", _live_chunks()))
        try:
            with live if request.path is None else open_source(request.path) as source:
                readable = Source(source.name, self._until_damaged(source))
                self._write_traces(Timeline(readable, limits, self._warn, request.protocol))
        except Failure as failure:
            self._report(str(failure), "failure")
        except Exception as error:  # what came before is still worth showing
            self._report(f"the rest cannot be shown because of an {report_fault(error)}", "failure")
        for trace in self._traces.values():
            trace.close()
        self._output.flush()

    def _until_damaged(self, source: Source) -> Iterator[bytes]:
        """Ends the input at any damage, which would otherwise abort the Timeline's look-ahead."""
        try:
            yield from source.chunks()
        except Bomb:
            raise
        except Failure as failure:
            self._warn(str(failure))

    def _write_traces(self, timeline: Timeline) -> None:
        request, numbers = self._request, itertools.count()
        is_live, is_recorded = request.path is None, "bot_format" in timeline.header
        is_full = False
        # Not the header itself: its seed would give away hidden cards.
        about = {
            "protocol": timeline.protocol.name,
            "started": timeline.header.get("started"),
            "near": "bot" if timeline.has_conversation else "client" if is_recorded else "derived",
        }
        self._write("#source", {"event": "source", **about})
        self._output.flush()
        for item in annotate(timeline, exact=True):
            client = item.client
            if request.connections and client.number not in request.connections:
                continue
            if client in self._traces and self._traces[client].is_followed_by(item):
                self._traces.pop(client).close()
            if client not in self._traces and not is_full:
                number = next(numbers)
                if is_full := not is_live and number >= MOST_TRACES:
                    later = f"each game that begins in {place_of(item, None)} or later"
                    self._warn(_TOO_MUCH.format(later))
                else:
                    summary = Summary(timeline, request.match)
                    self._traces[client] = Trace(number, client.number, summary, self._write)
            if client in self._traces:
                self._traces[client].add(item)
                if client.has_left:
                    self._traces.pop(client).close()
            if is_live:
                self._output.flush()
            elif self._size > LARGEST_FILE:
                self._warn(_TOO_MUCH.format(f"everything after {place_of(item, None)}"))
                return
            elif is_full and not self._traces:
                return

    def _warn(self, text: str) -> None:
        if self._problems < _MOST_PROBLEMS:
            self._report(text, f"problem{self._problems}")
            self._problems += 1

    def _report(self, text: str, key: str) -> None:
        self._write(f"#{key}", {"event": "problem", "key": key, "text": text})

    def _write(self, place: str, event: dict[str, Any]) -> int:
        size = self._output.write(b"%s %s\n" % (place.encode(), msgspec.json.encode(event)))
        self._size += size
        return size


def _live_chunks() -> Iterator[bytes]:
    for line in sys.stdin.buffer:
        yield line
        if b'"from":"server"' in line and b'"text":' in line:
            break
    yield b""  # ends the Timeline's look-ahead, which would wait for 64 kB
    yield from sys.stdin.buffer


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    wanted = msgspec.json.decode(sys.argv[1], type=Request)
    if sys.platform != "win32" and wanted.path is None:
        os.nice(4)
    ViewerWorker(wanted, sys.stdout.buffer).run()
