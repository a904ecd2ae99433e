"""The syntax of an XMPP stream: its opening tags, its stanzas, and chat messages among them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .catalogue import Catalogue
from .contract import Limits, ProtocolError, Unreadable
from .masking import SecretSyntax
from .message import TEXT, Message
from .xml import elements
from .xml.framing import Framer

OPENING = "stream"
"""The type of the message that stands for a stream's opening tag."""

CLOSING_TAG = "</stream:stream>"
STREAMS = "http://etherx.jabber.org/streams"
LOGIN_STEPS = ("auth", "challenge", "response", "success")
"""The elements whose text gives a password away, or lets somebody try guesses."""

SECRETS = SecretSyntax(
    [(rb"<(?:[\w.-]+:)?NAME(?:\s[^<>]*)?(?<!/)>", rb"[^<]*")], boundary=b"<", markup=rb"<"
)

_CLIENT = "jabber:client"
_SURROUNDINGS = f"<s xmlns='{_CLIENT}' xmlns:stream='{STREAMS}'>%b</s>".encode()
_START = re.compile(rb"\s*(?:<\?xml[^<>]*>\s*)?(<stream:stream\b[^<>]*>)")
_STARTS = (b"<?xml", b"<stream:stream")
_DELAYS = ("urn:xmpp:delay", "jabber:x:delay")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


class Chat(NamedTuple):
    sender: str | None
    recipient: str | None
    body: str


def starts_stream(data: bytes) -> bool | None:
    """None while it is too early to say."""
    if data.startswith(_STARTS):
        return True
    return None if any(start.startswith(data) for start in _STARTS) else False


def bare(address: str) -> str:
    """An account without its resource, in the letter case that servers give it."""
    return address.partition("/")[0].lower()


def is_stale(stanza: Message) -> bool:
    """Whether the server has kept it while its recipient was away."""
    return any(child.data.get("xmlns") in _DELAYS for child in stanza.lines)


def read_chat(stanza: Message) -> Chat | None:
    body = stanza.first("body")
    if stanza.type != "message" or stanza.data.get("type", "normal") not in ("chat", "normal"):
        return None
    if body is None or is_stale(stanza):
        return None
    return Chat(stanza.data.get("from"), stanza.data.get("to"), body.data.get(TEXT, ""))


def as_text(data: bytes) -> str:
    """With U+FFFD for all that a stanza cannot hold."""
    return "".join(c if elements.is_text(c) else "\ufffd" for c in data.decode(errors="replace"))


def chat_stanza(chat: Chat) -> Message:
    fields = {"from": chat.sender, "to": chat.recipient, "type": "chat"}
    known = {key: value for key, value in fields.items() if value is not None}
    return Message("message", known, (Message("body", {TEXT: chat.body}),))


def element(
    name: str, namespace: str, *children: Message, text: str = "", **fields: str
) -> Message:
    return Message(name, {"xmlns": namespace, **fields, TEXT: text}, children)


def write(stanza: Message) -> str:
    """Raises ValueError for what XML cannot hold."""
    _check(stanza)
    if stanza.type != OPENING:
        return elements.write(stanza)
    fields = stanza.data | {"xmlns": _CLIENT, "xmlns:stream": STREAMS}
    return f"<?xml version='1.0'?>{elements.write(Message('stream:stream', fields))[:-2]}>"


def _check(part: Message) -> None:
    keys = part.data.keys() - {"xmlns", "xml:lang", TEXT, elements.TAIL}
    has_good_names = all(map(elements.is_name, (part.type, *keys)))
    if not (has_good_names and all(map(elements.is_text, part.data.values()))):
        raise ValueError(f"{part.type} has a name or a value that XML forbids")
    for child in part.lines:
        _check(child)


class StanzaReader:
    """Reads stanzas from a stream, which may open anew between any two, as after a login.

    An element has the field `xmlns` if its namespace is not that of its parent.

    Anybody can have a server pass on a stanza. So with `skips_unfit`, one that is too deep or has
    outlandish names becomes an empty `unfit` element, and does not end the stream.
    """

    def __init__(self, limits: Limits, skips_unfit: bool = False) -> None:
        self._limits = limits
        self._skips_unfit = skips_unfit
        self._elements = elements.ElementReader(limits)
        self._framer = self._new_framer()
        self._unread = bytearray()  # between stanzas, until it is clear what comes
        self._is_open = False

    @property
    def ended(self) -> bool:
        return self._framer.ended

    @property
    def pending(self) -> int:
        return len(self._unread) + len(self._framer.buffer)

    def take_rest(self) -> bytes:
        rest = self._framer.discard(len(self._framer.buffer)) + self._unread
        self._unread.clear()
        return rest

    def feed(self, data: bytes) -> Iterator[Message]:
        """Raises ProtocolError, or Unreadable, which leaves the bytes for `take_rest`."""
        if self._framer.buffer:
            self._framer.buffer += data
        else:
            self._unread += data
            if b">" not in data and self._unread.startswith(_STARTS):
                # Nothing has ended, and searching a slow opening again would take quadratic time.
                self._limits.check_size(len(self._unread))
                return
        while True:
            if not self._framer.buffer:
                yield from self._between_stanzas()
            if not self._framer.buffer or (stanza := self._framer.next()) is None:
                return
            self._unread = self._framer.buffer
            self._framer.buffer = bytearray()
            yield stanza

    def _between_stanzas(self) -> Iterator[Message]:
        while start := _START.match(self._unread):
            tag = bytes(start[1])
            self._limits.check_size(len(tag))
            opening = self._elements.read(tag + CLOSING_TAG.encode())
            del self._unread[: start.end()]
            self._framer = self._new_framer()
            self._framer.buffer += tag
            self._framer.next()
            self._is_open = True
            yield Message(OPENING, _as_written(opening, STREAMS).data)
        while self._unread[:1].isspace():
            del self._unread[0]
        may_open = starts_stream(bytes(self._unread[:14])) is not False
        # What starts like an opening and is none, such as a DOCTYPE, is the framer's to refuse.
        if not may_open or self._unread.count(b">") > 1 or b"<!" in self._unread:
            self._framer.buffer, self._unread = self._unread, bytearray()
        self._limits.check_size(len(self._unread))

    def _new_framer(self) -> Framer:
        size = self._limits.size
        return Framer(self._parse, Catalogue({}), Limits(size, depth=size))  # _parse checks depth

    def _parse(self, source: bytes) -> Message:
        if not self._is_open:
            raise Unreadable("the stream does not begin with <stream:stream>")
        try:
            [stanza] = self._elements.read(_SURROUNDINGS % source).lines
        except (ProtocolError, Unreadable) as error:
            is_unfit = isinstance(error, ProtocolError) or "Excessive depth" in str(error)
            if not (is_unfit and self._skips_unfit):
                raise
            self._elements = elements.ElementReader(self._limits)
            return Message("unfit")
        return _as_written(stanza, _CLIENT)


def _as_written(part: Message, inherited: str) -> Message:
    namespace, _, name = part.type.removeprefix("{").rpartition("}")
    data = {"xml:lang" if key == _LANGUAGE else key: value for key, value in part.data.items()}
    lines = tuple(_as_written(child, namespace) for child in part.lines)
    return Message(name, data if namespace == inherited else {"xmlns": namespace, **data}, lines)
