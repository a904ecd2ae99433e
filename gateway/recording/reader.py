"""Reads a recording, gzipped or plain."""

import base64
import contextlib
import gzip
import os
import zlib
from collections.abc import Generator, Iterator
from typing import Any, Literal

import msgspec

from ..errors import Failure, describe
from . import VERSION

_LONGEST_LINE = 16 * 1024 * 1024


class Entry(msgspec.Struct, frozen=True, rename={"sender": "from"}):
    t: float
    conn: int
    sender: Literal["client", "server", "stderr"]
    leg: str = "server"
    text: str | None = None
    base64: str | None = None
    event: str | None = None
    reason: str | None = None

    @property
    def content(self) -> bytes:
        return base64.b64decode(self.base64) if self.base64 else (self.text or "").encode()


def read_header(path: str) -> dict[str, Any]:
    with contextlib.closing(_lines(path)) as lines:
        return _header(path, next(lines, b""))


def read_entries(path: str) -> Iterator[Entry]:
    """All entries before a torn last line."""
    with contextlib.closing(_lines(path)) as lines:
        _header(path, next(lines, b""))
        for number, line in enumerate(lines, 2):
            try:
                if line.strip():
                    yield msgspec.json.decode(line, type=Entry)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                if line.endswith(b"\n"):
                    raise Failure(f"{path} is damaged in line {number}: {error}") from None


def is_blank(path: str) -> bool:
    """Whether overwriting loses nothing: it is empty, or a recording without entries."""
    try:
        return os.path.getsize(path) == 0 or next(read_entries(path), None) is None
    except Failure:
        return False


def _header(path: str, line: bytes) -> dict[str, Any]:
    try:
        header = msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError):
        header = {}
    version = header.get("recording")
    if not isinstance(version, int):
        raise Failure(f"{path} is not a recording")
    if version > VERSION:
        raise Failure(
            f"{path} is a version {version} recording; this turnwire reads up to {VERSION}"
        )
    return header


def _lines(path: str) -> Generator[bytes, None, None]:
    try:
        with open(path, "rb") as file:
            source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            while line := source.readline(_LONGEST_LINE):
                if len(line) == _LONGEST_LINE:
                    raise Failure(f"{path} has a line of {_LONGEST_LINE} bytes or more")
                yield line
    except EOFError:
        return  # its writer was killed before it could end the gzip stream
    except zlib.error as error:
        raise Failure(f"{path} is damaged: {error}") from None
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None
