"""Reads a recording, within limits on the memory that this takes."""

import base64
import os
import re
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Literal

import msgspec

from turnwire.codecs.text import to_text

from ..errors import Failure
from . import VERSION
from .source import Source, open_source

MOST_CONNECTIONS = 10_000
_MOST_UNFINISHED_MIB = 64


class Entry(msgspec.Struct, frozen=True, rename={"sender": "from"}):
    """One line of a recording: a chunk of traffic, or an event on a connection."""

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
    """An open recording: its header, and its entries as they are read."""

    def __init__(self, source: Source, warn: Callable[[str], None] = lambda _: None) -> None:
        self.name = source.name
        self.line_number = 0
        self.cut = ""
        """Where the recording is cut off, if it is."""

        self._warn = warn
        self._lines = source.lines(warn)
        self.header = self._read_header()

    def entries(self) -> Iterator[tuple[Entry, dict[str, Any]]]:
        """Yields each entry with its raw fields, which include keys that we do not know."""
        for number, line in self._lines:
            self.line_number = number
            try:
                fields = msgspec.json.decode(line, type=dict[str, Any])
                entry = msgspec.convert(fields, Entry)
                base64.b64decode(entry.base64 or "", validate=True)
            except (ValueError, RecursionError) as error:
                if is_header(to_text(line)):
                    raise Failure(
                        f"{self.name} has a second recording from line {number} on; split it there"
                    ) from None
                # An editor may have added a line end to a last line that was cut.
                is_whole = line.endswith((b"\n", b"\r")) and line.rstrip().endswith(b"}")
                if is_whole or next(self._lines, None):
                    raise Failure(f"{self.name} is damaged in line {number}: {error}") from None
                self.cut = f"in the middle of line {number}"
                self._warn(f"{self.name} ends {self.cut}")
                return
            yield entry, fields

    def _read_header(self) -> dict[str, Any]:
        self.line_number, line = next(self._lines, (0, b""))
        try:
            header = msgspec.json.decode(to_text(line), type=dict[str, Any])
        except (ValueError, RecursionError):
            header = {}
        version = header.get("recording")
        if not isinstance(version, int):
            raise Failure(f"{self.name} is not a recording: line 1 is not a header")
        if version > VERSION:
            raise Failure(
                f"{self.name} is a version {version} recording; this turnwire reads up to {VERSION}"
            )
        return header


def is_header(line: str) -> bool:
    """Whether a file that starts with this line is meant to be a recording."""
    try:
        header = msgspec.json.decode(line)
    except (ValueError, RecursionError):  # a damaged header, or one that the look-ahead has cut
        return bool(re.match(r'\{\s*"recording"\s*:\s*\d', line))
    version = header.get("recording") if isinstance(header, dict) else None
    is_version = type(version) is int and (version <= 100 or "protocol" in header)
    return is_version and "type" not in header


def read_entries(path: str) -> Iterator[Entry]:
    with open_source(path) as source:
        for entry, _ in Recording(source).entries():
            yield entry


def is_blank(path: str) -> bool:
    """Whether the file is empty, or a recording without entries, and so safe to overwrite."""
    try:
        if os.path.getsize(path) == 0:
            return True
        with open_source(path) as source:
            recording = Recording(source)
            return next(recording.entries(), None) is None and not recording.cut
    except Failure:
        return False


class MemoryBudget:
    """Limits the open connections and unfinished messages that a reader keeps in memory.

    A connection counts as long as any of its parts, such as one direction, is held.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._parts: dict[Hashable, dict[Hashable, int]] = {}
        self._unfinished = 0

    def hold(self, connection: Hashable, part: Hashable = None, unfinished: int = 0) -> None:
        parts = self._parts.setdefault(connection, {})
        self._unfinished += unfinished - parts.get(part, 0)
        parts[part] = unfinished
        if len(self._parts) > MOST_CONNECTIONS:
            raise Failure(
                f"{self._name} has more than the limit of {MOST_CONNECTIONS} connections "
                "open at once"
            )
        if self._unfinished > _MOST_UNFINISHED_MIB * 2**20:
            raise Failure(
                f"{self._name} has more than the limit of {_MOST_UNFINISHED_MIB} MiB "
                "of unfinished messages at once"
            )

    def release(self, connection: Hashable, part: Hashable = None) -> None:
        parts = self._parts.get(connection, {})
        self._unfinished -= parts.pop(part, 0)
        if not parts:
            self._parts.pop(connection, None)
