"""Keeps the teller's events, and hands each page what it asks for at its own pace.

A line from the teller is `PLACE EVENT`. The place is a chapter's number, or `#KEY` for an entry of
the index, which replaces any of that key. A page gets the whole index, and sends the numbers of the
chapters that it wants.
"""

import contextlib
import subprocess
import sys
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
import trio
from starlette.websockets import WebSocket

from ..errors import describe
from .notifier import Notifier
from .pages import event, next_frame, send_events, until_one_ends
from .request import LARGEST_LIVE, MOST_CHAPTERS, Request

_TELLER = [sys.executable, "-P", "-m", "turnwire.gateway.web.viewer_worker"]
_READ_SIZE = 32 * 1024
_PAUSE = 0.03
_TIME_TO_CATCH_UP = 30.0
# A live page is sent these unasked, so that it has them when the command ends.
_NEWEST = 8

Supply = Callable[[trio.abc.SendStream], Awaitable[None]]


class Feed:
    def __init__(self, title: str, request: Request, back: str | None = None) -> None:
        """`back` is the address of the page that leads here."""
        self.news = Notifier()
        self.is_complete = False
        self.was_seen = False
        self._request = request
        self._is_live = request.path is None
        self._index: dict[bytes, tuple[int, bytes]] = {}
        self._version = 0
        self._chapters: dict[int, list[bytes]] = {}
        self._size = 0
        self._enter(b"title", event("title", title=title, live=self._is_live, back=back))

    def warn(self, key: str, text: str) -> None:
        self._enter(key.encode(), event("problem", key=key, text=text))
        self.news.announce()

    async def refusal(self) -> str | None:
        """Waits until it is known whether the file can be opened at all."""
        while b"source" not in self._index and not self.is_complete:
            await self.news.next.wait()
        if b"source" in self._index:
            return None
        return str(msgspec.json.decode(self._index[b"failure"][1])["text"])

    async def see_pages_off(self) -> None:
        with trio.move_on_after(_TIME_TO_CATCH_UP):
            while self.news.pages and not self.is_complete:
                await self.news.next.wait()
        await self.news.see_pages_off()

    async def run(self, supply: Supply | None = None) -> None:
        """`supply` writes live traffic to the teller."""
        options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        if self._request.path != "-":
            options["stdin"] = subprocess.PIPE if supply else subprocess.DEVNULL
        if sys.platform == "win32" and supply:
            options["creationflags"] = subprocess.BELOW_NORMAL_PRIORITY_CLASS
        try:
            command = [*_TELLER, msgspec.json.encode(self._request).decode()]
            if status := await self._follow(
                await trio.lowlevel.open_process(command, **options), supply
            ):
                self.warn("failure", f"the viewer's process ended with status {status}")
        except OSError as error:
            self.warn("failure", f"cannot start the viewer's process: {describe(error)}")
        finally:
            self.is_complete = True
            self.news.announce()

    async def _follow(self, teller: trio.Process, supply: Supply | None) -> int:
        assert teller.stdout
        rest = bytearray()
        try:
            async with trio.open_nursery() as nursery:
                if supply and teller.stdin:
                    nursery.start_soon(supply, teller.stdin)
                while data := await teller.stdout.receive_some(_READ_SIZE):
                    rest += data
                    if b"\n" in data:
                        *lines, rest = rest.split(b"\n")
                        for line in lines:
                            self._take(*bytes(line).split(b" ", 1))
                        self.news.announce()
                nursery.cancel_scope.cancel()
            return await teller.wait()
        finally:
            teller.kill()
            with trio.CancelScope(shield=True):
                await teller.wait()
                for pipe in filter(None, (teller.stdin, teller.stdout)):
                    await pipe.aclose()

    def _take(self, place: bytes, line: bytes) -> None:
        key = place.removeprefix(b"#")
        if key.isdigit():
            number = int(key)
            if number < next(iter(self._chapters), 0):
                return
            chapter = self._chapters.setdefault(number, [])
            if key == place:
                chapter.append(line)
                self._size += len(line)
        if key != place:
            self._enter(key, line)
        while self._is_live and (self._size > LARGEST_LIVE or len(self._chapters) > MOST_CHAPTERS):
            oldest = next(iter(self._chapters))
            self._size -= sum(map(len, self._chapters.pop(oldest)))
            self._index.pop(b"%d" % oldest, None)
            self._enter(b"dropped", event("dropped", through=oldest))

    def _enter(self, key: bytes, line: bytes) -> None:
        self._version += 1
        self._index.pop(key, None)
        self._index[key] = self._version, line

    async def talk(self, socket: WebSocket) -> None:
        sent: dict[int, int] = {}  # how many events of each chapter that the page wants

        async def listen() -> None:
            while True:
                with contextlib.suppress(msgspec.DecodeError):
                    number = msgspec.json.decode(await next_frame(socket), type=int)
                    if number in self._chapters:
                        sent.setdefault(number, 0)
                        self.news.announce()

        async def speak() -> None:
            version, has_ended = 0, False
            while True:
                news, is_complete = self.news.next, self.is_complete
                events, version = self._index_since(version), self._version
                events += self._chapters_since(sent)
                if is_complete and not has_ended:
                    has_ended = self.was_seen = True
                    events.append(event("end"))
                if events:
                    await send_events(socket, [*events, event("pause")])
                await trio.sleep(_PAUSE)
                await news.wait()

        with self.news.page():
            await until_one_ends(listen, speak)

    def _index_since(self, version: int) -> list[bytes]:
        lines = []
        for entered, line in reversed(self._index.values()):
            if entered <= version:
                break
            lines.append(line)
        return lines[::-1]

    def _chapters_since(self, sent: dict[int, int]) -> list[bytes]:
        for number in list(self._chapters)[-_NEWEST:] if self._is_live else ():
            sent.setdefault(number, 0)
        lines: list[bytes] = []
        for number, count in list(sent.items()):
            if (chapter := self._chapters.get(number)) is None:
                del sent[number]
            else:
                lines += chapter[count:]
                sent[number] = len(chapter)
        return lines
