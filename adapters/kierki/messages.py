"""Kierki's messages, with the names that their parts have in the general formats."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from turnwire.codecs import Catalogue, Message
from turnwire.codecs.kierki import CODEC

from ..wording import shortened

SeatName = Literal["N", "E", "S", "W"]
Card = Annotated[str, Meta(pattern="^(10|[2-9JQKA])[CDHS]$(?!\\n)")]
TrickNumber = Annotated[int, Meta(ge=1, le=13)]


class Iam(Struct):
    """A client asks for a seat."""

    seat: SeatName


class Busy(Struct):
    """The seat is refused; these are taken."""

    seats: Annotated[list[SeatName], Meta(min_length=1, max_length=4)]


class Deal(Struct):
    """A new deal, with the receiver's hand."""

    type: Annotated[int, Meta(ge=1, le=7)]
    leader: SeatName
    cards: Annotated[list[Card], Meta(min_length=13, max_length=13)]


class Trick(Struct):
    """From the server, a request with the cards on the table. From a client, its one card."""

    number: TrickNumber
    cards: Annotated[list[Card], Meta(max_length=3)]


class Wrong(Struct):
    """The card is refused."""

    number: TrickNumber


class Taken(Struct):
    """A finished trick, in order of play."""

    number: TrickNumber
    cards: Annotated[list[Card], Meta(min_length=4, max_length=4)]
    taker: SeatName


class Score(Struct):
    """The points of the last deal."""

    N: int
    E: int
    S: int
    W: int


class Total(Score):
    """The points of all deals so far."""


_TYPES = {s.__name__.upper(): s for s in (Iam, Busy, Deal, Trick, Wrong, Taken, Score, Total)}
CATALOGUE = Catalogue(_TYPES, native_format="kierki")


def read(message: Message) -> Struct:
    """Raises ValueError, which names the field."""
    if message.type not in _TYPES:
        raise ValueError(message.data.get("problem") or f"there is no message {message.type}")
    return msgspec.convert(message.data, _TYPES[message.type])


def write(struct: Struct) -> Message:
    return Message(type(struct).__name__.upper(), msgspec.structs.asdict(struct))


encode = CODEC.encoder(CATALOGUE, lambda _: None).encode


def card_message(number: int, card: str) -> bytes:
    return encode(Message("TRICK", {"number": number, "cards": [card]}))


def quote(sent: Message | bytes) -> str:
    data = sent if isinstance(sent, bytes) else encode(sent)
    text = data.removesuffix(b"\r\n").decode("ascii", "backslashreplace")
    return shortened(text)
