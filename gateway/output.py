"""Writing to files and standard streams without ever waiting for a reader that has stalled."""

import atexit
import contextlib
import math
import os
import select
import sys
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

QUEUE_LIMIT = 8 * 1024 * 1024
_WRITE_SIZE = 64 * 1024
_BRIEF_WAIT = 0.02
_LONGEST_STALL = 1.0


class Output:
    """A bounded queue in front of a file, and a thread that empties it.

    When the queue is full, the oldest data is dropped, because the end of a log matters most.
    After an error, nothing more is written. The callbacks run on the thread.
    """

    def __init__(
        self,
        write: Callable[[bytes], object],
        on_gap: Callable[[int], bytes] = lambda size: b"",
        on_error: Callable[[OSError], None] = lambda error: None,
    ) -> None:
        """`on_gap` is told how many bytes were dropped, and returns what to write instead."""
        self.backlog = 0
        self.dropped = 0
        self._write, self._on_gap, self._on_error = write, on_gap, on_error
        self._queue: deque[bytes] = deque()
        self._gap = 0
        self._is_writing = False
        self._is_closed = False
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def write(self, data: bytes, wait: bool = False) -> None:
        """With `wait`, a file that has kept up so far gets 20 ms to take the data."""
        with self._changed:
            if self._is_closed or not data:
                return
            has_kept_up = self._is_idle()
            self._queue.append(data)
            self.backlog += len(data)
            while self.backlog > QUEUE_LIMIT and len(self._queue) > 1:
                size = len(self._queue.popleft())
                self.backlog -= size
                self.dropped += size
                self._gap += size
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._run, name="output", daemon=True)
                self._thread.start()
            self._changed.notify_all()
            if wait and has_kept_up:
                self._changed.wait_for(self._is_idle, _BRIEF_WAIT)

    def flush(self, stall: float = _LONGEST_STALL) -> bool:
        """Wait until all is written. False if the file took nothing for `stall` seconds."""
        with self._changed:
            while not self._is_idle():
                if not self._changed.wait(None if stall == math.inf else stall):
                    return False
        return True

    def close(self, stall: float = _LONGEST_STALL) -> bool:
        """Flush, and end the thread. If this is False, the file is still in use."""
        is_whole = self.flush(stall)
        self._discard()
        return is_whole

    def _is_idle(self) -> bool:
        return not (self._queue or self._is_writing)

    def _discard(self) -> None:
        with self._changed:
            self.dropped += self.backlog
            self._is_closed, self._is_writing, self.backlog = True, False, 0
            self._queue.clear()
            self._changed.notify_all()

    def _run(self) -> None:
        try:
            while batch := self._next_batch():
                self._write(batch)
        except OSError as error:
            if not self._is_closed:
                self._on_error(error)
        finally:
            self._discard()

    def _next_batch(self) -> bytes:
        """Waits for data. Empty once the output is closed."""
        with self._changed:
            self._is_writing = False
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._queue or self._is_closed)
            batch = bytearray()
            while self._queue and len(batch) < _WRITE_SIZE:
                batch += self._queue.popleft()
            self.backlog -= len(batch)
            self._is_writing = bool(batch)
            gap, self._gap = self._gap, 0
        return (self._on_gap(gap) if gap and batch else b"") + batch


def write_all(file: BinaryIO, data: bytes) -> None:
    """Write to an unbuffered file, blocking for as long as it takes."""
    while data:
        written = file.write(data)
        if written is None:  # whoever started us made it non-blocking
            select.select([], [file], [])
        data = data[written or 0 :]


class AppendedFile:
    """A file that an `Output` adds to. Opening it raises OSError."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._file: BinaryIO | None = None
        if not Path(path).is_fifo():  # opening one waits for its reader, so the first write does it
            self.opened()

    def opened(self) -> BinaryIO:
        self._file = self._file or open(self._path, "ab", buffering=0)  # noqa: SIM115
        return self._file

    def write(self, data: bytes) -> None:
        write_all(self.opened(), data)

    def close(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()


def open_standard(descriptor: int) -> BinaryIO:
    """Unbuffered, so that a thread left waiting holds no lock when the program exits."""
    if descriptor == 0:
        return open(descriptor, "rb", buffering=0, closefd=False)
    return open(descriptor, "wb", buffering=0, closefd=False)


def reserve_standard_streams() -> None:
    """Put the null device where a stream is closed, or the next file opened would get its place."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            mode = "w" if descriptor else "r"
            setattr(sys, name, open(descriptor, mode, encoding="utf-8", closefd=False))  # noqa: SIM115


def gap_notice(size: int) -> bytes:
    return f"\n[turnwire dropped {size} bytes here, which were not read in time]\n".encode()


def _standard_output(descriptor: int, name: str) -> Output:
    def write(data: bytes) -> None:
        if getattr(sys, f"__{name}__"):  # if it was closed, the number may be another file's now
            write_all(open_standard(descriptor), data)

    output = Output(write, gap_notice)
    # A person may have paused the terminal, and will resume it.
    atexit.register(lambda: output.flush(math.inf if os.isatty(descriptor) else _LONGEST_STALL))
    return output


stdout = _standard_output(1, "stdout")
stderr = _standard_output(2, "stderr")


def write_text(text: str, wait: bool = True) -> None:
    """Write to stderr through its queue, or to what has replaced it, such as IDLE's window."""
    if (original := sys.__stderr__) and original is sys.stderr:
        data = text.replace("\n", os.linesep).encode(original.encoding, "backslashreplace")
        stderr.write(data, wait)
    elif sys.stderr:
        with contextlib.suppress(OSError, ValueError):
            sys.stderr.write(text)
