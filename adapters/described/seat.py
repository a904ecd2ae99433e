"""Seats a bot at a described server, by the rules of the `[bot]` table."""

import difflib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from turnwire.codecs import Catalogue, Message, dotted, pipe, raw
from turnwire.codecs.described.json_syntax import UNTYPED, JsonSyntax
from turnwire.codecs.described.text_syntax import TextSyntax

from .. import conversation
from ..moves import BadMove, MoveDesk
from ..seat import Fail, Finish, Later, Notice, SeatAction, SeatOptions, TellBot, TellServer
from .description import Description
from .templates import (
    FROM_MOVE,
    MISSING,
    DescriptionError,
    Line,
    Lookup,
    Pattern,
    Template,
    field_of,
    fields_of,
)

USUAL_NAME = "Bot"

# A server's message of one of these types would pass for a line of the gateway's.
_RESERVED = ("BEGIN", "END", "MOVE_REQUEST", "Game", "Result", raw.RAW)
_MOST_MOVES_TRIED = 1000
_MOST_FIELDS_NAMED = 12
_MOST_FIELDS_COMPARED = 50
_LONGEST_REASON = 200


def conversation_lines(description: Description) -> Catalogue:
    return Catalogue({}, blocks=("Result",), markers=("Game",), untyped=description.shape)


def lines_from_bot(description: Description) -> Catalogue:
    if not description.bot.ask:
        return description.catalogue
    return Catalogue({"MOVE": None}, relaxed=True, untyped=description.shape)


def for_the_bot(message: Message, reserved: Sequence[str] = _RESERVED) -> Message:
    name = f"server.{message.type}" if message.type in reserved else message.type
    return Message(name, message.data, tuple(map(for_the_bot, message.lines)), message.envelope)


class _Values:
    """What the placeholders stand for at the moment."""

    def __init__(self, description: Description, options: SeatOptions) -> None:
        self.known: dict[str, Any] = {
            "name": options.extra.get("name") or USUAL_NAME,
            "password": options.extra.get("password") or "",
            "n": 0,
        }
        self.latest: dict[str, Message] = {}
        self._wanted: dict[str, dict[str, list[str]]] = {}
        rules = description.bot
        for name in {name for line in rules.lines() for name in line.names}:
            parts = name.split(".")
            for count in range(1, len(parts)):  # a type may have dots of its own
                self._wanted.setdefault(".".join(parts[:count]), {})[name] = parts[count:]
        for pattern in (*rules.won, *rules.draw):
            self._wanted.setdefault(pattern.type, {})

    def hear(self, message: Message) -> None:
        if (wanted := self._wanted.get(message.type)) is not None:
            self.latest[message.type] = message
            for name, path in wanted.items():
                if (value := field_of(message, path)) is not MISSING:
                    self.known[name] = value

    def has_source(self, name: str) -> bool:
        return name in self.known or name.partition(".")[0] in self.latest

    def lookup(self, line: Line) -> Lookup:
        def find(name: str) -> Any:
            if name in self.known:
                return self.known[name]
            source, _, field = name.partition(".")
            if source not in self.latest:
                raise line.error(
                    f"{{{name}}} has no value, because the server has sent no {source} yet. "
                    "Write the type of a message that comes earlier"
                )
            raise line.error(
                f"{{{name}}} has no value, because no {source} has had the field {field}. "
                f"Write one of its fields: {_field_names(self.latest[source])}"
            )

        return find

    def fill(self, template: Template, lookup: Lookup | None = None) -> Message:
        self.known["n"] += "n" in template.names
        return template.fill(lookup or self.lookup(template))


def _field_names(message: Message) -> str:
    names = list(dict.fromkeys(".".join(path) for path, _ in fields_of(message)))
    more = ", ..." if len(names) > _MOST_FIELDS_NAMED else ""
    return ", ".join(names[:_MOST_FIELDS_NAMED]) + more or "it has none"


def _check_sendable(message: Message, description: Description) -> None:
    """Raises ValueError if a value would leave its field or its frame."""
    if message.type == raw.RAW:
        raise ValueError(f"the type {raw.RAW} is reserved")
    if not description.stream:
        description.framing(from_server=False).wrap(description.syntax.write(message))


class Request:
    """One request for a move, with the template that makes the move a message."""

    def __init__(self, template: Template, values: _Values, description: Description) -> None:
        self.template = template
        self.overruled: list[str] = []
        """The fields of the last move that the template has set otherwise."""
        names = (name.removeprefix(FROM_MOVE) for name in template.names if name[:5] == FROM_MOVE)
        self.keys = list(dict.fromkeys(names))
        self._values = values
        self._description = description

    def legal_moves(self) -> None:
        return None

    def example_move(self) -> Message:
        syntax, keys = self._description.syntax, self.keys
        if isinstance(syntax, TextSyntax):
            given = self.template.message.data
            keys = [*keys, *(k for k in syntax.keys_of(self.template.type) if k not in given)]
        example: dict[str, Any] = {}
        for key in keys or ["key"]:
            example = merged(example, nested(key.split("."), "VALUE"), [])
        return Message("MOVE", example)

    def encode_move(self, move: Message) -> Message:
        syntax = self._description.syntax
        from_server = self._values.lookup(self.template)

        def lookup(name: str) -> Any:
            if not name.startswith(FROM_MOVE):
                return from_server(name)
            key = name.removeprefix(FROM_MOVE)
            if (value := field_of(move, key.split("."))) is MISSING:
                raise BadMove(f"the move has no {key}")
            return value

        if move.envelope:  # it could change the message's form, as @bare does
            name = min(move.envelope)
            raise BadMove(f"only the template can set @{name}; let it take that from a plain field")
        count, self.overruled = self._values.known["n"], []
        try:
            if isinstance(syntax, JsonSyntax | TextSyntax):  # they have no child elements
                move = Message(move.type, dotted.record(move))
            move = self._with_keys(move)
            filled = self._values.fill(self.template, lookup)
            rest = without(move.data, [key.split(".") for key in self.keys])
            used = {key.partition(".")[0] for key in self.keys}
            lines = (*filled.lines, *(line for line in move.lines if line.type not in used))
            data = merged(filled.data, rest, self.overruled)
            message = Message(filled.type, data, lines, filled.envelope)
            added = ", ".join(key for key in data if key not in filled.data)
            if added and isinstance(syntax, JsonSyntax) and syntax.is_bare(filled):
                raise ValueError(f"the server's message has no place for {added}")
            if isinstance(syntax, TextSyntax) and (misfit := syntax.misfit(message)):
                raise ValueError(misfit)
            _check_sendable(message, self._description)
        except (BadMove, ValueError) as problem:
            self._values.known["n"] = count  # the server sees no gap
            raise BadMove(str(problem)) from None
        return message

    def _with_keys(self, move: Message) -> Message:
        """Gives values that the bot wrote without a key those of the template, in order."""
        data: dict[str, Any] = {}
        for key, value in move.data.items():
            path = [key]
            if key[:1] == "#" and key[1:].isdecimal():
                if not 0 < int(key[1:]) <= len(self.keys):
                    raise BadMove("each value needs its key")
                path = self.keys[int(key[1:]) - 1].split(".")
                if (shape := self._description.shape) and isinstance(value, str):
                    value = shape.child(path[-1]).read(value)
            data = merged(data, nested(path, value), [])
        return Message(move.type, data, move.lines)


def nested(path: Sequence[str], value: Any) -> dict[str, Any]:
    return {path[0]: nested(path[1:], value) if path[1:] else value}


def merged(first: dict[str, Any], second: dict[str, Any], lost: list[str]) -> dict[str, Any]:
    """Both records in one. Where they differ the first wins, and the key is added to `lost`."""
    both = first.copy()
    for key, value in second.items():
        if isinstance(first.get(key), dict) and isinstance(value, dict):
            both[key] = merged(first[key], value, lost)
        elif both.setdefault(key, value) != value:
            lost.append(key)
    return both


def without(data: dict[str, Any], paths: Iterable[Sequence[str]]) -> dict[str, Any]:
    """The record without these fields, and without the records that this leaves empty."""
    rest = data.copy()
    for key, *inner in paths:
        if inner and isinstance(rest.get(key), dict) and (left := without(rest[key], [inner])):
            rest[key] = left
        else:
            rest.pop(key, None)
    return rest


class _Desk(MoveDesk):
    """Reads a bot's values by their spelling. Without `ask`, it passes on every line."""

    def __init__(self, description: Description, options: SeatOptions) -> None:
        password = options.extra.get("password")
        self.secrets = description.secrets.knowing([password] if password else [])
        super().__init__(
            replace(options, spell=lambda message: options.spell(self.secrets.hide(message)))
        )
        self.takes_turns = bool(description.bot.ask)
        self.catalogue = lines_from_bot(description)
        self.request: Request | None = None
        self._description = description
        self._refused: Counter[str] = Counter()

    def open_request(self, request: Request) -> list[SeatAction]:
        self.withdraw(is_late=True)
        self.request = request
        self._refused.clear()
        return self.ask(request)

    def repeat_request(self, reason: str) -> list[SeatAction]:
        if self.request is None or self.awaits_move:
            return []
        # Only the server knows the rules, so a bot may try as long as it tries something new.
        move = repr(self.last_move)
        if len(self._refused) < _MOST_MOVES_TRIED:
            self._server_refusals = self._refused[move]
            self._refused[move] += 1
        return self.refused_by_server(self.request, reason)

    def from_bot(self, message: Message) -> list[SeatAction]:
        try:
            actions = super().from_bot(message) if self.takes_turns else self._pass_on(message)
        except DescriptionError as error:
            return [_mistake(error)]
        if self.last_move is message:
            self.last_move = self.secrets.hide(message)  # errors quote it
            if self.request and (keys := ", ".join(self.request.overruled)):
                actions.append(
                    Notice(f"ignored the bot's {keys}: {self.request.template.key} sets it")
                )
        return actions

    def _pass_on(self, message: Message) -> list[SeatAction]:
        if message.type == raw.RAW:
            return self._ignore("a line from the bot", message)
        try:
            _check_sendable(message, self._description)
        except ValueError as problem:
            text = f"{message.type} cannot be sent: {problem}"
            return [TellBot(conversation.error(text)), Notice(text)]
        return self._send(message, message)


def _mistake(error: DescriptionError) -> Fail:
    return Fail(f"the gateway left because of a mistake in the description: {error}")


class DescribedSeat:
    """Passes each of the server's messages to the bot, and acts on the first rule that fits it."""

    def __init__(self, description: Description, options: SeatOptions) -> None:
        self.catalogue = conversation_lines(description)
        self.desk = _Desk(description, options)
        self.values = _Values(description, options)
        self.has_begun = False
        self._description = description
        self._rules = description.bot
        self._unchecked: dict[str, list[Pattern]] = {}
        for pattern in (*self._rules.triggers(), *self._rules.won, *self._rules.draw):
            self._unchecked.setdefault(pattern.type.lower(), []).append(pattern)

    def bot_attached(self) -> list[SeatAction]:
        return [TellBot(conversation.BEGIN_GAME)]

    def server_connected(self) -> list[SeatAction]:
        self.has_begun = True
        return [*self._send(self._rules.connect), *self._next_heartbeat()]

    def from_server(self, message: Message, /) -> list[SeatAction]:
        self.values.hear(message)
        actions: list[SeatAction] = [TellBot(for_the_bot(message)), *self._hints(message)]
        try:
            return actions + self._act_on(message)
        except DescriptionError as error:
            return [*actions, _mistake(error)]

    def server_closed(self) -> list[SeatAction]:
        if self._rules.end:
            return [Fail("the server closed the connection without a result")]
        try:
            return self._finish("the server closed the connection", None)
        except DescriptionError as error:
            return [_mistake(error)]

    def close(self, error: str | None) -> list[SeatAction]:
        return conversation.goodbye(error)

    def _fits(self, pattern: Pattern, message: Message) -> bool:
        return pattern.fits(message, self.values.lookup(pattern))

    def _act_on(self, message: Message) -> list[SeatAction]:
        rules = self._rules
        if any(self._fits(pattern, message) for pattern in rules.end):
            return self._finish(self._quote(message), message)
        for pattern, template in rules.ask:
            if self._fits(pattern, message):
                return self.desk.open_request(Request(template, self.values, self._description))
        if any(self._fits(pattern, message) for pattern in rules.again):
            return self.desk.repeat_request(self._quote(message))
        for pattern, templates in rules.reply:
            if self._fits(pattern, message):
                return self._send(templates)
        return []

    def _hints(self, message: Message) -> list[SeatAction]:
        """A misspelt name makes a pattern never fit, which would look like a silent server."""
        hints: list[SeatAction] = []
        for pattern in self._unchecked.pop(message.type.lower(), ()):
            if pattern.type != message.type:
                text = f"{pattern.key} waits for {pattern.type}, but the server sent {message.type}"
                hints.append(Notice(f"hint: {text}"))
            elif pattern in self._rules.triggers() and (field := pattern.lacking(message)):
                if message.type != UNTYPED or _has_similar_field(message, field):
                    hints.append(_lack(pattern, message, field))
                else:  # without types, it is the fields that tell messages apart
                    self._unchecked.setdefault(UNTYPED.lower(), []).append(pattern)
        return hints

    def _send(self, templates: Iterable[Template]) -> list[SeatAction]:
        actions: list[SeatAction] = []
        for template in templates:
            try:
                message = self.values.fill(template)
                _check_sendable(message, self._description)
            except DescriptionError as error:
                return [*actions, _mistake(error)]
            except ValueError as problem:
                return [*actions, Fail(f"the line of {template.key} cannot be sent: {problem}")]
            actions.append(TellServer(message))
        return actions

    def _next_heartbeat(self) -> list[SeatAction]:
        if self._rules.every is None:
            return []
        seconds, template = self._rules.every

        def beat() -> list[SeatAction]:
            # Until the login is answered, a token that the heartbeat needs may not be known.
            is_early = not all(map(self.values.has_source, template.names))
            return [*([] if is_early else self._send([template])), *self._next_heartbeat()]

        return [Later(seconds, beat)]

    def _finish(self, reason: str, last: Message | None) -> list[SeatAction]:
        def heard(patterns: list[Pattern]) -> list[tuple[Pattern, Message]]:
            pairs = (
                (p, last if p.type == "*" else self.values.latest.get(p.type)) for p in patterns
            )
            return [(pattern, message) for pattern, message in pairs if message]

        won, hints = heard(self._rules.won), []
        if any(self._fits(*pair) for pair in heard(self._rules.draw)):
            outcome = "draw"
        elif any(self._fits(*pair) for pair in won):
            outcome = "win"
        else:
            hints = [_lack(p, told, field) for p, told in won if (field := p.lacking(told))]
            outcome = "loss" if self._rules.won and len(hints) < max(1, len(won)) else "unknown"
        result = Message(
            "Result", {}, (conversation.line("OUTCOME", result=outcome, reason=reason),)
        )
        return [*hints, TellBot(result), Finish(f"{outcome} ({reason})")]

    def _quote(self, message: Message) -> str:
        encoder = pipe.CODEC.encoder(self._description.catalogue, lambda _: None)
        text = " ".join(encoder.encode(self.desk.secrets.hide(message)).decode().splitlines())
        return text if len(text) <= _LONGEST_REASON else text[:_LONGEST_REASON] + "..."


def _has_similar_field(message: Message, field: str) -> bool:
    names = [
        ".".join(path).lower() for path, _ in islice(fields_of(message), _MOST_FIELDS_COMPARED)
    ]
    return bool(difflib.get_close_matches(field.lower(), names, 1, 0.8))


def _lack(pattern: Pattern, message: Message, field: str) -> Notice:
    return Notice(
        f"hint: {pattern.key} asks for the field {field}, which this {message.type} does not "
        f"have. Its fields are: {_field_names(message)}"
    )
