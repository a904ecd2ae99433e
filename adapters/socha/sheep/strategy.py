"""Sheep for bots in Python: the engine's model, and the built-in greedy player."""

from collections.abc import Sequence
from random import Random

from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.engines.sheep.board import STANDARD_BOARD, Board
from turnwire.engines.sheep.state import Move, State

from ...game import Model
from . import messages, seat


def _read_position(board: Message, state: Message) -> State:
    """The lines hold the attributes of the server's elements, so they are read as those."""
    current = (state.first("CURRENT") or Message("CURRENT")).data
    head = {"turn": current.get("turn"), "currentPlayer": current.get("player")}
    parts = tuple(Message(line.type.lower(), line.data) for line in state.lines)
    return messages.read_state(Message("state", head, parts), _read_board(board))


def _read_board(block: Message) -> Board:
    nodes = [line.data for line in block.each("NODE")]
    terrain = {int(node["ID"]): node["type"] for node in nodes}
    neighbours = {int(node["ID"]): list(map(int, node.get("neighbours", ()))) for node in nodes}
    return messages.board_of(terrain, neighbours) if nodes else STANDARD_BOARD


MODEL = Model(_read_position, seat.listed_line)


def greedy(state: Message, moves: Sequence[Message], random: Random) -> Message:
    """The move after which the own points lead by most."""
    position = _read_position(Message("Board"), state)

    def worth(move: Message) -> float:
        try:
            after = position.after(Move(int(move.data["sheep"]), int(move.data["target"])))
        except IllegalMove:  # the server's rules are not ours any more
            return 0
        scores = after.scores
        return scores[position.player] - scores[after.player] + random.random()

    return max(moves, key=worth)
