"""The server's messages behind a recording of the Ruby proxy's lines, as far as those tell."""

from turnwire.codecs import Message

from ...playback import CannotVerify, Passed
from ..messages import classed, element, in_room, text_element
from .host import SheepMatch

_ELEMENTS = {"PLAYER": "player", "SHEEP": "sheep", "FLOWERS": "flowers", "DIE": "die"}


class RubyLines:
    """The lines name no seat and no last move, so this is the game as an observer sees it."""

    def __init__(self) -> None:
        self._before: dict[int, Message] = {}

    def hear(self, passed: Passed) -> list[Passed]:
        line, number = passed.message, passed.connection
        if line is None:
            self._before.pop(number, None)
            return [passed]
        if not passed.from_server or line.type not in ("GameState", "Result"):
            return []
        if line.type == "Result":
            data = _result(line)
        else:
            state = self._before[number] = _state(line, self._before.get(number))
            data = classed("data", "memento", state)
        return [Passed(passed.time, number, True, in_room(str(number), data))]


def _state(block: Message, before: Message | None) -> Message:
    if not block.first("SHEEP"):
        raise CannotVerify("the recording holds only what a bot was told, and no server")
    current = (block.first("CURRENT") or block).data
    lines = [element(_ELEMENTS[ln.type], **ln.data) for ln in block.lines if ln.type in _ELEMENTS]
    head = {"turn": current.get("turn"), "currentPlayer": current.get("player")}
    state = classed("state", "sit:state", *lines, **head)
    if before is None:
        return state
    places = {sheep.data.get("index"): sheep.data.get("node") for sheep in before.each("sheep")}
    moved = (
        s.data for s in state.each("sheep") if places.get(s.data.get("index")) != s.data.get("node")
    )
    lines += [element("lastMove", sheep=s.get("index"), target=s.get("node")) for s in moved][:1]
    state = classed("state", "sit:state", *lines, **head)
    try:
        ending = SheepMatch.resume(state).state().each("condition")
    except ValueError:
        return state
    return classed("state", "sit:state", *lines, *ending, **head)


def _result(block: Message) -> Message:
    lines = []
    for score in block.each("SCORE"):
        parts = (text_element("part", part) for part in score.data.get("parts") or ())
        lines.append(element("score", *parts, cause=score.data.get("cause")))
    lines += [element("winner", **winner.data) for winner in block.each("WINNER")]
    return classed("data", "result", *lines)
