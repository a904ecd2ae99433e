"""Recorded Software-Challenge traffic."""

import re

from turnwire.codecs import Message
from turnwire.codecs.masking import MASK
from turnwire.codecs.message import TEXT
from turnwire.engines import IllegalMove

from ..playback import Playback
from .blokus.wire import SET_MOVE, read_move, write_move
from .messages import field, kind_of, text_of
from .recorded import room_data
from .referee import SochaReferee
from .sheep.ruby_lines import RubyLines
from .witness import SochaWitness
from .xstream import MalformedMove

# The Java clients number their objects, and a hint is a remark for whoever watches.
_NO_PART_OF_A_MOVE = ("id", "hint")
_TORN_ROOM = re.compile(rb"(?s)(?:(?!<room[\s>]).)*?</room>\s*(?=<room[\s>])")


def _torn_start(head: bytes) -> int:
    torn = _TORN_ROOM.match(head) if b"</room>" in head else None
    return torn.end() if torn else 0


def _kind(message: Message, from_server: bool) -> str:
    data = room_data(message)
    return message.type if data is None else kind_of(data) if from_server else "move"


def _meaning(message: Message, from_server: bool) -> Message | None:
    if from_server:
        return _scores_by_team(message) if _kind(message, True) == "result" else message
    if message.type == "close":
        return None  # it only announces the hang-up
    if message.type == "join":
        return Message("join", {"gameType": field(message, "gameType") or MASK.decode()})
    if (move := message.first("data")) and field(move, "class") == SET_MOVE:
        message = Message(message.type, message.data, (_as_listed(move),))
    return _as_read(message, is_move=message.type == "room")


def _scores_by_team(part: Message) -> Message:
    """The server keeps them in a hash map."""
    lines = [_scores_by_team(line) for line in part.lines]
    if part.type == "scores":
        lines.sort(key=lambda entry: field(entry.first("player") or entry, "team") or "")
    return Message(part.type, part.data, tuple(lines), part.envelope)


def _as_listed(move: Message) -> Message:
    """A symmetric Blokus piece covers the same squares in several spellings."""
    try:
        color, chosen = read_move(move)
    except (MalformedMove, IllegalMove):
        return move
    return write_move("data", color or "", chosen.as_listed())


def _as_read(request: Message, is_move: bool) -> Message:
    """A field may be an attribute or a child, in any order, and a move's values in any case."""
    fields = {key: value for key, value in request.data.items() if key != TEXT or text_of(request)}
    names = [line.type for line in request.lines]
    lines = []
    for line in sorted(request.lines, key=lambda line: line.type):
        is_field = list(line.data) == [TEXT] and not line.lines and names.count(line.type) == 1
        if is_field and line.type not in fields:
            fields[line.type] = line.data[TEXT]
        elif not (is_move and line.type in _NO_PART_OF_A_MOVE):
            lines.append(_as_read(line, is_move))
    if is_move and request.type != "room":
        fields = {
            key: value if key == "class" else str(value).upper()
            for key, value in fields.items()
            if key not in _NO_PART_OF_A_MOVE
        }
    return Message(request.type, fields, tuple(lines))


PLAYBACK = Playback(
    referee=SochaReferee,
    witness=SochaWitness,
    meaning=_meaning,
    id_fields=("roomId", "reservation", "reservationCode"),
    optional_fields=("gameType",),
    kind=_kind,
    stream_roots=("protocol", "object-stream"),
    torn_start=_torn_start,
    from_conversation=lambda: RubyLines().hear,
)
