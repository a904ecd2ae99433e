"""The chat with one other account: stanzas as lines, and presence."""

from collections.abc import Callable

from turnwire.codecs import Message, xmpp

from .stream import condition

# One body stays one line, and a number beside a line break stays no number.
_LINE_BREAKS = str.maketrans("\r\n", "\u240d\u240a")
_REPEAT = "turnwire-repeat"


def as_repeat(stanza: Message) -> Message:
    """A copy that is marked, so that our own host drops it if the original did arrive."""
    return Message(stanza.type, stanza.data | {"id": _REPEAT}, stanza.lines)


def sender_of(stanza: Message) -> str:
    return xmpp.bare(stanza.data.get("from", ""))


def bounce_of(stanza: Message) -> str | None:
    """Why a message of ours came back, if this is one."""
    error = stanza.first("error") if stanza.type == "message" else None
    return condition(error) if error and stanza.data.get("type") == "error" else None


class Correspondent:
    """The other account. It turns our lines into stanzas for it, and its stanzas into lines."""

    def __init__(self, account: str, as_body: Callable[[str], str] = str) -> None:
        self.account = account
        self._as_body = as_body
        self._address: str | None = None  # with the resource that wrote last
        self._unfinished = b""
        self._knows_our_presence = False
        self._greeted_by: str | None = None

    @property
    def has_written(self) -> bool:
        return self._address is not None

    def line_from(self, stanza: Message) -> bytes | None:
        chat = xmpp.read_chat(stanza)
        if chat is None or (self.has_written and stanza.data.get("id") == _REPEAT):
            return None
        self._address = chat.sender
        return chat.body.translate(_LINE_BREAKS).encode() + b"\n"

    def has_left(self, stanza: Message) -> bool:
        kind = stanza.type, stanza.data.get("type"), stanza.data.get("from")
        return kind == ("presence", "unavailable", self._address)

    def stanzas_for(self, data: bytes) -> list[Message]:
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        bodies = (self._as_body(xmpp.as_text(line.removesuffix(b"\r"))) for line in lines)
        stanzas = [xmpp.chat_stanza(xmpp.Chat(None, self.account, body)) for body in bodies]
        if stanzas and not self._knows_our_presence:
            stanzas.insert(0, self.presence())
        return stanzas

    def presence(self) -> Message:
        """The server tells whoever got this when we go, even if we crash.

        Openfire remembers it only if the recipient is online, so it may have to be sent again.
        """
        self._knows_our_presence = True
        return Message("presence", {"to": self.account})

    def answer_presence(self, stanza: Message) -> list[Message]:
        """Ours, if this shows that the other is online. Only once, as it may answer in turn."""
        is_online = stanza.type == "presence" and "type" not in stanza.data
        if not is_online or stanza.data["from"] == self._greeted_by:
            return []
        self._greeted_by = stanza.data["from"]
        return [self.presence()]

    def unavailable(self) -> list[Message]:
        gone = Message("presence", {"to": self.account, "type": "unavailable"})
        return [gone] if self._knows_our_presence else []
