"""A bot for any game, in pipe lines, with the flaws that its argument names."""

import os
import sys
import time

FLAWS = sys.argv[1].split("+")


def lines():
    if "one-line-a-read" in FLAWS:
        while data := os.read(0, 1 << 20):
            yield data.decode().partition("\n")[0]
    elif "no-buffer" in FLAWS:
        while data := os.read(0, 1 << 20):
            if not data.endswith(b"\n"):
                sys.exit("half a line")
            yield from data.decode().splitlines()
    else:
        yield from map(str.strip, sys.stdin)
    while "spins" in FLAWS:
        time.sleep(0.01)
    if "aborts-without-input" in FLAWS:
        os.kill(os.getpid(), 9)
    if "complains" in FLAWS:
        sys.exit("the input ended early")


def answer(move):
    if "chatters" in FLAWS:
        print("thinking hard \x1b[2J")
    if "chatters-without-newline" in FLAWS:
        print("thinking... ", end="")
    print(move, end="" if "no-newline" in FLAWS else "\n", flush="no-flush" not in FLAWS)
    if "answers-twice" in FLAWS:
        print(move, flush=True)


moves, answers, has_result = [], 0, False
for line in lines():
    kind = line.partition("|")[0]
    if line == "END|Game" or ("prefix" in FLAWS and line.startswith("END|Game")):
        assert has_result or "needs-result" not in FLAWS
        break
    if line == "BEGIN|LegalMoves":
        moves = moves if "keeps-old-moves" in FLAWS else []
    elif kind == "MOVE":
        moves.append(line)
    elif line == ("END|LegalMoves" if "hasty" in FLAWS else "MOVE_REQUEST|") and moves:
        answers += 1
        if "slow-once" in FLAWS and answers == 5 and not os.path.exists("was-slow"):
            open("was-slow", "w").close()
            time.sleep(float(sys.argv[2]))
        if "mute" not in FLAWS:
            answer(moves[0])
        if "forgets-moves" in FLAWS:
            moves = []
    elif kind == "WELCOME":
        assert "first-seat-only" not in FLAWS or "seat:black" in line, "I play black"
        assert "counts-keys" not in FLAWS or line.count(";") == 2
    elif kind == "OUTCOME":
        has_result = True
        assert "trips-over-result" not in FLAWS
    elif kind not in ("BEGIN", "END", "CURRENT", "ROW", "LAST", "ERROR", "FRAGMENT", "SCORE"):
        assert "knows-all-lines" not in FLAWS or kind == "WINNER", line
