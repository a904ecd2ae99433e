"""Piranhas for bots in Python: the engine's model, and the built-in greedy player."""

from collections.abc import Sequence
from random import Random

from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.engines.piranhas.grid import Move

from ...game import Model
from . import lines

MODEL = Model(lambda board, state: lines.read_state(state), lines.move_line)


def greedy(state: Message, moves: Sequence[Message], random: Random) -> Message:
    """The move after which the own heaviest swarm leads by most."""
    position = lines.read_state(state)

    def worth(move: Message) -> float:
        start = move.data["from"]
        try:
            after = position.after(Move(int(start["x"]), int(start["y"]), move.data["direction"]))
        except IllegalMove:  # the server's rules are not ours any more
            return 0
        scores = after.scores
        return scores[position.player] - scores[after.player] + random.random()

    return max(moves, key=worth)
