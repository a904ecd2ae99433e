"""Hides secrets in described streams, where a field may have no key, and lengths must fit."""

import copy
import html
import itertools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .. import json, json_values, pipe, raw, xml
from ..contract import Limits, ProtocolError, Warn
from ..masking import MASK, SHORTEST_SECRET, FieldMask, Mask, MaskChain, SecretSyntax, ValueMask
from ..message import Message
from ..pipe.values import escape_value
from ..shapes import spell
from . import Syntax
from .framing import Delimiter, FrameBuffer, Framing
from .text_syntax import ARGS

_MASK = MASK.decode()
_MOST_SEARCHES = 1000  # in one message; each takes some 50 microseconds, while other games wait
_PASSWORDS = ("password", "passwd", "passwort", "passphrase", "pwd")
_ANY_PREFIX = rb"(?:[\w.:-]{1,64}(?=(?i:pass|pwd)))?NAME"
_OTHER_FORMS = SecretSyntax(
    [
        (rb'"NAME\\?"\s*(?::|%3A)[\s,]*(?=-?[0-9])', rb"[-+.0-9eE]*"),
        # JSON inside a text of JSON, of a pipe line and of XML
        (rb'"NAME\\"\s*:\s*\\"', rb'(?:[^"\\\n]|\\[^"\\]|\\\\(?:[^"\\]|\\.))*'),
        (rb'"NAME"\s*%3A[\s,]*"', rb'(?:[^"\\\n]|\\.)*'),
        (rb"&quot;NAME&quot;\s*:\s*&quot;", rb'(?:[^&<"]|&(?=[^q]))*'),
        (rb"<NAME(?:\s[^<>]*)?>\s*<!\[CDATA\[", rb"(?:[^\]]|\](?=[^\]]))*"),
        (rb"(?<![\w-])NAME=(?=[^\s\"'\\])", rb'[^\s&"<\\]*'),
    ],
    boundary=MASK[:1],  # so that each secret of a long line does not search all before it again
)
_LENGTH_PREFIX = re.compile(rb"(?s)[0-9]|.{0,3}[\0-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True)
class Secrets:
    """What to hide: passwords, the fields in `names`, and `values` wherever they stand."""

    names: Collection[str] = ()
    """A dotted name is the end of a field's path, which starts with the type."""

    values: Sequence[str] = ()
    login_types: Collection[str] = ()
    """The messages that hold one of the values, so that even a short one is hidden there."""

    @property
    def keys(self) -> tuple[str, ...]:
        return (*_PASSWORDS, *(name.rpartition(".")[2] for name in self.names))

    def covers(self, path: str) -> bool:
        """Whether the field at this dotted path is secret."""
        return bool(self._paths.search("." + path.lower()))

    @cached_property
    def _paths(self) -> re.Pattern[str]:
        """A name need not give the numbers of list items."""
        parts = (map(re.escape, name.lower().split(".")) for name in self.names)
        names = (r"\." + r"(?:\.[0-9]+)*\.".join(name) for name in parts)
        return re.compile(f"(?:{'|'.join((*_PASSWORDS, *names))})$")

    def knowing(self, values: Sequence[str]) -> "Secrets":
        return replace(self, values=[*self.values, *values])

    def hide(self, message: Message, keep: Callable[[str], bool] = lambda text: False) -> Message:
        """The message with `***` for each secret, other than the texts to `keep`."""
        return self._hide(message, "", keep, itertools.count(1))

    def hide_unreadable(self, content: bytes) -> bytes:
        if self._count_keys(content.decode("latin-1")) > _MOST_SEARCHES:
            return MASK
        mask = self.stream_mask()
        return mask.apply(content) + mask.release()

    def _hide(
        self, message: Message, outer: str, keep: Callable[[str], bool], searches: Iterator[int]
    ) -> Message:
        # The bot gets a RAW message as server.RAW.
        if (content := raw.unwrap(Message(message.type.split(".")[-1], message.data))) is not None:
            masked = raw.content_fields(self.hide_unreadable(content))
            return Message(message.type, message.data | masked)
        is_login = message.type in self.login_types
        values = [value for value in self.values if is_login or len(value) >= SHORTEST_SECRET]

        def hidden(value: Any, path: str, is_secret: bool) -> Any:
            is_secret = is_secret or self.covers(path)
            if isinstance(value, dict):
                return {k: hidden(v, f"{path}.{k}", is_secret) for k, v in value.items()}
            if isinstance(value, list):
                if path.endswith("." + ARGS):  # a key and its value may be two words
                    line = " ".join(map(str, value))
                    if (masked := self._hide_inside(line, searches)) != line:
                        value = masked.split(" ")
                return [hidden(item, f"{path}.{i}", is_secret) for i, item in enumerate(value)]
            if value is None or isinstance(value, bool) or keep(spell(value)):
                return value
            text = self._hide_inside(spell(value), searches)
            for secret in values:
                text = text.replace(secret, _MASK)
            return _MASK if is_secret else value if text == spell(value) else text

        path = outer + message.type
        lines = tuple(self._hide(line, path + ".", keep, searches) for line in message.lines)
        data, envelope = (hidden(part, path, False) for part in (message.data, message.envelope))
        return Message(message.type, data, lines, envelope)

    def _hide_inside(self, text: str, searches: Iterator[int]) -> str:
        """A text may have fields of its own, as JSON or a query has."""
        if not self._inner_key.search(text):
            return text
        if max(itertools.islice(searches, self._count_keys(text))) > _MOST_SEARCHES:
            return _MASK
        mask = MaskChain(list(map(copy.copy, self._inner_masks)))
        masked = mask.apply(text.encode(errors="replace")) + mask.release()
        return masked.decode(errors="replace")

    def _count_keys(self, text: str) -> int:
        return len(self._any_key.findall(text))

    @cached_property
    def _any_key(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, self.keys)), re.IGNORECASE)

    @cached_property
    def _inner_masks(self) -> list[Mask]:
        return Secrets([name for name in self.names if "." not in name])._field_masks(False)

    @cached_property
    def _inner_key(self) -> re.Pattern[str]:
        return re.compile(rf'(?:{self._any_key.pattern})[\\"=>]', re.IGNORECASE)

    def stream_mask(self, keeps_length: bool = False) -> Mask:
        """Finds secrets by how they look in JSON, XML and pipe lines, without parsing."""
        values = dict.fromkeys(text for value in self.values for text in _escaped(value))
        return MaskChain([*self._field_masks(keeps_length), ValueMask(list(values), keeps_length)])

    def _field_masks(self, keeps_length: bool) -> list[Mask]:
        spellings = [s for key in self.keys for s in (key, key.capitalize(), key.upper())]
        masks: list[Mask] = []
        for syntax in (_OTHER_FORMS, json.SECRETS, xml.SECRETS, pipe.SECRETS):
            forms = [(start.replace(b"NAME", _ANY_PREFIX), rest) for start, rest in syntax.forms]
            masks.append(FieldMask(replace(syntax, forms=forms), spellings, keeps_length))
        return masks


def _escaped(value: str) -> list[str]:
    """The ways in which JSON, XML and pipe lines usually write a value."""
    in_json = (json_values.dump(value)[1:-1], json.dump(value).decode()[1:-1])
    in_xml = html.escape(value).replace("&#x27;", "&apos;")
    in_xml_too = (in_xml.replace("&apos;", "'"), html.escape(value, quote=False))
    return [*in_json, in_xml, *in_xml_too, escape_value(value), value]


@dataclass(frozen=True)
class AsServerReads:
    """For masking a client of a text server, as only the server's patterns name each word."""

    client: Syntax
    server: Syntax

    is_verbatim = False

    def reader(self, limits: Limits, warn: Warn) -> Callable[[bytes], Message]:
        as_client, as_server = (side.reader(limits, warn) for side in (self.client, self.server))

        def read(payload: bytes) -> Message:
            try:
                message = as_client(payload)
            except ValueError:  # such a line is passed on as it is
                if ARGS in (message := as_server(payload)).data or not message.data:
                    raise
            is_words = message.data.keys() == {ARGS}
            return as_server(self.server.write(message)) if is_words else message

        return read

    def write(self, message: Message) -> bytes:
        return self.client.write(message)


class FrameMask:
    """Reads each message, and writes one that holds a secret again. Others pass unchanged."""

    def __init__(self, syntax: Syntax, framing: Framing, secrets: Secrets, limits: Limits) -> None:
        self._syntax = syntax
        self._framing = framing
        self._secrets = secrets
        self._buffer = FrameBuffer(framing, limits)
        self._parse = syntax.reader(limits, lambda _: None)
        self._after_failure: Mask | None = None

    def apply(self, chunk: bytes) -> bytes:
        if self._after_failure:
            return self._after_failure.apply(chunk)
        passed = []
        try:
            for payload, wire in self._buffer.feed(chunk):
                masked = self._masked(payload)
                passed.append(wire if masked == payload else self._framed(masked))
            if isinstance(self._framing, Delimiter) and json.is_closed_object(self._buffer.held):
                passed.append(self.release())  # its receiver does not wait for the delimiter either
        except ProtocolError:
            self._after_failure = self._secrets.stream_mask(keeps_length=True)
            passed.append(self._after_failure.apply(self._buffer.take()))
        return b"".join(passed)

    def release(self) -> bytes:
        if self._after_failure:
            return self._after_failure.release()
        return self._masked(rest) if (rest := self._buffer.take()) else b""

    def _masked(self, payload: bytes) -> bytes:
        try:
            message = self._parse(payload)
            hidden = self._secrets.hide(message)
            return payload if hidden == message else self._syntax.write(hidden)
        except (ValueError, ProtocolError):
            return self._secrets.hide_unreadable(payload)

    def _framed(self, payload: bytes) -> bytes:
        try:
            return self._framing.wrap(payload)
        except ValueError:
            return self._framing.wrap(MASK)


class UnknownStreamMask:
    """For a server that is not described yet. If it seems to send lengths, they stay right."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._mask: Mask | None = None

    def apply(self, chunk: bytes) -> bytes:
        self._mask = self._mask or self._secrets.stream_mask(bool(_LENGTH_PREFIX.match(chunk)))
        return self._mask.apply(chunk)

    def release(self) -> bytes:
        return self._mask.release() if self._mask else b""
