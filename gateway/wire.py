from dataclasses import dataclass

from turnwire.codecs import Codec, Limits


@dataclass(frozen=True)
class Wire:
    """How messages are spelled on one side of the gateway."""

    format: str
    codec: Codec
    limits: Limits
