"""The one value that every format is read into and written from."""

from collections.abc import Iterator
from typing import Any

import msgspec

TEXT = "#text"
"""The field that holds an XML element's text. No attribute can have this name."""

LINES = "#lines"
"""Where JSON keeps a block's lines, and so the one name that no field may have."""


class Message(msgspec.Struct, frozen=True):
    """`data` and `envelope` hold JSON values. A message with `lines` is a block.

    An XML element is a message too: its attributes are the data, its children the lines.
    """

    type: str
    data: dict[str, Any] = {}
    lines: tuple["Message", ...] = ()
    envelope: dict[str, Any] = {}

    def each(self, type: str) -> Iterator["Message"]:
        return (line for line in self.lines if line.type == type)

    def first(self, type: str) -> "Message | None":
        for line in self.lines:
            if line.type == type:
                return line
        return None
