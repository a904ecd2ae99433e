"""`Pipes` for Windows, which cannot wait for several pipes at once."""

import contextlib
import queue
import threading
from collections.abc import Callable

from .pipes import File, Hear, Line, read_some

_MOMENT = 0.05


class ThreadedPipes:
    """Each thread closes its file."""

    def __init__(self) -> None:
        self._lines: list[_ThreadedLine] = []
        self._heard = threading.Event()

    def connect(self, source: File, sink: File, close_sink: Callable[[], None]) -> Line:
        self._lines.append(_ThreadedLine(source, sink, close_sink))
        return self._lines[-1]

    def drain(self, source: File, hear: Hear) -> None:
        def pass_on() -> None:
            with source:
                while data := read_some(source):
                    hear(data)
            hear(b"")
            self._heard.set()

        threading.Thread(target=pass_on, daemon=True).start()

    def pause(self, seconds: float) -> None:
        if self._heard.wait(seconds):
            self._heard.clear()

    def close(self) -> None:
        for line in self._lines:
            line.close()


class _ThreadedLine:
    def __init__(self, source: File, sink: File, close_sink: Callable[[], None]) -> None:
        self._incoming = queue.Queue[bytes](maxsize=16)
        self._outgoing = queue.SimpleQueue[bytes | None]()
        self._is_closed = False
        self._has_ended = False
        threading.Thread(target=self._read_all, args=[source], daemon=True).start()
        threading.Thread(target=self._write_all, args=[sink, close_sink], daemon=True).start()

    def send(self, data: bytes) -> None:
        self._outgoing.put(data)

    def finish(self) -> None:
        self._outgoing.put(None)

    def receive(self, seconds: float) -> bytes | None:
        try:
            data = b"" if self._has_ended else self._incoming.get(timeout=seconds)
        except queue.Empty:
            return None
        self._has_ended = not data
        return data

    def close(self) -> None:
        self._is_closed = True
        self.finish()

    def _read_all(self, source: File) -> None:
        with source:
            while self._hand_over(data := read_some(source)) and data:
                pass

    def _hand_over(self, data: bytes) -> bool:
        while not self._is_closed:
            with contextlib.suppress(queue.Full):
                self._incoming.put(data, timeout=_MOMENT)
                return True
        return False

    def _write_all(self, sink: File, close_sink: Callable[[], None]) -> None:
        with contextlib.suppress(OSError), sink:
            while (data := self._outgoing.get()) is not None:
                while data:
                    data = data[sink.write(data) :]
            close_sink()
