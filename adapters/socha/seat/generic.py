"""Any season at all: states flattened element by element, and moves as dotted keys."""

from collections.abc import Iterator

from turnwire.codecs import Message
from turnwire.codecs.message import TEXT

from ...conversation import line
from ...moves import BadMove
from ...seat import SeatAction, TellBot
from ..lines import move_element
from ..messages import field, text_of
from .season import Season

_OTHER_SEAT = {"ONE": "TWO", "TWO": "ONE", "RED": "BLUE", "BLUE": "RED"}
_CURRENT_FIELDS = ("currentPlayer", "currentTeam", "currentPlayerColor", "current")


class GenericSeason(Season):
    """Plays a game that we have no engine for."""

    name = "socha"

    def __init__(self) -> None:
        self._state: Message | None = None
        self._announced: str | None = None

    @classmethod
    def recognises(cls, first_message: Message) -> bool:
        return True

    def welcomed(self, welcome: Message) -> list[SeatAction]:
        lines = tuple(line for child in welcome.lines for line in flatten(child, "welcome."))
        return [TellBot(Message("Board", {}, lines))] if lines else []

    def state_arrived(self, state: Message) -> list[SeatAction]:
        self._state = state
        return self._announce(state, player_to_move(state))

    def move_requested(self, seat: str | None) -> list[SeatAction]:
        # Our guess is wrong in a game that passes over a player, and bots rely on CURRENT.
        if self._state and seat and self._announced not in (seat, _named_player(self._state)):
            return self._announce(self._state, seat)
        return []

    def encode_move(self, move: Message) -> Message:
        encoded = move_element(move)
        if not move.data and not move.lines:
            raise BadMove("the move has no fields", encoded)
        return encoded

    def example_move(self) -> Message:
        return Message("MOVE", {"from": {"x": 9, "y": 7}, "direction": "LEFT"})

    def _announce(self, state: Message, player: str) -> list[SeatAction]:
        self._announced = player
        return [TellBot(generic_state(state, player))]


def generic_state(state: Message, player: str) -> Message:
    current = line("CURRENT", turn=field(state, "turn"), player=player)
    return Message("GameState", {}, (current, *flatten(state, "")))


def player_to_move(state: Message) -> str:
    """Recent seasons do not say; then we take it that the two sides alternate."""
    if named := _named_player(state):
        return named
    starter = (field(state, "startTeam", "startPlayer", "start") or "ONE").upper()
    odd_turn = (field(state, "turn") or "").endswith(tuple("13579"))
    return _OTHER_SEAT.get(starter, starter) if odd_turn else starter


def _named_player(state: Message) -> str | None:
    return (field(state, *_CURRENT_FIELDS) or "").upper() or None


def flatten(element: Message, prefix: str) -> Iterator[Message]:
    """One line for each element, named by its path. Plain text children join their parent's."""
    path = prefix + element.type
    if not element.lines:
        is_blank = TEXT in element.data and not text_of(element)
        yield Message(path, _without_text(element.data) if is_blank else element.data)
    elif (texts := _text_children(element)) is not None:
        yield Message(path, element.data | texts)
    else:
        yield Message(path, element.data)
        for child in element.lines:
            yield from flatten(child, path + ".")


def _without_text(data: dict[str, str]) -> dict[str, str]:
    return {key: value for key, value in data.items() if key != TEXT}


def _text_children(element: Message) -> dict[str, list[str]] | None:
    """None unless all children are plain text and a record can keep their order."""
    texts: dict[str, list[str]] = {}
    previous = None
    for child in element.lines:
        text = child.data.get(TEXT)
        if child.lines or len(child.data) != 1 or not isinstance(text, str) or not text.strip():
            return None
        if child.type != previous:
            if child.type in texts or child.type in element.data:
                return None
            previous = child.type
            texts[previous] = []
        texts[child.type].append(text)
    return texts
