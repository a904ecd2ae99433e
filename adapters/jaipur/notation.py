"""A move as the fields of a MOVE, and as the words that a person types."""

import re

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import spell
from turnwire.engines.jaipur import CAMEL, Exchange, Move, Sell, Take, TakeCamels

from ..moves import BadMove, move_fields, whole_number

_KEYS = ("give", "take", "sell", "count")
_SEPARATORS = re.compile(r"[\s,]+")
_VERBS = {"t": "take", "c": "camels", "s": "sell", "e": "exchange"}

HOW_TO_MOVE = "Move as in: take g, camels, sell d 3, exchange dc pp (what you give, then take)"


def move_line(move: Move) -> Message:
    match move:
        case Take(good):
            return Message("MOVE", {"take": [good]})
        case TakeCamels():
            return Message("MOVE", {"take": [CAMEL]})
        case Sell(good, count):
            return Message("MOVE", {"sell": good, "count": count})
        case Exchange(give, take):
            return Message("MOVE", {"give": list(give), "take": list(take)})


def read_move(message: Message) -> Move:
    """Raises BadMove. Whether the letters are cards is for the engine to say."""
    values: dict[str, list[str]] = {key.lower(): [] for key in message.data if key.lower() in _KEYS}
    for part in move_fields(message):
        if part.type.startswith("#"):
            raise BadMove("each value needs its key: take, sell, count or give")
        if part.type.lower() in _KEYS:
            texts = (spell(item.data.get(TEXT)).lower() for item in (part, *part.lines))
            words = (word for text in texts for word in _SEPARATORS.split(text) if word)
            values.setdefault(part.type.lower(), []).extend(words)
    # Clients with one record for all moves send the fields that they do not use, empty.
    filled = {key: words for key, words in values.items() if words and words != ["0"]}
    match sorted(filled), filled:
        case ["take"], {"take": [card]} if card == CAMEL:
            return TakeCamels()
        case ["take"], {"take": [card]}:
            return Take(card)
        case ["take"], _:
            raise BadMove("take is one card, or c for all the camels; an exchange also has give")
        case ["sell"] | ["count", "sell"], {"sell": [good]} if len(values.get("count", ())) == 1:
            return Sell(good, whole_number("count", values["count"][0]))
        case ["sell"] | ["count", "sell"], _:
            raise BadMove("a sale has one good in sell and one number in count")
        case [] | ["give"] | ["give", "take"], _ if {"give", "take"} <= values.keys():
            return Exchange("".join(values["give"]), "".join(values["take"]))
    raise BadMove("a move has take, or sell and count, or give and take")


def move_words(move: Move) -> str:
    match move:
        case Take(good):
            return f"take {good}"
        case TakeCamels():
            return "camels"
        case Sell(good, count):
            return f"sell {good} {count}"
        case Exchange(give, take):
            return f"exchange {give} {take}".rstrip()


def read_words(text: str) -> Move | None:
    """None if the text is not meant as a move; BadMove if it is, but cannot be read."""
    verb, *words = text.lower().split() or [""]
    verb = verb.lstrip("-")
    return move_of(verb, words) if (verb := _VERBS.get(verb, verb)) in _VERBS.values() else None


def move_of(verb: str, words: list[str]) -> Move:
    """Takes the words that follow the emulator's flag of that name."""
    match verb, [word.lower().replace(",", "").strip() for word in words]:
        case "take", [good]:
            return Take(good)
        case "take", _:
            raise BadMove("take needs one letter, as in: take g")
        case "camels", counts if len(counts) <= 1 and all(map(str.isdecimal, counts)):
            return TakeCamels()  # the emulator's manual gives a count, which it ignores
        case "camels", _:
            raise BadMove("camels takes all the camels, and needs nothing after it")
        case "sell", [good, _]:
            return Sell(good, whole_number("the count", words[1].strip()))
        case "sell", _:
            raise BadMove("sell needs a letter and a count, as in: sell l 2")
        case "exchange", []:
            return Exchange("", "")
        case "exchange", [give, camels, take] if re.fullmatch("[0-9]{1,2}", camels):
            return Exchange(give + CAMEL * int(camels), take)
        case "exchange", [camels, take] if re.fullmatch("[0-9]{1,2}", camels):
            return Exchange(CAMEL * int(camels), take)
        case "exchange", [give, take]:
            return Exchange(give, take)
    raise BadMove("exchange needs the cards to give and those to take, as in: exchange dc pp")
