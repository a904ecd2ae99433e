"""A built-in Gomoku player that lengthens its own lines and cuts the opponent's."""

from collections.abc import Sequence
from random import Random

from turnwire.codecs import Message
from turnwire.engines.gomoku import SIZE

_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def longest_line(state: Message, moves: Sequence[Message], random: Random) -> Message:
    rows = [row.data["cells"] for row in state.each("ROW")]
    other = "W" if next(state.each("CURRENT")).data["player"] == "black" else "B"
    stones = {(x, y): rows[x][y] for x in range(SIZE) for y in range(SIZE) if rows[x][y] != "."}
    worth: dict[tuple[int, int], float] = {}
    for (x, y), stone in stones.items():
        for dx, dy in (*_DIRECTIONS, *((-dx, -dy) for dx, dy in _DIRECTIONS)):
            point = (x - dx, y - dy)
            length = _run(stones, point, dx, dy, stone) + _run(stones, point, -dx, -dy, stone)
            # Five of our own come before stopping the opponent's five.
            gain = 10**length * (0.5 if stone == other else 1 if length < 4 else 100)
            worth[point] = max(worth.get(point, 0), gain)
    by_point = {(int(move.data["x"]), int(move.data["y"])): move for move in moves}
    best = max(worth.get(point, 0) for point in by_point)
    return random.choice([move for point, move in by_point.items() if worth.get(point, 0) == best])


def _run(
    stones: dict[tuple[int, int], str], start: tuple[int, int], dx: int, dy: int, stone: str
) -> int:
    length = 0
    while stones.get((start[0] + (length + 1) * dx, start[1] + (length + 1) * dy)) == stone:
        length += 1
    return length
