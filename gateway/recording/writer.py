"""Appends to a recording as things happen."""

import contextlib
import functools
import os
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

import msgspec

from turnwire.codecs.raw import content_fields

from ..errors import Failure, describe
from ..files import locked
from ..output import QUEUE_LIMIT, AppendedFile, Output
from . import VERSION
from .reader import is_blank

_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_LONGEST_BACKLOG = QUEUE_LIMIT - 1024 * 1024  # so that the queue itself never drops anything
_LONGEST_STALL = 2.0


def encode_line(fields: dict[str, Any]) -> bytes:
    return msgspec.json.encode(fields) + b"\n"


class EntryWriter(ABC):
    """Makes the lines of a recording. A subclass says where they go."""

    def __init__(
        self, header: dict[str, Any], clock: Callable[[], float] = time.perf_counter, age: float = 0
    ) -> None:
        """`age` is how many seconds ago the recorded events began."""
        self._clock = clock
        self._start = clock()
        start = datetime.now().astimezone() - timedelta(seconds=age)
        self._write({"recording": VERSION, **header, "started": start.isoformat("T", "seconds")})

    def chunk(self, origin: dict[str, Any], data: bytes) -> None:
        self._write({"t": self._now(), **origin, **content_fields(data)})

    def entry(self, origin: dict[str, Any], **fields: Any) -> None:
        self._write({"t": self._now(), **origin, **fields})

    def _now(self) -> float:
        return round(self._clock() - self._start, 6)

    @abstractmethod
    def _write(self, line: dict[str, Any]) -> None: ...


class MemoryRecorder(EntryWriter):
    """A recording in memory, for one that may never be saved."""

    @functools.cached_property
    def lines(self) -> list[bytes]:
        return []

    def _write(self, line: dict[str, Any]) -> None:
        self.lines.append(encode_line(line))


class Recorder(EntryWriter):
    """A recording in a file. One that falls behind stops, since it could not be read with a gap."""

    def __init__(self, path: str, header: dict[str, Any], warn: Callable[[str], None]) -> None:
        self._path = path
        self._warn = warn
        self._has_stopped = False
        self._packer = zlib.compressobj(wbits=_GZIP_WINDOW) if path.endswith(".gz") else None
        try:
            with contextlib.ExitStack() as stack:
                self._file = _open_blank(path, stack)
                self._unlock = stack.pop_all().close
        except OSError as error:
            raise Failure(f"cannot write the recording {path}: {describe(error)}") from None
        self._output = Output(self._file.write, on_error=self._fail)
        super().__init__(header)

    def close(self) -> None:
        if packer := self._packer:
            self._packer = None
            self._output.write(packer.flush())
        if self._output.close(_LONGEST_STALL):
            self._file.close()
        else:
            self._stop("the rest was not read in time")
        self._has_stopped = True
        self._unlock()

    def _write(self, line: dict[str, Any]) -> None:
        if self._has_stopped:
            return
        data = encode_line(line)
        if self._output.backlog and self._output.backlog + len(data) > _LONGEST_BACKLOG:
            self._stop(f"more than {_LONGEST_BACKLOG >> 20} MiB of it have not been read")
            return
        if self._packer:
            data = self._packer.compress(data) + self._packer.flush(zlib.Z_SYNC_FLUSH)
        # Waiting puts a message on the disk before it is acted on, in case that kills us.
        self._output.write(data, wait=True)

    def _fail(self, error: OSError) -> None:
        self._file.close()
        self._stop(describe(error))

    def _stop(self, reason: str) -> None:
        if not self._has_stopped:
            self._has_stopped = True
            self._warn(f"the recording {self._path} ends here: {reason}")


def _open_blank(path: str, stack: contextlib.ExitStack) -> AppendedFile:
    """The stack gets the lock. A device or FIFO needs none."""
    if os.path.isfile(path) and not is_blank(path):
        raise Failure(f"{path} already exists; remove it, or record to another name")
    if os.path.isfile(path) or not os.path.exists(path):
        # A gateway that still waits for its bot has a blank recording too.
        if not stack.enter_context(locked(path)):
            raise Failure(f"another program is recording to {path}; record to another name")
        open(path, "wb").close()
    return AppendedFile(path)
