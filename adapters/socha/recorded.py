"""Reading the messages of a recording or a replay file, in any season's form."""

from turnwire.codecs import Message

from .blokus.match import BLOKUS_RULES
from .match import Rules
from .messages import classed
from .piranhas.match import PIRANHAS_RULES
from .sheep.match import SHEEP_RULES

ALL_RULES = (SHEEP_RULES, BLOKUS_RULES, PIRANHAS_RULES)


def rules_of(state: Message) -> Rules | None:
    return next((rules for rules in ALL_RULES if rules.recognises(state)), None)


def room_data(message: Message) -> Message | None:
    """Some replay files have no rooms, only bare states and a result."""
    if message.type == "state":
        return classed("data", "memento", message)
    if message.type == "result":
        return Message("data", {"class": "result"}, message.lines)
    return message.first("data") if message.type == "room" else None


def state_in(data: Message) -> Message:
    return data.first("state") or data


def quoted_move(error: Message) -> Message | None:
    """The move that an error repeats, as it was sent."""
    original = error.first("originalMessage") or (error.first("originalRequest") or error).first(
        "data"
    )
    return original and Message("data", original.data, original.lines)


def last_move(state: Message) -> Message | None:
    """As a client would send it. A state leaves out the class where there is only one."""
    shown = state.first("lastMove")
    usual = "sit:move" if SHEEP_RULES.recognises(state) else "move"
    return shown and Message("data", {"class": usual, **shown.data}, shown.lines)
