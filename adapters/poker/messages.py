"""Poker's messages, with the names that their parts have in the general formats."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from turnwire.codecs import Catalogue, Message
from turnwire.codecs.poker import bodies

CardText = Annotated[str, Meta(pattern="^(1[0-4]|[2-9])[CDHS]$(?!\\n)")]
Amount = Annotated[int, Meta(ge=0)]
Names = Annotated[list[str], Meta(min_length=1)]

STARTED = "Game started, waiting for players"
NO_PLAYERS = "No players joined so quitting"
TOO_FEW_PLAYERS = "Not enough players for a game so quitting"
GAME_OVER = "Game Over"


class Join(Struct, omit_defaults=True):
    """A client asks to play. Over XMPP, its name is its account."""

    name: str | None = None


class Watch(Struct):
    """A client asks for what the audience gets."""


class Answer(Struct):
    """The reply to GO: the chips to add now."""

    amount: Amount


class Name(Struct):
    """The name asked for cannot be had; this is the client's instead."""

    name: str


class Chips(Struct):
    """The client has a seat, and this stack."""

    chips: Amount


class Dealing(Struct):
    """A new hand, with the players in acting order."""

    players: Names


class Blinds(Struct):
    """The next two BETs are forced."""

    small: Amount
    big: Amount


class Card(Struct):
    """Two cards are the receiver's own; three or one are for the board."""

    cards: Annotated[list[CardText], Meta(min_length=1)]


class Go(Struct):
    """The receiver is to bet."""


class Bet(Struct):
    """The chips that a player has just added."""

    player: str
    amount: Amount


class Out(Struct):
    """The receiver has folded (FOLD), is expelled, or gets no seat (NO_SEAT)."""

    reason: str


class Gone(Struct):
    """A player is expelled, and has lost cards and stack."""

    player: str
    reason: str


class Won(Struct, omit_defaults=True):
    """The winner, who shows this hand, takes so much of the loser's stake."""

    winner: str
    loser: str
    amount: Amount
    cards: list[CardText] = []
    hand: str | None = None


class Tied(Struct):
    """These players share the most chips. A WINNER for each follows."""

    players: Names


class Winner(Struct):
    """The tournament is over."""

    player: str
    chips: Amount


class Text(Struct):
    """Any other text, such as a sentence for the audience."""

    text: str


_FROM_CLIENT = (Join, Watch, Answer)
_FROM_DEALER = (Name, Chips, Dealing, Blinds, Card, Go, Bet, Out, Gone, Won, Tied, Winner, Text)
_TYPES = {struct.__name__.upper(): struct for struct in (*_FROM_CLIENT, *_FROM_DEALER)}
CATALOGUE = Catalogue(_TYPES, native_format="poker")


def read(message: Message) -> Struct | None:
    """None for anything else, such as XMPP's own elements."""
    try:
        return msgspec.convert(message.data, _TYPES[message.type])
    except (KeyError, msgspec.ValidationError):
        return None


def write(struct: Struct) -> Message:
    return Message(type(struct).__name__.upper(), msgspec.to_builtins(struct))


def spell(parsed: Struct | Message) -> str:
    message = parsed if isinstance(parsed, Message) else write(parsed)
    return bodies.write(message) or message.type


def fault_of(answer: Struct | None, stack: int) -> str | None:
    """Why this reply to GO expels a player, if it does."""
    if isinstance(answer, Answer):
        return "OVERDRAWN" if answer.amount > stack else None
    is_huge = isinstance(answer, Text) and answer.text.isascii() and answer.text.isdigit()
    return "OVERDRAWN" if is_huge else "NOT_A_NUMBER"
