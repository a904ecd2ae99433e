"""The map, and distances on it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal

Terrain = Literal["GRASS", "SAVE", "HOME1", "HOME2"]

CENTRE = 0
OPPOSITE_HOME = {61: 63, 63: 61, 62: 64, 64: 62}


class Board:
    def __init__(self, terrain: Mapping[int, Terrain], neighbours: Mapping[int, Sequence[int]]):
        self.terrain = terrain
        self.neighbours = neighbours
        self._distances: dict[int, dict[int, int]] = {}
        self._rings: dict[tuple[int, int], list[int]] = {}

    def distance(self, start: int, end: int) -> int | None:
        return self._distances_from(start).get(end)

    def nodes_at(self, start: int, distance: int) -> Sequence[int]:
        if (start, distance) not in self._rings:
            found = self._distances_from(start).items()
            self._rings[start, distance] = sorted(node for node, d in found if d == distance)
        return self._rings[start, distance]

    def _distances_from(self, start: int) -> dict[int, int]:
        if start not in self._distances:
            distances = {start: 0}
            queue = [start]
            for node in queue:
                for neighbour in self.neighbours.get(node, ()):
                    if neighbour not in distances and neighbour in self.terrain:
                        distances[neighbour] = distances[node] + 1
                        queue.append(neighbour)
            self._distances[start] = distances
        return self._distances[start]


def _standard_board() -> Board:
    spokes = [[*range(5 * end, 5 * end + 5), end] for end in (1, 2, 3, 4)]
    hub = [[CENTRE, spoke[0]] for spoke in spokes]
    ring = [4, *range(25, 34), 2, *range(34, 43), 3, *range(43, 52), 1, *range(52, 61), 4]
    homes = [[61, 4], [62, 2], [63, 3], [64, 1]]
    neighbours: dict[int, list[int]] = {node: [] for node in range(65)}
    for path in (*spokes, ring, *homes, *hub):
        for here, there in pairwise(path):
            neighbours[here].append(there)
            neighbours[there].append(here)
    # The official server lists them as its hash set of 16 buckets holds them.
    for nodes in neighbours.values():
        nodes.sort(key=lambda node: node % 16)
    terrain: dict[int, Terrain] = dict.fromkeys(neighbours, "GRASS")
    for node in (7, 12, 17, 22, 28, 30, 37, 39, 46, 48, 55, 57):
        terrain[node] = "SAVE"
    terrain |= {61: "HOME2", 62: "HOME1", 63: "HOME2", 64: "HOME1"}
    return Board(terrain, neighbours)


STANDARD_BOARD = _standard_board()
