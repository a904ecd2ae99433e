"""Gomoku for a person at a terminal."""

from turnwire.engines.gomoku import SIZE

from ..console import Console

_STONES = str.maketrans("BW", "XO")


class GomokuConsole(Console):
    how_to_move = "Black is X and white is O. Type a row and a column, as in: 7 7"
    numbers = ("x", "y")

    def draw(self) -> list[str]:
        last = {(line.data["x"], line.data["y"]) for line in self.state.each("LAST")}
        lines = ["  " + "".join(f"{y:3}" for y in range(SIZE))]
        for x, row in enumerate(self.state.each("ROW")):
            cells = enumerate(row.data["cells"].translate(_STONES))
            drawn = (f"({cell})" if (x, y) in last else f" {cell} " for y, cell in cells)
            lines.append(f"{x:2} {''.join(drawn)}".rstrip())
        return lines
