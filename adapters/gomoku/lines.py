"""The lines of a Gomoku bot: a position and a move as text, and back."""

from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.engines.gomoku import Color, State

from .. import conversation
from ..conversation import line, line_fields
from ..game import Model
from ..moves import BadMove, move_values, whole_number
from .messages import PlaceStone, message

_CELLS = {None: ".", "black": "B", "white": "W"}


_ROW = line_fields(x=int, cells=str)
LINES = conversation.catalogue({"ROW": _ROW, "LAST": PlaceStone, "MOVE": PlaceStone})


def move_meaning(move: Message) -> Message:
    x, y = map(whole_number, "xy", move_values(move, "x", "y"))
    return message("MOVE", x=x, y=y)


class View:
    """A position as the bot's GameState, and the moves that it allows."""

    def __init__(self, state: State, last: tuple[int, int] | None) -> None:
        self._state = state
        self._last = last

    def block(self) -> Message:
        lines = [line("CURRENT", turn=self._state.turn, player=self._state.player)]
        for x, row in enumerate(self._state.board):
            lines.append(line("ROW", x=x, cells="".join(_CELLS[cell] for cell in row)))
        if self._last:
            lines.append(line("LAST", x=self._last[0], y=self._last[1]))
        return Message("GameState", {}, tuple(lines))

    def legal_moves(self) -> list[Message]:
        return [message("MOVE", x=str(x), y=str(y)) for x, y in self._state.legal_moves()]

    def example_move(self) -> Message:
        moves = self.legal_moves()
        return moves[len(moves) // 2]

    def encode_move(self, move: Message) -> Message:
        x, y = move_meaning(move).data.values()
        encoded = message("PLACE_STONE", x=x, y=y)
        try:
            self._state.check((x, y))
        except IllegalMove as fault:
            raise BadMove(str(fault), encoded) from None
        return encoded


STONES: dict[str, Color | None] = {".": None, "B": "black", "W": "white"}


def read_state(block: Message) -> State:
    """Raises ValueError."""
    if (current := block.first("CURRENT")) is None:
        raise ValueError("this is not a Gomoku state")
    board = (map(STONES.get, row.data["cells"]) for row in block.each("ROW"))
    return State.of(board, current.data["player"])


def _move_line(move: tuple[int, int]) -> Message:
    x, y = move
    return line("MOVE", x=x, y=y)


MODEL = Model(lambda board, block: read_state(block), _move_line)
