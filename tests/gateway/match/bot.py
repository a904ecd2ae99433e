"""Plays random legal moves. Its arguments, WHEN=CODE, run code at `start`, `end`, or a request.

A request is named by its number, or by `each`. The code may change `move`.
"""

import os
import random
import sys
import time

actions = dict(argument.split("=", 1) for argument in sys.argv[1:])
random.seed(os.environ.get("TURNWIRE_SEED"))
names = {"os": os, "sys": sys, "time": time, "heard": []}


def act(when):
    exec(actions.get(when, ""), names)


act("start")
moves, requests = [], 0
for line in sys.stdin:
    names["heard"].append(line)
    if line == "BEGIN|LegalMoves\n":
        moves = []
    elif line.startswith("MOVE|"):
        moves.append(line)
    elif line == "MOVE_REQUEST|\n":
        requests += 1
        names.update(move=random.choice(moves), moves=moves)
        act("each")
        act(str(requests))
        sys.stdout.write(names["move"])
act("end")
