"""One poker message as text, such as `BET alice@localhost 100`."""

import re
from typing import Any

from ..message import Message
from ..shapes import same, spell

SPELLING = "spelling"
"""The envelope field that keeps a text which we would write differently."""

_NAME = r"[^\s,]+"
_CARD = "(?:1[0-4]|[2-9])[CDHS]"
_NUMBER = "[0-9]{1,18}"
_NAMES = f"(?P<players>{_NAME}(?:(?:, ?| ){_NAME})*)"
_CARDS = f"(?P<cards>{_CARD}(?:[, ]{_CARD})*)"
_GRAMMAR = {
    name: re.compile(pattern, re.DOTALL)
    for name, pattern in {
        "BET": f"BET (?P<player>{_NAME}) (?P<amount>{_NUMBER})",
        "GO": "GO",
        "ANSWER": f"0*(?P<amount>{_NUMBER})",
        "CARD": f"CARD {_CARDS}",
        "WON": f"WON (?P<winner>{_NAME}) (?P<loser>{_NAME}) (?P<amount>{_NUMBER})"
        f"(?: {_CARDS})?(?: (?P<hand>[A-Za-z]+))?",
        "DEALING": f"DEALING {_NAMES}",
        "OUT": "OUT (?P<reason>[A-Z_]+)",
        "JOIN": f"JOIN(?: (?P<name>{_NAME})|.*)",
        "CHIPS": f"CHIPS (?P<chips>{_NUMBER})",
        "WINNER": f"WINNER (?P<player>{_NAME}) (?P<chips>{_NUMBER})",
        "BLINDS": f"BLINDS (?P<small>{_NUMBER}) (?P<big>{_NUMBER})",
        "GONE": f"GONE (?P<player>{_NAME}) (?P<reason>[A-Z_]+)",
        "TIED": f"TIED {_NAMES}",
        "NAME": f"NAME (?P<name>{_NAME})",
        "WATCH": "WATCH",
        "TEXT": "(?P<text>.*)",
    }.items()
}
_NUMBERS = ("amount", "chips", "small", "big")
_LISTS = ("players", "cards")


def read(body: str) -> Message:
    """Whatever is no other message is a TEXT."""
    message = _parse(body)
    if _spell(message) == body:
        return message
    return Message(message.type, message.data, envelope={SPELLING: body})


def write(message: Message) -> str | None:
    """None if no text means this message. Fields that it does not have are left out."""
    if message.type not in _GRAMMAR or message.lines:
        return None
    fields = _fields(message)
    for body in (message.envelope.get(SPELLING), _spell(message)):
        again = _parse(body) if isinstance(body, str) else None
        if again and again.type == message.type and same(again.data, fields):
            return body
    # A TEXT may spell another message: that is how a client writes a body as it stands.
    text = fields.get("text")
    return text if isinstance(text, str) else None


def left_out(message: Message) -> list[str]:
    return sorted(message.data.keys() - _GRAMMAR[message.type].groupindex.keys())


def _parse(body: str) -> Message:
    name, match = next((n, m) for n, form in _GRAMMAR.items() if (m := form.fullmatch(body)))
    texts = match.groupdict().items()
    return Message(name, {key: _field(key, text) for key, text in texts if text is not None})


def _field(key: str, text: str) -> Any:
    if key in _LISTS:
        return re.findall(_NAME, text)
    return int(text) if key in _NUMBERS else text


def _fields(message: Message) -> dict[str, Any]:
    keys = _GRAMMAR[message.type].groupindex
    return {key: message.data[key] for key in keys if message.data.get(key) is not None}


def _spell(message: Message) -> str:
    joint = "," if message.type == "WON" else " "
    words = [] if message.type in ("ANSWER", "TEXT") else [message.type]
    for value in _fields(message).values():
        words.append(joint.join(map(spell, value)) if isinstance(value, list) else spell(value))
    return " ".join(words)
