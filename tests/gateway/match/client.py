"""A contest client for Piranhas that starts quickly. It makes random straight moves."""

import os
import random
import re
import socket
import sys

DIRECTIONS = {"UP": (0, 1), "DOWN": (0, -1), "LEFT": (-1, 0), "RIGHT": (1, 0)}


def moves(board, team):
    for (x, y), fish in board.items():
        for name, (dx, dy) in DIRECTIONS.items() if fish == team else ():
            line = [board[(n, y) if dx else (x, n)] for n in range(10)]
            steps = range(1, 1 + line.count("ONE") + line.count("TWO"))
            *passed, target = (board.get((x + n * dx, y + n * dy)) for n in steps)
            if {*passed} <= {team, "EMP", "SQU"} and target not in (None, team, "SQU"):
                yield f'<from x="{x}" y="{y}"/><direction>{name}</direction>'


random.seed(os.environ["TURNWIRE_SEED"])
print("thinking in", os.getcwd(), file=sys.stderr)
server = socket.create_connection(("127.0.0.1", sys.argv[sys.argv.index("--port") + 1]))
server.sendall(b"<protocol><join/>")
heard, team = "", None
while data := server.recv(65536):
    heard += data.decode(errors="replace")
    if re.search("moveRequest.*</room>", heard, re.S):
        team = team or re.search('color="(...)', heard)[1]
        fields = re.findall("<field>(...)", heard)[-100:]
        board = {(n % 10, n // 10): field for n, field in enumerate(fields)}
        room, move = re.search('roomId="(.*?)"', heard)[1], random.choice([*moves(board, team)])
        server.sendall(f'<room roomId="{room}"><data class="move">{move}</data></room>'.encode())
        heard = ""
