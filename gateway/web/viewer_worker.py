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

from turnwire.codecs import Limits

from ..errors import Failure
from ..recording.decompression import Bomb
from ..recording.source import Source, open_source
from ..review.annotate import Party, annotate
from ..review.printout import place_of
from ..review.timeline import Timeline
from .game_events import Chapter
from .request import LARGEST_FILE, MOST_CHAPTERS, Request

_MOST_PROBLEMS = 20
_TOO_MUCH = "too much to show, so {} is left out. Choose connections with --conn N"


class ViewerWorker:
    def __init__(self, request: Request, output: BinaryIO) -> None:
        self._request = request
        self._output = output
        self._size = 0
        self._problems = 0
        self._chapters: dict[Party, Chapter] = {}

    def run(self) -> None:
        request = self._request
        limits = Limits(request.size, request.depth)
        try:
            with _live_source() if request.path is None else open_source(request.path) as source:
                readable = Source(source.name, self._until_damaged(source))
                self._tell(Timeline(readable, limits, self._warn, request.protocol))
        except Failure as failure:
            self._report(str(failure), "failure")
        except Exception as error:  # all before it is still worth showing
            self._report(f"the rest cannot be shown, for an internal error: {error!r}", "failure")
        for chapter in self._chapters.values():
            chapter.close()
        self._output.flush()

    def _until_damaged(self, source: Source) -> Iterator[bytes]:
        """So that damage within the Timeline's look ahead does not hide what is before it."""
        try:
            yield from source.chunks()
        except Bomb:
            raise
        except Failure as failure:
            self._warn(str(failure))

    def _tell(self, timeline: Timeline) -> None:
        request, numbers = self._request, itertools.count()
        is_live, is_recorded = request.path is None, "bot_format" in timeline.header
        is_full = False
        # Not the header itself: its seed would give away hidden cards.
        about = {
            "protocol": timeline.protocol.name,
            "started": timeline.header.get("started"),
            "near": "bot" if timeline.has_conversation else "client" if is_recorded else "retold",
        }
        self._write("#source", {"event": "source", **about})
        self._output.flush()
        for scene in annotate(timeline, exact=True):
            party = scene.party
            if request.connections and party.number not in request.connections:
                continue
            if party in self._chapters and self._chapters[party].is_followed_by(scene):
                self._chapters.pop(party).close()
            if party not in self._chapters and not is_full:
                number = next(numbers)
                if is_full := not is_live and number >= MOST_CHAPTERS:
                    self._warn(
                        _TOO_MUCH.format(
                            f"each game that begins in {place_of(scene, None)} or later"
                        )
                    )
                else:
                    self._chapters[party] = Chapter(number, party.number, timeline, self._write)
            if party in self._chapters:
                self._chapters[party].hear(scene)
                if party.has_left:
                    self._chapters.pop(party).close()
            if is_live:
                self._output.flush()
            elif self._size > LARGEST_FILE:
                self._warn(_TOO_MUCH.format(f"all after {place_of(scene, None)}"))
                return
            elif is_full and not self._chapters:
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


def _live_source() -> contextlib.AbstractContextManager[Source]:
    def chunks() -> Iterator[bytes]:
        for line in sys.stdin.buffer:
            yield line
            if b'"from":"server"' in line and b'"text":' in line:
                break
        yield b""  # ends the Timeline's look ahead, which would wait for 64 kB
        yield from sys.stdin.buffer

    return contextlib.nullcontext(Source("the live traffic", chunks()))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    wanted = msgspec.json.decode(sys.argv[1], type=Request)
    if sys.platform != "win32" and wanted.path is None:
        os.nice(4)
    ViewerWorker(wanted, sys.stdout.buffer).run()
