"""Messages to lines, or to an XMPP stream if the first of them opens one."""

from .. import json_values, raw, xmpp
from ..catalogue import Catalogue
from ..contract import Warn
from ..message import Message
from . import bodies


class PokerEncoder:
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
        raise ValueError("it is no line")
    return body + "\n"


def _stanza(message: Message, body: str | None) -> str:
    if body is not None:
        route = message.envelope
        message = xmpp.chat_stanza(xmpp.Chat(route.get("from"), route.get("to"), body))
    return xmpp.write(message)
