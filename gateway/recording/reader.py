"""Reads a recording, gzipped or plain."""

import base64
import os
from collections.abc import Callable, Iterator
from typing import Any, Literal

import msgspec

from turnwire.codecs.decoding import BOM

from ..errors import Failure
from . import VERSION
from .source import Source, open_source


class Entry(msgspec.Struct, frozen=True, rename={"sender": "from"}):
    t: float
    conn: int
    sender: Literal["client", "server", "stderr"]
    leg: str = "server"
    text: str | None = None
    base64: str | None = None
    event: str | None = None
    reason: str | None = None
    continues: int | None = None
    seed: int | None = None
    note: str | None = None

    @property
    def content(self) -> bytes:
        return base64.b64decode(self.base64) if self.base64 else (self.text or "").encode()


class Recording:
    def __init__(self, source: Source, warn: Callable[[str], None] = lambda _: None) -> None:
        self.name = source.name
        self.line_number = 0
        self._warn = warn
        self._lines = source.lines(warn)
        self.header = self._read_header()

    def entries(self) -> Iterator[tuple[Entry, dict[str, Any]]]:
        """All before a torn last line; each also as it stands, with the keys we do not know."""
        for number, line in self._lines:
            self.line_number = number
            try:
                fields = msgspec.json.decode(line, type=dict[str, Any])
                entry = msgspec.convert(fields, Entry)
                base64.b64decode(entry.base64 or "", validate=True)
            except (ValueError, RecursionError) as error:
                if line.endswith(b"\n"):
                    raise Failure(
                        f"{self.name} is damaged in line {self.line_number}: {error}"
                    ) from None
                self._warn(f"{self.name} ends in the middle of line {self.line_number}")
                return
            yield entry, fields

    def _read_header(self) -> dict[str, Any]:
        self.line_number, line = next(self._lines, (0, b""))
        try:
            header = msgspec.json.decode(line.removeprefix(BOM), type=dict[str, Any])
        except (ValueError, RecursionError):
            header = {}
        version = header.get("recording")
        if not isinstance(version, int):
            raise Failure(f"{self.name} is not a recording: line 1 is no header")
        if version > VERSION:
            raise Failure(
                f"{self.name} is a version {version} recording; this turnwire reads up to {VERSION}"
            )
        return header


def read_entries(path: str) -> Iterator[Entry]:
    with open_source(path) as source:
        for entry, _ in Recording(source).entries():
            yield entry


def is_blank(path: str) -> bool:
    """Whether overwriting loses nothing: it is empty, or a recording without entries."""
    try:
        return os.path.getsize(path) == 0 or next(read_entries(path), None) is None
    except Failure:
        return False
