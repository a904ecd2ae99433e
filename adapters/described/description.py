"""Checks a description's table, and turns it into a syntax, framings and the rules for a bot."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from turnwire.codecs import Catalogue, Codec, Message, pipe
from turnwire.codecs.described import NATIVE, Syntax, framed_codec
from turnwire.codecs.described.framing import (
    BinaryLength,
    ClosingBracket,
    DecimalLength,
    Delimiter,
    Framing,
    WholeReads,
)
from turnwire.codecs.described.general_syntax import GeneralSyntax, foreign_xml
from turnwire.codecs.described.json_syntax import ONLY_KEY, JsonSyntax
from turnwire.codecs.described.masking import Secrets
from turnwire.codecs.described.text_syntax import ARGS, LinePattern, TextSyntax
from turnwire.codecs.masking import MASK
from turnwire.codecs.shapes import Shape, untyped
from turnwire.codecs.xml.elements import is_name

from .templates import FROM_MOVE, DescriptionError, Line, Pattern, Template, as_text, fields_of

_KEYS_OF_SYNTAX = {
    "json": ("type", "data", "json_text"),
    "text": ("separator", "lines"),
    "xml": ("root",),
    "pipe": (),
}
_KEYS = (
    *("frame", "send_frame", "format", "texts", "lists", "secrets", "bot"),
    *(key for keys in _KEYS_OF_SYNTAX.values() for key in keys),
)
_KEYS_BESIDE_LINES = ("frame", "send_frame", "separator", "texts", "lists", "secrets")
_BOT_KEYS = ("connect", "reply", "ask", "again", "end", "won", "draw", "every")
_LENGTHS = {
    "u16be": BinaryLength(2, "big"),
    "u16le": BinaryLength(2, "little"),
    "u32be": BinaryLength(4, "big"),
    "u32le": BinaryLength(4, "little"),
}
_NO_FRAME = "none"
_ESCAPE = re.compile(r"\\(?:x[0-7][0-9a-fA-F]|[nrt0])")
_MEANT_AS_NAME = re.compile(
    r"[a-z0-9_ -]{2,}"
    r"|(?i:u?(int|i)?[0-9]+[a-z_ -]*|(cr)?lf|nul+|newline|websocket|decimal|length.*)"
)
# Elsewhere these names are too common to mask: to pass is also a move.
_PASSWORD_IN_LOGIN = re.compile(r"(?i)(?:^|[._@-])(?:pass|pw|secret|api_?key)(?:\.args|\.#text)?$")
_NO_SECRETS = ("", "true", "false", "null")
_SHORTEST_HEARTBEAT = 0.01


class _Table:
    """One table of a description. Its methods check the type of each value."""

    def __init__(self, values: object, name: str, keys: Collection[str] | None = None) -> None:
        if not isinstance(values, Mapping):
            raise DescriptionError(f"{name or 'the description'} must be a table, as in KEY = ...")
        self.values: Mapping[str, Any] = values
        self._prefix = name and name + "."
        for key in values if keys else ():
            if keys and key not in keys:
                raise DescriptionError(f"{self.path(key)} is not a known key. {_advice(key, keys)}")

    def path(self, key: str) -> str:
        return self._prefix + (key if re.fullmatch(r"[\w-]+", key) else f'"{key}"')

    def text(self, key: str, may_be_empty: bool = False) -> str | None:
        value = self.values.get(key)
        if value is None or (isinstance(value, str) and (value or may_be_empty)):
            return value
        if isinstance(value, Mapping) and value:
            inner = next(iter(value))
            raise DescriptionError(
                f"{self.path(key)} must be a text, not a table. "
                f'If the dot belongs to a type, write "{key}.{inner}" in quotes'
            )
        raise DescriptionError(f'{self.path(key)} must be one text that is not empty, in "quotes"')

    def texts(self, key: str) -> list[str]:
        value = self.values.get(key, [])
        if isinstance(value, str | Mapping):
            value = [self.text(key)]
        if not (isinstance(value, list) and all(item and isinstance(item, str) for item in value)):
            raise DescriptionError(f'{self.path(key)} must be a text or a list, as in ["a", "b"]')
        return value

    def table(self, key: str, keys: Collection[str] | None = None) -> "_Table":
        return _Table(self.values.get(key, {}), self.path(key), keys)


def _is_placeholder(text: str) -> bool:
    return bool(re.fullmatch(r"\{[^{}]+\}", text))


def _advice(key: str, keys: Collection[str]) -> str:
    if key in _BOT_KEYS:
        return "Write it below a line [bot]"
    if key in _KEYS:
        return "Write it at the top of the file, above [lines] and [bot]"
    close = difflib.get_close_matches(key.lower(), keys, 1)
    return (f"Did you mean {close[0]}? " if close else "") + f"The keys are {', '.join(keys)}"


class BotRules:
    """The `[bot]` table."""

    def __init__(self, table: _Table, catalogue: Catalogue) -> None:
        def templates(of: _Table, key: str) -> list[Template]:
            return [Template(of.path(key), text, catalogue) for text in of.texts(key)]

        def patterns(key: str) -> list[Pattern]:
            return [Pattern(table.path(key), text) for text in table.texts(key)]

        reply, ask = table.table("reply"), table.table("ask")
        self.connect = templates(table, "connect")
        self.reply = [(Pattern(reply.path(k), k), templates(reply, k)) for k in reply.values]
        self.reply.sort(key=lambda rule: rule[0].type == "*")
        self.ask = [
            (Pattern(ask.path(k), k), Template(ask.path(k), ask.text(k) or "", catalogue))
            for k in ask.values
        ]
        self.again, self.end, self.won, self.draw = map(patterns, ("again", "end", "won", "draw"))
        self.every: tuple[float, Template] | None = None
        match table.values.get("every"):
            case None:
                pass
            case [int() | float() as seconds, str(text)] if _SHORTEST_HEARTBEAT <= seconds <= 1e6:
                self.every = seconds, Template("bot.every", text, catalogue)
            case _:
                raise DescriptionError('bot.every must be seconds and a line, as in [5, "ping|"]')
        moves = [template for _, template in self.ask]
        for line in self.lines():
            if line not in moves and any(name.startswith(FROM_MOVE) for name in line.names):
                raise line.error("{MOVE.field} is the bot's move, which only a template of ask has")

    def templates(self) -> Iterator[Template]:
        yield from self.connect
        yield from (template for _, templates in self.reply for template in templates)
        yield from (template for _, template in self.ask)
        yield from self.every[1:] if self.every else ()

    def triggers(self) -> Iterator[Pattern]:
        yield from self.end
        yield from (pattern for pattern, _ in (*self.ask, *self.reply))
        yield from self.again

    def lines(self) -> list[Line]:
        return [*self.templates(), *self.triggers(), *self.won, *self.draw]


class Description:
    """A checked description. Raises DescriptionError.

    `hint` is a warning for JSON that has no type. `over_websocket` makes each read a message.
    """

    def __init__(self, values: object, over_websocket: bool = False, hint: str | None = None):
        self._table = table = _Table(values, "", _KEYS)
        self._over_websocket = over_websocket
        self._format = self._choose_format()
        self._separator = table.text("separator") or " "
        self._patterns = self._line_patterns()
        self.shape = self._shape()
        self._frames = {
            True: self._framing("frame"),
            False: self._framing("send_frame" if "send_frame" in table.values else "frame"),
        }
        is_framed = over_websocket or not {"frame", "send_frame"}.isdisjoint(table.values)
        self.is_unknown = not (is_framed or table.values.keys() - {"secrets"})
        self.stream = self._stream_codec(is_framed)
        """The codec, if it is one of ours that finds the ends of its messages by itself."""
        native = self._format if self.stream else NATIVE
        self.catalogue = Catalogue({}, native_format=native, untyped=self.shape, keeps_root=True)
        self.syntax = self._syntax(hint)
        self.bot = BotRules(table.table("bot", _BOT_KEYS), self.catalogue)
        self.secrets = self._secrets()
        if isinstance(self.syntax, TextSyntax):
            self._check_text_rules(self.syntax)

    def framing(self, from_server: bool) -> Framing:
        return self._frames[from_server]

    def codec(self) -> Codec:
        if self.stream:
            return replace(self.stream, only_for=NATIVE)
        for_server, for_client = (
            replace(
                framed_codec(self.syntax, self.framing(from_server)),
                only_for=NATIVE,
                is_message_based=self._over_websocket,
            )
            for from_server in (True, False)
        )
        return replace(for_server, for_client=for_client)

    def for_recording(self) -> dict[str, Any]:
        """The table, without any secret that was written into one of its lines."""

        def hidden(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {key: hidden(item) for key, item in value.items()}
            if isinstance(value, list):
                return list(map(hidden, value))
            for template in self.bot.templates():
                if value == template.text:
                    message = self.secrets.hide(template.message, keep=_is_placeholder)
                    if message != template.message:
                        return encoder.encode(message).decode().strip()
            return value

        table, encoder = (
            dict(self._table.values),
            pipe.CODEC.encoder(self.catalogue, lambda _: None),
        )
        return table | {"bot": hidden(table["bot"])} if "bot" in table else table

    def _secrets(self) -> Secrets:
        named = Secrets(self._table.texts("secrets"))
        names, literals = list(named.names), []
        logins = {t.type for t in self.bot.templates() if "password" in t.names}
        moves = [template for _, template in self.bot.ask]
        for template in self.bot.templates():
            for path, value in fields_of(template.message):
                place, text = ".".join((template.type, *path)), as_text(value)
                is_literal = "{" not in text and text.strip(MASK.decode()) not in _NO_SECRETS
                source = next((name for name in template.names if text == f"{{{name}}}"), "")
                if source and (named.covers(source) or named.covers(place)):
                    names += [name for name in (place, source) if "." in name]
                elif is_literal and named.covers(place):
                    literals.append(text)
                elif is_literal and template not in moves and _PASSWORD_IN_LOGIN.search(place):
                    literals.append(text)
                    logins.add(template.type)
            copied = [
                f"{{{name}}}" for name in template.names if "." in name and named.covers(name)
            ]
            for path, text in template.places():
                if any(placeholder in text for placeholder in copied):
                    names.append(".".join((template.type, *path)))
        return Secrets(names, literals, logins)

    def _check_text_rules(self, syntax: TextSyntax) -> None:
        """A text server's types and fields are known before it is there."""
        moves = [template for _, template in self.bot.ask]
        for line in self.bot.lines():
            if self._separator in line.type and line.type not in self._patterns:
                first, *words = line.type.split(self._separator)
                raise line.error(
                    f"'{line.type}' is not a type. Write {first}|{ARGS}:{','.join(words)}, "
                    "or the name of a pattern in [lines]"
                )
            if isinstance(line, Template) and "{" not in line.type:
                from_bot = dict.fromkeys(syntax.keys_of(line.type) if line in moves else ())
                data = line.message.data
                is_words = data.keys() <= {ARGS} and line not in moves
                if not is_words and (misfit := syntax.misfit(Message(line.type, from_bot | data))):
                    raise line.error(misfit)

    def _choose_format(self) -> str:
        values = self._table.values
        named = self._table.text("format")
        if named not in (None, *_KEYS_OF_SYNTAX):
            raise DescriptionError(f'format cannot be "{named}". Write "json", "xml" or "pipe"')
        told = {
            key: name for name, keys in _KEYS_OF_SYNTAX.items() for key in keys if key in values
        }
        chosen = named or next(iter(told.values()), "json")
        for key, name in told.items():
            if name != chosen:
                other = "format" if named else next(iter(told))
                raise DescriptionError(
                    f"{key} is for {name} messages, but {other} says {chosen}. Remove one of them"
                )
        return chosen

    def _line_patterns(self) -> dict[str, LinePattern]:
        lines, patterns = self._table.table("lines"), {}
        for name in lines.values:
            # TOML puts every key below [lines] into that table.
            if name in _KEYS_BESIDE_LINES and not re.search(
                f"(?i){name}|{{", str(lines.values[name])
            ):
                raise DescriptionError(f"lines.{name} is not a pattern. {_advice(name, ())}")
            text = lines.text(name, may_be_empty=True) or ""
            frame = self._framing("frame")
            if text.endswith("\n") and isinstance(frame, Delimiter) and frame.is_line_end:
                raise DescriptionError(f"{lines.path(name)}: leave out the line end")
            try:
                patterns[name] = LinePattern(text, self._separator)
            except ValueError as error:
                raise DescriptionError(f"{lines.path(name)}: {error}") from None
        return patterns

    def _shape(self) -> Shape | None:
        texts, lists = (
            {name.rpartition(".")[2] for name in self._table.texts(key)}
            for key in ("texts", "lists")
        )
        if self._format == "xml":
            return None  # all its values are texts
        if self._format == "text":
            forms = {ARGS: {"*"}}
            for pattern in self._patterns.values():
                for field in pattern.fields:
                    forms.setdefault(field.name, set()).add(field.form)
            texts |= {name for name, found in forms.items() if found == {"..."}}
            lists |= {name for name, found in forms.items() if found == {"*"}}
        return untyped(texts, lists, is_exact=self._format != "json")

    def _framing(self, key: str) -> Framing:
        if (text := self._table.text(key, may_be_empty=True)) is None:
            return WholeReads() if self._over_websocket else Delimiter(b"\n")
        # A shell, and TOML's single quotes, leave a backslash as it is.
        text = _ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), text)
        if text.strip().lower() in _LENGTHS:
            return _LENGTHS[text.strip().lower()]
        if text.strip().lower() == _NO_FRAME:
            if self._format != "json":
                is_xml = self._format == "xml"
                advice = f"Remove {key}" if is_xml else 'Write a delimiter, as in "\\n"'
                raise DescriptionError(f'{key} = "{text}" is only for JSON. {advice}')
            return WholeReads() if self._over_websocket else ClosingBracket()
        if re.fullmatch(r"decimal\W+", text):
            return DecimalLength(text.removeprefix("decimal").encode())
        if not text or _MEANT_AS_NAME.fullmatch(text):
            raise DescriptionError(
                f'{key} cannot be "{text}". Write a delimiter such as "\\n", '
                f'a length prefix ({", ".join(_LENGTHS)} or "decimal:"), '
                f'or "{_NO_FRAME}" for JSON with nothing between its messages'
            )
        return Delimiter(text.encode(), ends_with_read=self._over_websocket)

    def _stream_codec(self, is_framed: bool) -> Codec | None:
        root = self._table.text("root", may_be_empty=True)
        if root and not is_name(root):
            raise DescriptionError(f'root cannot be "{root}". Write a name, as in "object-stream"')
        if root and is_framed:
            raise DescriptionError("root is for an XML stream without frames. Remove it")
        return (
            None if is_framed else {"xml": foreign_xml(root), "pipe": pipe.CODEC}.get(self._format)
        )

    def _syntax(self, hint: str | None) -> Syntax:
        table = self._table
        if self._format == "text" and self.shape:
            return TextSyntax(self._patterns, self._separator, self.shape)
        if self._format != "json":
            codec = foreign_xml("") if self._format == "xml" else pipe.CODEC
            return GeneralSyntax(codec, self.catalogue)
        data_key = table.text("data")
        type_key = table.text("type") or (data_key and "type")
        if data_key and type_key in (data_key, ONLY_KEY):
            raise DescriptionError(f'data does not go with type = "{type_key}". Remove data')
        return JsonSyntax(
            type_key,
            data_key,
            {name.rpartition(".")[2] for name in table.texts("json_text")},
            has_text_types=type_key in table.texts("texts"),
            hint=None if type_key else hint,
        )
