"""Stores the viewer worker's events, and sends each page what it asks for at its own pace.

The worker writes lines of the form `PLACE EVENT`. The place is a trace's number, or `#KEY` for an
index entry, which replaces any earlier one with that key. A page gets the whole index, and sends
the numbers of the traces that it wants.
"""

import contextlib
import subprocess
import sys
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
import trio
from starlette.websockets import WebSocket

from ..errors import Failure, describe
from .pages import Notifier, event, next_frame, send_events, until_one_ends
from .viewer_worker import MOST_TRACES, Request

_WORKER = [sys.executable, "-P", "-m", "turnwire.gateway.web.viewer_worker"]
# Beyond this many bytes of live events, the oldest traces are dropped.
LARGEST_LIVE = 64 * 1024 * 1024
_READ_SIZE = 32 * 1024
_PAUSE = 0.03
_TIME_TO_CATCH_UP = 30.0
# A live page is sent these unasked, so that it has them when the command ends.
_NEWEST = 8

Supply = Callable[[trio.abc.SendStream], Awaitable[None]]


class Feed:
    """The events of one recording or of live traffic, shared by all pages that show it."""

    def __init__(self, title: str, request: Request, back: str | None = None) -> None:
        """`back` is the address of the page that leads here."""
        self.notifier = Notifier()
        self.is_complete = False
        self.was_seen = False
        self._request = request
        self._is_live = request.path is None
        self._index: dict[bytes, tuple[int, bytes]] = {}
        self._version = 0
        self._traces: dict[int, list[bytes]] = {}
        self._size = 0
        self._set_entry(b"title", event("title", title=title, live=self._is_live, back=back))

    def warn(self, key: str, text: str) -> None:
        self._set_entry(key.encode(), event("problem", key=key, text=text))
        self.notifier.notify()

    async def wait_until_open(self) -> None:
        """Raises Failure if the worker cannot open the file."""
        while b"source" not in self._index and not self.is_complete:
            await self.notifier.next.wait()
        if b"source" not in self._index:
            raise Failure(msgspec.json.decode(self._index[b"failure"][1])["text"])

    async def wait_for_pages(self) -> None:
        with trio.move_on_after(_TIME_TO_CATCH_UP):
            while self.notifier.pages and not self.is_complete:
                await self.notifier.next.wait()
        await self.notifier.wait_for_pages()

    async def run(self, supply: Supply | None = None) -> None:
        """Runs the worker to its end. `supply` writes live traffic to its stdin."""
        options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        if self._request.path != "-":
            options["stdin"] = subprocess.PIPE if supply else subprocess.DEVNULL
        if sys.platform == "win32" and supply:
            options["creationflags"] = subprocess.BELOW_NORMAL_PRIORITY_CLASS
        try:
            command = [*_WORKER, msgspec.json.encode(self._request).decode()]
            worker = await trio.lowlevel.open_process(command, **options)
            if status := await self._follow(worker, supply):
                self.warn("failure", f"the viewer's process ended with status {status}")
        except OSError as error:
            self.warn("failure", f"cannot start the viewer's process: {describe(error)}")
        finally:
            self.is_complete = True
            self.notifier.notify()

    async def _follow(self, worker: trio.Process, supply: Supply | None) -> int:
        assert worker.stdout
        rest = bytearray()
        try:
            async with trio.open_nursery() as nursery:
                if supply and worker.stdin:
                    nursery.start_soon(supply, worker.stdin)
                while data := await worker.stdout.receive_some(_READ_SIZE):
                    rest += data
                    if b"\n" in data:
                        *lines, rest = rest.split(b"\n")
                        for line in lines:
                            self._take(*bytes(line).split(b" ", 1))
                        self.notifier.notify()
                nursery.cancel_scope.cancel()
            return await worker.wait()
        finally:
            worker.kill()
            with trio.CancelScope(shield=True):
                await worker.wait()
                for pipe in filter(None, (worker.stdin, worker.stdout)):
                    await pipe.aclose()

    def _take(self, place: bytes, line: bytes) -> None:
        key = place.removeprefix(b"#")
        if key.isdigit():
            number = int(key)
            if number < next(iter(self._traces), 0):
                return
            trace = self._traces.setdefault(number, [])
            if key == place:
                trace.append(line)
                self._size += len(line)
        if key != place:
            self._set_entry(key, line)
        while self._is_live and (self._size > LARGEST_LIVE or len(self._traces) > MOST_TRACES):
            oldest = next(iter(self._traces))
            self._size -= sum(map(len, self._traces.pop(oldest)))
            self._index.pop(b"%d" % oldest, None)
            self._set_entry(b"dropped", event("dropped", through=oldest))

    def _set_entry(self, key: bytes, line: bytes) -> None:
        self._version += 1
        self._index.pop(key, None)
        self._index[key] = self._version, line

    async def serve_page(self, socket: WebSocket) -> None:
        sent: dict[int, int] = {}  # how many events of each trace that the page wants

        async def receive() -> None:
            while True:
                with contextlib.suppress(msgspec.DecodeError):
                    number = msgspec.json.decode(await next_frame(socket), type=int)
                    if number in self._traces:
                        sent.setdefault(number, 0)
                        self.notifier.notify()

        async def send() -> None:
            version, has_ended = 0, False
            while True:
                changed, is_complete = self.notifier.next, self.is_complete
                events = [line for entered, line in self._index.values() if entered > version]
                version = self._version
                events += self._traces_since(sent)
                if is_complete and not has_ended:
                    has_ended = self.was_seen = True
                    events.append(event("end"))
                if events:
                    await send_events(socket, [*events, event("pause")])
                await trio.sleep(_PAUSE)
                await changed.wait()

        with self.notifier.page():
            await until_one_ends(receive, send)

    def _traces_since(self, sent: dict[int, int]) -> list[bytes]:
        for number in list(self._traces)[-_NEWEST:] if self._is_live else ():
            sent.setdefault(number, 0)
        lines: list[bytes] = []
        for number, count in list(sent.items()):
            if (trace := self._traces.get(number)) is None:
                del sent[number]
            else:
                lines += trace[count:]
                sent[number] = len(trace)
        return lines
