"""The protocol's messages, and reading and writing their parts."""

from turnwire.codecs import Catalogue, Message
from turnwire.codecs.message import TEXT
from turnwire.codecs.shapes import spell

GAME_TYPE_2011 = "swc_2011_schaefchen_im_trockenen"

FROM_CLIENT = (
    *("join", "joinRoom", "joinPrepared", "room", "close"),
    *("authenticate", "prepare", "observe", "pause", "step", "cancel"),
)
_FROM_SERVER = ("joined", "left", "errorpacket", "error", "prepared", "observed", "joinedGameRoom")

# No typed fields: they would blur attributes and children, which the servers keep apart.
CATALOGUE = Catalogue(
    dict.fromkeys(FROM_CLIENT + _FROM_SERVER), native_format="xml", wants_columns=True
)


def element(name: str, /, *children: Message, **attributes: object) -> Message:
    """An attribute that is None is left out."""
    data = {key: spell(value) for key, value in attributes.items() if value is not None}
    return Message(name, data, children)


def classed(name: str, class_name: str, /, *children: Message, **attributes: object) -> Message:
    return element(name, *children, **{"class": class_name}, **attributes)


def text_element(name: str, value: object) -> Message:
    return Message(name, {TEXT: spell(value)})


def in_room(room_id: str, data: Message) -> Message:
    return Message("room", {"roomId": room_id}, (data,))


def text_of(element: Message) -> str:
    return spell(element.data.get(TEXT)).strip()


def kind_of(data: Message) -> str:
    """Its class, in which seasons differ: sit:welcome, welcomeMessage, sc.….MoveRequest."""
    kind = (field(data, "class") or "").replace(":", ".").rpartition(".")[2].lower()
    return "welcome" if kind == "welcomemessage" else kind


def turn_of(state: Message) -> int:
    """Raises ValueError."""
    text = field(state, "turn") or ""
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise ValueError(f"the turn must be a whole number, not '{text[:40]}'")
    return int(text)


def field(element: Message, *names: str) -> str | None:
    """The first of these fields that is there, as an attribute or as a child element."""
    for name in names:
        if name in element.data:
            return spell(element.data[name])
        if child := element.first(name):
            return text_of(child)
    return None


def seat_in(element: Message) -> str | None:
    """The seat that a welcome, a player or a winner names."""
    return (field(element, "team", "color") or "").upper() or None


def is_true(element: Message, *names: str) -> bool:
    return (field(element, *names) or "").lower() == "true"


def room_data(message: Message) -> Message | None:
    """Some replay files have no rooms, only bare states and a result."""
    if message.type == "state":
        return classed("data", "memento", message)
    if message.type == "result":
        return Message("data", {"class": "result"}, message.lines)
    return message.first("data") if message.type == "room" else None


def state_in(data: Message) -> Message:
    return data.first("state") or data


def quoted_move(error: Message) -> Message | None:
    """The move that an error repeats, as it was sent."""
    original = error.first("originalMessage") or (error.first("originalRequest") or error).first(
        "data"
    )
    return original and Message("data", original.data, original.lines)
