"""Blokus for bots in Python: the engine's model, and the built-in greedy player."""

from collections.abc import Sequence
from random import Random

from turnwire.codecs import Message
from turnwire.engines.blokus.grid import SIZE

from ...game import Model
from . import lines

MODEL = Model(lambda board, state: lines.read_state(state), lines.move_line)


def greedy(state: Message, moves: Sequence[Message], random: Random) -> Message:
    """A largest piece, as near to the middle as it gets, where there is most room to go on."""

    def worth(move: Message) -> tuple[int, float]:
        squares = zip(move.data.get("xs", ()), move.data.get("ys", ()), strict=True)
        distances = [abs(2 * int(x) + 1 - SIZE) + abs(2 * int(y) + 1 - SIZE) for x, y in squares]
        return len(distances), random.random() - min(distances, default=0)

    return max(moves, key=worth)
