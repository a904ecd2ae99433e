"""A sheep bot that reads the state: it takes the move that gains most right now.

Run it with:   xml_proxy --engine sheep -- python sheep_bot.py
"""

import sys
from collections import defaultdict

Fields = dict[str, str]


def gain(move: Fields, state: dict[str, list[Fields]]) -> int:
    """Put your own idea here."""
    mover = next(sheep for sheep in state["SHEEP"] if sheep["index"] == move["sheep"])
    if move["target"] == mover["target"]:
        captives = mover["sheeps2" if mover["owner"] == "RED" else "sheeps1"]
        return 2 * int(mover["flowers"]) + 8 * int(captives)
    flowers = [
        int(patch["amount"]) for patch in state["FLOWERS"] if patch["node"] == move["target"]
    ]
    prey = [sheep for sheep in state["SHEEP"] if sheep["node"] == move["target"]]
    return 2 * sum(flowers) + sum(8 + 2 * int(sheep["flowers"]) for sheep in prey)


def main() -> None:
    state: dict[str, list[Fields]] = defaultdict(list)
    for line in sys.stdin:
        kind, _, payload = line.strip().partition("|")
        if kind == "BEGIN" and payload == "GameState":
            state.clear()
        elif kind == "MOVE_REQUEST":
            move = max(state["MOVE"], key=lambda move: gain(move, state))
            print(f"MOVE|sheep:{move['sheep']};target:{move['target']}", flush=True)
        elif ":" in payload:
            state[kind].append(dict(field.split(":") for field in payload.split(";")))


if __name__ == "__main__":
    main()
