"""Sheep for a person at a terminal."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...console import Console

_WIDTH, _HEIGHT = 70, 20
_CORNERS = {4: (0, 0), 2: (_WIDTH, 0), 3: (_WIDTH, _HEIGHT), 1: (0, _HEIGHT)}
_CENTRE = (_WIDTH // 2, _HEIGHT // 2)
_SIDES = ((4, 25, 2), (2, 34, 3), (3, 43, 1), (1, 52, 4))


def _between(start: tuple[int, int], end: tuple[int, int], count: int) -> Iterator[tuple[int, int]]:
    for share in (step / (count + 1) for step in range(1, count + 1)):
        yield (
            round(start[0] + (end[0] - start[0]) * share),
            round(start[1] + (end[1] - start[1]) * share),
        )


def _places() -> dict[int, tuple[int, int]]:
    places = {0: _CENTRE, **_CORNERS}
    for corner, first, next_corner in _SIDES:
        places |= enumerate(_between(_CORNERS[corner], _CORNERS[next_corner], 9), first)
        places |= enumerate(_between(_CENTRE, _CORNERS[corner], 5), 5 * corner)
    return places


def _describe(sheep: dict[str, Any], targets: list[str]) -> str:
    place = "{owner[0]}{index:<2} on {node:2}, home {target}".format_map(sheep)
    load = "{sheeps1} red, {sheeps2} blue, {flowers} flowers".format_map(sheep)
    dog = f", {sheep['dog'].lower()} dog" if "dog" in sheep else ""
    return f"{place}: {load}{dog}" + (f" -> {' '.join(targets)}" if targets else "")


class SheepConsole(Console):
    how_to_move = "Type a sheep's number and the node to go to, as in: 4 13"
    numbers = ("sheep", "target")

    def draw(self) -> list[str]:
        targets = defaultdict(list)
        for move in self.moves:
            targets[move.data["sheep"]].append(str(move.data["target"]))
        lines = [
            *self._map(),
            "[safe]  +flowers  -mushroom. Homes: 61 at 4, 62 at 2, 63 at 3, 64 at 1",
        ]
        for sheep in (line.data for line in self.state.each("SHEEP") if "owner" in line.data):
            lines.append(_describe(sheep, targets[sheep["index"]]))
        for player in self._lines("PLAYER"):
            banked = f"{player['munchedFlowers']} flowers and {player['stolenSheeps']} sheep"
            lines.append(f"{player['color']} has brought home {banked}")
        dice = " ".join(str(die.data["value"]) for die in self.state.each("DIE"))
        turns = [current.data.get("turn") for current in self.state.each("CURRENT")]
        return [*lines, *(f"Turn {turn} of 60. Dice: {dice}" for turn in turns)]

    def _map(self) -> list[str]:
        safe = {node.data["ID"] for node in self.board.lines if node.data["type"] == "SAVE"}
        contents = {f.data["node"]: f"{f.data['amount']:+}" for f in self.state.each("FLOWERS")}
        for sheep in self._lines("SHEEP"):
            name = f"{sheep['owner'][0]}{sheep['index']}" if "owner" in sheep else "dog"
            contents[sheep["node"]] = name
        canvas = [[" "] * (_WIDTH + 4) for _ in range(_HEIGHT + 2)]
        for node, (x, y) in _places().items():
            label = f"[{node}]" if node in safe else f"({node})"
            canvas[y][x : x + len(label)] = label
            content = " " + contents.get(node, "")
            canvas[y + 1][x : x + len(content)] = content
        return ["".join(row).rstrip() for row in canvas]
