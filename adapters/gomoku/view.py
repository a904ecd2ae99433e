"""A Gomoku position as the bot reads it."""

from msgspec import Struct

from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.engines.gomoku import State

from .. import conversation
from ..conversation import line
from ..moves import BadMove, move_values, whole_number
from .messages import PlaceStone, message

_CELLS = {None: ".", "black": "B", "white": "W"}


class RowLine(Struct):
    x: int
    cells: str


LINES = conversation.catalogue({"ROW": RowLine, "LAST": PlaceStone, "MOVE": PlaceStone})


def move_meaning(move: Message) -> Message:
    x, y = map(whole_number, "xy", move_values(move, "x", "y"))
    return message("MOVE", x=x, y=y)


class View:
    def __init__(self, state: State, last: tuple[int, int] | None) -> None:
        self._state = state
        self._last = last

    def block(self) -> Message:
        lines = [line("CURRENT", turn=self._state.stones, player=self._state.player)]
        for x, row in enumerate(self._state.rows):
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
            self._state.check(x, y)
        except IllegalMove as fault:
            raise BadMove(str(fault), encoded) from None
        return encoded
