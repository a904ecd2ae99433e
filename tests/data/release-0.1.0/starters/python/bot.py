"""A starter bot. It plays every game whose legal moves turnwire lists.

Play:       turnwire play blokus -- python bot.py
Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    python bot.py --gateway 14000

stdout is for moves only. For your own messages: print("hello", file=sys.stderr)
"""

import os
import random
import socket
import sys
from typing import TextIO
from urllib.parse import unquote

# The same seed gives the same moves, so a game can be replayed. A match sets its own.
SEED = int(os.environ.get("TURNWIRE_SEED", "1"))


class Line:
    """In "MOVE|x:7;y:0", the kind is "MOVE" and fields["x"] is "7"."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.kind, _, rest = text.partition("|")
        pairs = (field.partition(":") for field in rest.split(";"))
        self.fields = {key: unquote(value) for key, _, value in pairs}  # %3A means ":"


class State:
    def __init__(self) -> None:
        self.turn = 0
        self.board: list[list[str]] = []  # Blokus: board[y][x] is ".", "B", "Y", "R" or "G"
        self.lines: list[Line] = []  # all that the state says, such as the pieces left

    def read(self, line: Line) -> None:
        self.lines.append(line)
        if line.kind == "CURRENT":
            self.turn = int(line.fields.get("turn", "0"))
        elif line.kind == "ROW":
            self.board.append(list(line.fields.get("cells", "")))


def choose_move(state: State, moves: list[Line]) -> Line:
    # YOUR IDEA GOES HERE. For now, any legal move will do.
    return random.Random(SEED + state.turn).choice(moves)


def play(source: TextIO, answers: TextIO) -> None:
    state, block = State(), ""
    moves: list[Line] = []
    for text in source:
        line = Line(text.strip())
        if line.text == "END|Game":
            return
        if line.text == "BEGIN|GameState":
            state, block = State(), "GameState"
        elif line.text == "BEGIN|LegalMoves":
            moves, block = [], "LegalMoves"
        elif line.text == "END|" + block:
            block = ""
        elif block == "GameState":
            state.read(line)
        elif block == "LegalMoves" and line.kind == "MOVE":
            moves.append(line)
        elif line.kind == "ERROR":
            print("bot:", line.fields.get("message"), file=sys.stderr)
        elif line.kind == "MOVE_REQUEST":
            if not moves:
                sys.exit("bot: I need a list of legal moves, and got none")
            move = choose_move(state, moves)
            print(move.text, file=answers, flush=True)  # without flush, the move is never sent
            if len(moves) > 1 and move in moves:
                moves.remove(move)  # if it is refused, we are asked again and try another


if __name__ == "__main__":
    if len(sys.argv) > 2 and sys.argv[1] == "--gateway":
        with socket.create_connection(("127.0.0.1", int(sys.argv[2]))) as gateway:
            play(gateway.makefile("r", encoding="utf-8"), gateway.makefile("w", encoding="utf-8"))
    else:
        play(sys.stdin, sys.stdout)
