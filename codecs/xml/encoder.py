"""Messages to an XML stream, one message a line."""

from .. import raw
from ..catalogue import Catalogue
from ..contract import Warn
from ..message import Message
from . import elements
from .fields import to_element


class XmlEncoder:
    def __init__(self, catalogue: Catalogue, warn: Warn) -> None:
        self._catalogue = catalogue
        self._started = False
        self._broken = False

    def encode(self, message: Message) -> bytes:
        opening = b"" if self._started else b"<protocol>\n"
        self._started = True
        if (content := raw.verbatim(message, "xml", self._catalogue)) is not None:
            self._broken |= message.data["format"] == "xml"
            return opening + content
        text = elements.write(to_element(message, self._catalogue))
        return opening + text.encode() + b"\n"

    def finish(self) -> bytes:
        if self._broken:
            return b""  # RAW is the rest of the stream, with its closing tag if it had one
        return b"</protocol>\n" if self._started else b"<protocol/>"
