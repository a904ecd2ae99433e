"""A built-in Gomoku player that lengthens its own lines and cuts the opponent's."""

from collections.abc import Sequence
from random import Random

from turnwire.codecs import Message
from turnwire.engines.gomoku import opponent

from .lines import read_state


def longest_line(block: Message, moves: Sequence[Message], random: Random) -> Message:
    state = read_state(block)

    def worth(move: Message) -> float:
        x, y = int(move.data["x"]), int(move.data["y"])
        own, other = (state.longest_line(x, y, c) for c in (state.player, opponent(state.player)))
        # Five of our own come before stopping the opponent's five.
        return max(own + 2 * (own >= 5), other - 0.5)

    worths = list(map(worth, moves))
    best = max(worths)
    return random.choice([move for move, value in zip(moves, worths, strict=True) if value == best])
