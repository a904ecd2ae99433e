"""Appends to a recording as things happen."""

import contextlib
import gzip
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from datetime import datetime
from typing import Any, BinaryIO

import msgspec

from turnwire.codecs.raw import content_fields

from ..errors import Failure, describe
from ..files import claim
from . import VERSION
from .reader import is_blank


def encode_line(fields: dict[str, Any]) -> bytes:
    return msgspec.json.encode(fields) + b"\n"


class EntryWriter(ABC):
    def __init__(self, header: dict[str, Any]) -> None:
        self._start = time.perf_counter()
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        self._write({"recording": VERSION, **header, "started": started})

    def chunk(self, origin: dict[str, Any], data: bytes) -> None:
        self._write({"t": self._now(), **origin, **content_fields(data)})

    def entry(self, origin: dict[str, Any], **fields: Any) -> None:
        self._write({"t": self._now(), **origin, **fields})

    def _now(self) -> float:
        return int((time.perf_counter() - self._start) * 1e6) / 1e6  # quicker than round(…, 6)

    @abstractmethod
    def _write(self, line: dict[str, Any]) -> None: ...


class Recorder(EntryWriter):
    def __init__(self, path: str, header: dict[str, Any], warn: Callable[[str], None]) -> None:
        self._path = path
        self._warn = warn
        self._files = contextlib.ExitStack()
        try:
            self._file: BinaryIO | gzip.GzipFile | None = self._open(path)
        except OSError as error:
            self.close()
            raise Failure(f"cannot write the recording {path}: {describe(error)}") from None
        super().__init__(header)

    def close(self) -> None:
        self._file = None
        with contextlib.suppress(OSError):
            self._files.close()

    def _open(self, path: str) -> BinaryIO | gzip.GzipFile:
        if os.path.isfile(path) and not is_blank(path):
            raise Failure(f"{path} already exists; remove it, or record to another name")
        file = self._files.enter_context(open(path, "ab"))  # noqa: SIM115
        if os.path.isfile(path):
            # A gateway that still waits for its bot has a blank recording too.
            if not claim(file):
                self.close()
                raise Failure(f"another program is recording to {path}; record to another name")
            file.truncate(0)
        if path.endswith(".gz"):
            return self._files.enter_context(gzip.GzipFile(path, "wb", fileobj=file))
        return file

    def _write(self, line: dict[str, Any]) -> None:
        if self._file:
            try:
                self._file.write(encode_line(line))
                self._file.flush()
            except OSError as error:
                self.close()
                self._warn(f"the recording {self._path} ends here: {describe(error)}")
