"""Syntax: bytes to messages and back.

A `Message` is a type, a record of fields and, for a block, the lines inside it. A `Codec` makes a
`Decoder` and an `Encoder` for one direction of one stream. A protocol's `Catalogue` tells them
which fields are numbers, texts or lists, and `Limits` bound what a decoder holds.
"""

from .catalogue import Catalogue
from .contract import Codec, Decoder, Encoder, Limits, ProtocolError
from .lines import line_codec
from .message import Message

__all__ = [
    "Catalogue",
    "Codec",
    "Decoder",
    "Encoder",
    "Limits",
    "Message",
    "ProtocolError",
    "line_codec",
]
