"""RAW messages, in which bytes that do not parse travel unchanged."""

import base64

from .catalogue import Catalogue
from .message import Message

RAW = "RAW"


def content_fields(content: bytes) -> dict[str, str]:
    """Bytes in JSON: as `text`, or as `base64` if they are not UTF-8."""
    try:
        return {"text": content.decode()}
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}


def wrap(content: bytes, format: str, problem: str) -> Message:
    return Message(RAW, {"format": format, "problem": problem, **content_fields(content)})


def unwrap(message: Message) -> bytes | None:
    """The bytes in a RAW message; None for any other message."""
    if message.type != RAW:
        return None
    match message.data:
        case {"format": str(), "problem": str(), "text": str(text)}:
            return text.encode()
        case {"format": str(), "problem": str(), "base64": str(encoded)}:
            try:
                return base64.b64decode(encoded, validate=True)
            except ValueError:
                return None
    return None


def verbatim(message: Message, format: str, catalogue: Catalogue) -> bytes | None:
    """The bytes to write in place of `message`, if it is RAW and has reached its own format."""
    if message.type == RAW and format in (message.data.get("format"), catalogue.native_format):
        return unwrap(message)
    return None
