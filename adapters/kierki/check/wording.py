"""Messages as they are on the wire, for sending and for quoting."""

from turnwire.codecs import Message
from turnwire.codecs.kierki import CODEC

from ..messages import CATALOGUE

_LONGEST_QUOTE = 80

encode = CODEC.encoder(CATALOGUE, lambda _: None).encode


def card_message(number: int, card: str) -> bytes:
    return encode(Message("TRICK", {"number": number, "cards": [card]}))


def quote(sent: Message | bytes) -> str:
    data = sent if isinstance(sent, bytes) else encode(sent)
    text = data.removesuffix(b"\r\n").decode("ascii", "backslashreplace")
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."
