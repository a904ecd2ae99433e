"""A bot for any game, in pipe lines, with the one flaw that its argument names."""

import os
import sys
import time

FLAW = sys.argv[1]


def lines():
    if FLAW == "one-line-a-read":
        while data := os.read(0, 1 << 20):
            yield data.decode().partition("\n")[0]
    elif FLAW == "no-buffer":
        while data := os.read(0, 1 << 20):
            if not data.endswith(b"\n"):
                sys.exit("half a line")
            yield from data.decode().splitlines()
    else:
        yield from map(str.strip, sys.stdin)
    while FLAW == "spins":
        time.sleep(0.01)
    if FLAW == "aborts-without-input":
        os.kill(os.getpid(), 9)
    if FLAW == "complains":
        sys.exit("the input ended early")


def answer(move):
    if FLAW == "chatters":
        print("thinking hard \x1b[2J")
    if FLAW == "chatters-without-newline":
        print("thinking... ", end="")
    print(move, end="" if FLAW == "no-newline" else "\n", flush=FLAW != "no-flush")
    if FLAW == "answers-twice":
        print(move, flush=True)


moves, answers, has_result = [], 0, False
for line in lines():
    kind = line.partition("|")[0]
    if line == "END|Game" or (FLAW == "prefix" and line.startswith("END|Game")):
        assert has_result or FLAW != "needs-result"
        break
    if line == "BEGIN|LegalMoves":
        moves = moves if FLAW == "keeps-old-moves" else []
    elif kind == "MOVE":
        moves.append(line)
    elif line == ("END|LegalMoves" if FLAW == "hasty" else "MOVE_REQUEST|") and moves:
        answers += 1
        if FLAW == "slow-once" and answers == 5 and not os.path.exists("was-slow"):
            open("was-slow", "w").close()
            time.sleep(float(sys.argv[2]))
        if FLAW != "mute":
            answer(moves[0])
        if FLAW == "forgets-moves":
            moves = []
    elif kind == "WELCOME":
        assert FLAW != "first-seat-only" or "seat:black" in line, "I play black"
        assert FLAW != "counts-keys" or line.count(";") == 2
    elif kind == "OUTCOME":
        has_result = True
        assert FLAW != "trips-over-result"
    elif kind not in ("BEGIN", "END", "CURRENT", "ROW", "LAST", "ERROR", "FRAGMENT", "SCORE"):
        assert FLAW != "knows-all-lines" or kind == "WINNER", line
