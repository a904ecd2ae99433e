"""A starting position of Gomoku, from a GameState block that may have been edited."""

from turnwire.codecs import Message
from turnwire.engines.gomoku import COLORS, SIZE, State

from .. import start
from .lines import STONES, View


def _read(block: Message) -> State:
    """Any numbers of stones are possible, as a player who runs out of time loses only the turn."""
    start.check_lines(block, CURRENT="turn player", ROW="x cells", LAST="x y")
    player = start.name_in(start.only_line(block, "CURRENT"), "player", COLORS)
    board = (map(STONES.get, row) for row in start.rows_in(block, "x", "cells", SIZE, STONES))
    state = State.of(board, "black" if player == "black" else "white")
    start.check_goes_on(state, f", as {state.winner} has five in a row" if state.winner else "")
    return state


START = start.Start(_read, lambda state: View(state, None).block())
