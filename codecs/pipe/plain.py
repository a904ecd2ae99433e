"""A short cut for reading a line of plain words, as nearly every move is."""

import re
from typing import Any

from ..catalogue import Catalogue
from ..message import Message

_FIELD = rb"\w++(?:\.\w++)?+:[\w,-]*+"
_plain_line = re.compile(rb"(\w++)\|(%b(?:;%b)*+)\n" % (_FIELD, _FIELD)).fullmatch
DEPTH = 2
"""The most that such a line has."""


def read_plain(line: bytes, catalogue: Catalogue) -> Message | None:
    """For a known type whose fields are untyped: what the long way would read, or None."""
    found = _plain_line(line)
    name = found[1].decode() if found else ""
    if not found or name in ("BEGIN", "END") or catalogue.messages.get(name, True):
        return None
    data: dict[str, Any] = {}
    open_record = None
    for field in found[2].decode().split(";"):
        key, text = field.split(":")
        outer, _, key = key.rpartition(".")
        if outer and outer != open_record:
            if outer in data:
                return None
            data[outer] = {}
        record, open_record = data[outer] if outer else data, outer
        if key in record:
            return None
        record[key] = text.split(",") if "," in text else text
    return Message(name, data)
