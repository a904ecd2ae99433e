"""Answers RULES_REQUEST with Piranhas's rules, written from specs/ and without our engine.

Its argument names a mistake to make, or a format.
"""

import json
import sys

FLAW = sys.argv[1] if sys.argv[1:] else ""
NAMES = ("UP", "UP_RIGHT", "RIGHT", "DOWN_RIGHT", "DOWN", "DOWN_LEFT", "LEFT", "UP_LEFT")
STEPS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
TEAMS = ("ONE", "TWO")


def moves(board, team):
    enemy = TEAMS[team == "ONE"]
    all_fish = [square for square, field in board.items() if field.startswith(TEAMS)]
    for (x, y), fish in board.items():
        if not fish.startswith(team):
            continue
        for name, (dx, dy) in zip(NAMES, STEPS, strict=True):
            far = sum((a - x) * dy == (b - y) * dx for a, b in all_fish)
            *between, target = (board.get((x + i * dx, y + i * dy)) for i in range(1, far + 1))
            if target is None or target.startswith((team, "SQUID")):
                continue
            if FLAW == "jumps" or not any(field.startswith(enemy) for field in between):
                yield (x, y), name, (x + far * dx, y + far * dy)


def swarms(board, team):
    left = {square for square, field in board.items() if field.startswith(team)}
    weights = []
    while left:
        swarm = [left.pop()]
        for x, y in swarm:
            near = left & {(x + dx, y + dy) for dx, dy in STEPS}
            left -= near
            swarm += near
        weights.append(sum(" SML".index(board[square][-1]) for square in swarm))
    return weights


def result(board, turn, first):
    weights = [swarms(board, team) for team in TEAMS]
    one, two = (max(each, default=-1) for each in weights)
    united = [team for team, each in zip(TEAMS, weights, strict=True) if len(each) == 1]
    if FLAW == "credits the mover" and len(united) == 2:
        first = first or TEAMS[1 - turn % 2]
    first = first or (united[0] if united else None)
    is_blocked = FLAW != "never blocked" and not any(moves(board, TEAMS[turn % 2]))
    ends_by_union = bool(united) and (turn % 2 == 0 or FLAW == "ends at once")
    winner = "ONE" if one > two else "TWO" if two > one else first if united else None
    is_excused = turn == 60 and FLAW == "counts points at the end"
    if is_blocked and not is_excused and (not united or FLAW == "block beats union"):
        winner = TEAMS[1 - turn % 2]
    if FLAW == "union wins" and len(united) == 1:
        winner = united[0]
    if FLAW == "draws ties" and one == two:
        winner = None
    return {
        "turn": turn,
        "over": ends_by_union or is_blocked or turn >= (62 if FLAW == "long" else 60),
        "scores": [one, two],
        "fields": list(board.values()),
        "firstUnion": first or "NONE",
        "winner": winner or "NONE",
    }


def write(kind, fields):
    if FLAW == "json":
        print(json.dumps({"type": kind, "data": fields}))
        return
    if start := fields.pop("from", None):
        fields |= {"from.x": start["x"], "from.y": start["y"]}
    texts = {k: ",".join(map(str, v)) if isinstance(v, list) else v for k, v in fields.items()}
    print(f"{kind}|" + ";".join(f"{key}:{text}" for key, text in texts.items()))


def answer(board, turn, first):
    is_over = result(board, turn, first)["over"]
    for start, name, end in [] if is_over else moves(board, TEAMS[turn % 2]):
        after = board | {start: "EMPTY", end: board[start]}
        move = {"from": {"x": start[0], "y": start[1]}, "direction": name}
        write("LEGAL", move | result(after, turn + 1, first))
    write("RULES_END", {})
    sys.stdout.flush()


def lines():
    for text in sys.stdin:
        if FLAW == "json":
            message = json.loads(text)
            for line in message["data"].get("#lines", [message]):
                yield line["type"], line["data"]
        else:
            kind, _, rest = text.strip().partition("|")
            pairs = (pair.partition(":") for pair in rest.split(";"))
            yield kind, {k: v.split(",") if "," in v else v for k, _, v in pairs}


for kind, fields in lines():
    if kind == "CURRENT":
        board, turn, first = {}, int(fields["turn"]), None
    elif kind == "ROW":
        board |= {(x, int(fields["y"])): field for x, field in enumerate(fields["fields"])}
    elif kind == "TEAM" and fields["firstUnion"] in ("true", True):
        first = fields["team"]
    elif kind == "RULES_REQUEST":
        answer(board, turn, first)
