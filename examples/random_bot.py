"""A whole bot: it plays a random legal move, in any game whose legal moves the gateway lists.

Started by the gateway:   xml_proxy --engine sheep -- python random_bot.py
Or connecting to it:      python random_bot.py 14000
"""

import os
import random
import socket
import sys
from typing import TextIO


def play(lines: TextIO, answers: TextIO) -> None:
    legal_moves: list[str] = []
    for line in map(str.strip, lines):
        if line == "BEGIN|LegalMoves":
            legal_moves = []
        elif line.startswith("MOVE|"):
            legal_moves.append(line)
        elif line == "MOVE_REQUEST|":
            if not legal_moves:
                sys.exit("this bot needs a list of legal moves, and got none")
            print(random.choice(legal_moves), file=answers, flush=True)
        elif line == "END|Game":
            return


if __name__ == "__main__":
    random.seed(os.environ.get("TURNWIRE_SEED"))  # a match sets it, so that games can be repeated
    if len(sys.argv) > 1:
        with socket.create_connection(("localhost", int(sys.argv[1]))) as gateway:
            play(gateway.makefile("r", encoding="utf-8"), gateway.makefile("w", encoding="utf-8"))
    else:
        play(sys.stdin, sys.stdout)
