"""The bot's lines that are the same in every season: a MOVE in dotted keys, and the Result."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import spell
from turnwire.codecs.xml.elements import is_name, is_text

from ..conversation import line
from ..moves import BadMove, move_fields, whole_number
from .messages import field, seat_in, text_of


def move_element(move: Message) -> Message:
    """A bot's MOVE as a `data` element. The servers take every field but `class` as a child."""
    data = _checked(Message("data", {}, move_fields(move)))
    return Message("data", {"class": "move"} | data.data, data.lines)


def dotted_move(element: Message) -> Message:
    """The reverse of `move_element`."""
    fields = _fields(element)
    return Message("MOVE", {k: v for k, v in fields.items() if (k, v) != ("class", "move")})


def _fields(element: Message) -> dict[str, Any]:
    fields = {key: value for key, value in element.data.items() if key != TEXT or text_of(element)}
    for name, run in itertools.groupby(element.lines, key=lambda child: child.type):
        values = [_value(child) for child in run]
        earlier = fields.get(name, [])
        values = [*(earlier if isinstance(earlier, list) else [earlier]), *values]
        fields[name] = values if len(values) > 1 else values[0]
    return fields


def _value(element: Message) -> Any:
    fields = _fields(element)
    return fields if fields.keys() - {TEXT} else fields.get(TEXT, "")


def _checked(element: Message) -> Message:
    if element.type.startswith("#") and element.type[1:].isdigit():
        raise BadMove(f"field number {element.type[1:]} has no key; write key:value")
    attributes = {key: _text(key, value) for key, value in element.data.items()}
    for name in (element.type, *(key for key in attributes if key != TEXT)):
        if not is_name(name):
            raise BadMove(f"'{name}' cannot be the name of an XML element")
    children: list[Message] = []
    for child in element.lines:
        if child.type.lower() != "class":
            children += map(_checked, _numbered(child))
        elif "class" in attributes or not child.data.get(TEXT):
            raise BadMove("class needs exactly one value")
        else:
            attributes["class"] = _text("class", child.data[TEXT])
    if attributes.get(TEXT) == "":
        del attributes[TEXT]
    return Message(element.type, attributes, tuple(children))


def _numbered(element: Message) -> Iterator[Message]:
    """`a.0.x:1;a.1.y:2` is two `a`: no element's name is a number, so a number can part them."""
    if element.lines and not element.data and all(line.type.isdigit() for line in element.lines):
        yield from (Message(element.type, line.data, line.lines) for line in element.lines)
    else:
        yield element


def _text(key: str, value: Any) -> str:
    if isinstance(value, list | dict):
        raise BadMove("a list cannot hold a list" if key == TEXT else f"{key} needs a plain value")
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # some languages write every JSON number with a point
    if not is_text(text := spell(value)):
        raise BadMove("a value holds a control character, which XML forbids")
    return text


class MoveKeys:
    """A MOVE's fields by dotted key, in any letter case. Reading a bad one raises BadMove."""

    def __init__(self, move: Message) -> None:
        self._values: dict[str, list[Any]] = {}
        self._add_element("", move)

    def __contains__(self, key: str) -> bool:
        return key.lower() in self._values

    def text(self, key: str) -> str:
        values = self._values.get(key.lower(), ())
        if len(values) > 1:
            raise BadMove(f"{key} has more than one value")
        if not values or not (text := spell(values[0]).strip()):
            raise BadMove(f"the move has no {key}")
        if not (text.isalnum() or is_text(text)):
            raise BadMove(f"{key} holds a control character, which XML forbids")
        return text

    def name(self, key: str) -> str:
        return self.text(key).upper()

    def number(self, key: str) -> int:
        return whole_number(key, self.text(key))

    def flag(self, key: str) -> bool:
        # The server reads 1 as false without a word, but a C program means true.
        if (text := self.text(key)).lower() not in ("true", "false", "1", "0"):
            raise BadMove(f"{key} must be true or false, not '{text[:40]}'")
        return text.lower() in ("true", "1")

    def _add_element(self, prefix: str, element: Message) -> None:
        self._add_fields(prefix, element.data)
        for child in element.lines:
            self._add_element(f"{prefix}{child.type}.", child)

    def _add_fields(self, prefix: str, fields: Mapping[str, Any]) -> None:
        for name, value in fields.items():
            key = prefix[:-1] if name == TEXT else prefix + name
            if isinstance(value, dict):
                self._add_fields(key + ".", value)
            else:
                values = value if isinstance(value, list) else [value]
                self._values.setdefault(key.lower(), []).extend(values)


class _Entry(NamedTuple):
    seat: str
    name: str | None
    score: Message

    @property
    def parts(self) -> list[str]:
        return [text_of(part) for part in self.score.each("part")]

    @property
    def win_points(self) -> float:
        try:
            return float(self.parts[0])
        except (IndexError, ValueError):
            return 0


def read_result(
    result: Message, seat: str | None, known_reason: str | None, any_seat: str | None = None
) -> Message:
    """`known_reason` is what the server said before; old servers put none in the result.

    `any_seat` tells an observer, who has no `seat`, what this season calls its seats.
    """
    entries = list(_entries(result, seat or any_seat))
    verdicts = list(result.each("winner"))
    winner = _winner(verdicts, entries)
    irregular = any(field(verdict, "regular") == "false" for verdict in verdicts)
    lines = [
        line("FRAGMENT", **{key: field(fragment, key) for key in _FRAGMENT_FIELDS})
        for definition in result.each("definition")
        for fragment in definition.each("fragment")
    ]
    causes = []
    for entry in entries:
        implied = "IRREGULAR" if irregular and entry.seat != winner else "REGULAR"
        causes.append(field(entry.score, "cause") or implied)
        lines.append(
            line("SCORE", cause=causes[-1], parts=entry.parts, seat=entry.seat, name=entry.name)
        )
    if winner:
        details = {k: v for verdict in verdicts[:1] for k, v in verdict.data.items() if k != TEXT}
        lines.append(Message("WINNER", {**details, "seat": winner}))
    reasons = [
        *(field(part, "reason") for part in (*verdicts, *(entry.score for entry in entries))),
        known_reason,
        *(cause for cause in causes if cause != "REGULAR"),
    ]
    outcome = "draw" if not winner else "win" if winner == seat else "loss" if seat else "unknown"
    lines.append(line("OUTCOME", result=outcome, reason=next(filter(None, reasons), "REGULAR")))
    return Message("Result", {}, tuple(lines))


_FRAGMENT_FIELDS = ("name", "aggregation", "relevantForRanking")


def _entries(result: Message, known_seat: str | None) -> Iterator[_Entry]:
    # Scores that name no seat come in the order of the seats.
    named = {known_seat, *map(seat_in, result.each("winner"))}
    seats = iter(("RED", "BLUE") if named & {"RED", "BLUE"} else ("ONE", "TWO"))
    for score in result.each("score"):
        yield _Entry(next(seats, "?"), None, score)
    for entry in (result.first("scores") or Message("scores")).each("entry"):
        player = entry.first("player") or Message("player")
        by_order = next(seats, "?")
        name = field(player, "name", "displayName")
        yield _Entry(seat_in(player) or by_order, name, entry.first("score") or Message("score"))


def _winner(verdicts: list[Message], entries: list[_Entry]) -> str | None:
    if len(verdicts) == 1 and (named := seat_in(verdicts[0])):
        return named
    # No winner, two of them, or one known only by name: the first part is always the win points.
    best = max((entry.win_points for entry in entries), default=0)
    leaders = [entry.seat for entry in entries if entry.win_points == best]
    return leaders[0] if len(leaders) == 1 else None
