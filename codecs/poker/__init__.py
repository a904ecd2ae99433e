"""The `poker` format: one message a line, or each the body of a chat message in an XMPP stream.

A stream shows by its first bytes which it is. `bodies` has the messages themselves.
"""

from collections.abc import Iterator

from .. import json_values, raw, xmpp
from ..base import BaseDecoder
from ..catalogue import Catalogue
from ..contract import Codec, Limits, Unreadable, Warn
from ..lines import LineBuffer
from ..masking import MASK, FieldMask
from ..message import TEXT, Message
from ..text import BOM
from . import bodies


class PokerDecoder(BaseDecoder):
    def __init__(self, catalogue: Catalogue, limits: Limits, warn: Warn) -> None:
        super().__init__(catalogue, limits, warn)
        self._lines = LineBuffer(limits, relaxed=False)
        self._stanzas = xmpp.StanzaReader(limits)
        self._is_xmpp: bool | None = None
        self._broken: str | None = None
        self._mask = FieldMask(xmpp.SECRETS, xmpp.LOGIN_STEPS)

    @property
    def pending(self) -> int:
        return len(self._lines) + self._stanzas.pending

    @property
    def ended(self) -> bool:
        return self._stanzas.ended

    def _feed(self, data: bytes) -> Iterator[Message]:
        if self._is_xmpp is None:
            data = self._lines.take() + data
            self._is_xmpp = xmpp.starts_stream(data)
        if not self._is_xmpp:
            yield from map(_read_line, self._lines.feed(data))
            return
        if self._broken is None:
            try:
                yield from map(_read_stanza, self._stanzas.feed(data))
                return
            except Unreadable as problem:
                self._broken, data = str(problem), self._stanzas.take_rest()
        yield raw.wrap(self._mask.apply(data), "poker", self._broken)

    def _finish(self) -> Iterator[Message]:
        # Half a line is no message: 10 may be the start of 1000.
        if rest := self._lines.take() + self._mask.apply(self._stanzas.take_rest()):
            yield raw.wrap(rest, "poker", "the input ended in the middle of a message")


def _read_line(line: bytes) -> Message:
    try:
        return bodies.read(line.removeprefix(BOM).removesuffix(b"\n").removesuffix(b"\r").decode())
    except UnicodeDecodeError:
        return raw.wrap(line, "poker", "the line is not UTF-8")


def _read_stanza(stanza: Message) -> Message:
    if chat := xmpp.read_chat(stanza):
        message = bodies.read(chat.body)
        route = {"from": chat.sender, "to": chat.recipient}
        known = {key: address for key, address in route.items() if address is not None}
        return Message(message.type, message.data, envelope=known | message.envelope)
    if stanza.type in xmpp.LOGIN_STEPS and TEXT in stanza.data:
        return Message(stanza.type, stanza.data | {TEXT: MASK.decode()}, stanza.lines)
    return stanza


class PokerEncoder:
    """Writes lines, or an XMPP stream if the first message opens one."""

    def __init__(self, catalogue: Catalogue, warn: Warn) -> None:
        self._warn = warn
        self._is_xmpp: bool | None = None

    def encode(self, message: Message) -> bytes:
        if self._is_xmpp is None:
            self._is_xmpp = message.type == xmpp.OPENING
        if (content := raw.unwrap(message)) is not None:
            return content
        body = bodies.write(message)
        if body is not None and (left_out := bodies.left_out(message)):
            self._warn(f"poker has no place for {', '.join(left_out)} in {message.type}")
        try:
            return (_stanza(message, body) if self._is_xmpp else _line(body)).encode()
        except ValueError:
            line = json_values.dump({"type": message.type, "data": message.data})
            self._warn(f"poker cannot express {line}, so it is passed on as that text")
            return (
                _stanza(Message("TEXT"), ascii(line)) if self._is_xmpp else line + "\n"
            ).encode()

    def finish(self) -> bytes:
        return xmpp.CLOSING_TAG.encode() if self._is_xmpp else b""


def _line(body: str | None) -> str:
    if body is None or "\n" in body:
        raise ValueError("it does not fit on one line")
    return body + "\n"


def _stanza(message: Message, body: str | None) -> str:
    if body is not None:
        route = message.envelope
        message = xmpp.chat_stanza(xmpp.Chat(route.get("from"), route.get("to"), body))
    return xmpp.write(message)


CODEC = Codec(PokerDecoder, PokerEncoder, only_for="poker", secrets=xmpp.SECRETS)
