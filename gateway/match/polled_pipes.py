"""`Pipes` for POSIX, with no thread and no task: a move costs a write, a read and two polls."""

import contextlib
import os
import select
import sys
from collections.abc import Callable

from .pipes import File, Hear, Line, read_some

assert sys.platform != "win32"


class PolledPipes:
    def __init__(self) -> None:
        self._poll = select.poll()
        self._handlers: dict[int, Callable[[], None]] = {}
        self._files: list[File] = []

    def connect(self, source: File, sink: File, close_sink: Callable[[], None]) -> Line:
        self._files += source, sink
        return _PolledLine(self, source, sink, close_sink)

    def drain(self, source: File, hear: Hear) -> None:
        def pass_on() -> None:
            if not (data := read_some(source)):
                self._poll.unregister(source)
            hear(data)

        self._files.append(source)
        self._handlers[source.fileno()] = pass_on
        self._poll.register(source, select.POLLIN)

    def pause(self, seconds: float) -> None:
        for descriptor, _ in self._poll.poll(seconds * 1000):
            self._handlers[descriptor]()

    def wait_for(self, source: int, sink: int | None, seconds: float) -> bool:
        """True if `source` can be read. Also returns when `sink` has room."""
        own = [source] if sink is None else [sink, source]
        if sink is not None:
            self._poll.register(sink, select.POLLOUT)
        self._poll.register(source, select.POLLIN)
        events = self._poll.poll(seconds * 1000)
        for descriptor in own:
            self._poll.unregister(descriptor)
        is_ready = False
        for descriptor, _ in events:
            if descriptor == source:
                is_ready = True
            elif descriptor != sink:
                self._handlers[descriptor]()
        return is_ready

    def close(self) -> None:
        self._handlers.clear()  # they refer to us, and would keep the game in memory
        for file in self._files:
            file.close()


class _PolledLine:
    def __init__(
        self, pipes: PolledPipes, source: File, sink: File, close_sink: Callable[[], None]
    ) -> None:
        self._pipes = pipes
        self._source = source
        self._sink = sink.fileno()
        self._close_sink = close_sink
        self._backlog = b""
        self._is_finishing = False
        os.set_blocking(self._sink, False)

    def send(self, data: bytes) -> None:
        self._backlog += data
        try:
            if self._backlog:
                self._backlog = self._backlog[os.write(self._sink, self._backlog) :]
        except BlockingIOError:
            return
        except OSError:
            self._backlog = b""
        if self._is_finishing and not self._backlog:
            with contextlib.suppress(OSError):
                self._close_sink()

    def finish(self) -> None:
        self._is_finishing = True
        self.send(b"")

    def receive(self, seconds: float) -> bytes | None:
        sink = self._sink if self._backlog else None
        is_ready = self._pipes.wait_for(self._source.fileno(), sink, seconds)
        if self._backlog:
            self.send(b"")
        return read_some(self._source) if is_ready else None
