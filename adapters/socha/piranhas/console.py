"""Piranhas for a person at a terminal."""

import re

from turnwire.codecs import Message
from turnwire.engines.piranhas.grid import SIZE
from turnwire.engines.piranhas.state import LAST_TURN

from ...console import Console

_MOVE = re.compile(r"(-?\d+) (-?\d+) ([A-Z]+)(?:[ _-]([A-Z]+))?")
_MARKS = {"EMPTY": ".", "SQUID": "#"} | {
    f"{team}_{size}": f"{letter}{weight}"
    for team, letter in (("ONE", "O"), ("TWO", "t"))
    for weight, size in enumerate("SML", 1)
}


class PiranhasConsole(Console):
    how_to_move = "Type a fish's x and y and a direction, as in: 0 1 up_right"

    def draw(self) -> list[str]:
        # UP is towards greater y, so the last row is drawn first.
        lines = [
            f"{row.data['y']} " + "".join(f"{_MARKS[name]:>3}" for name in row.data["fields"])
            for row in reversed(list(self.state.each("ROW")))
        ]
        lines.append("  " + "".join(f"{x:3}" for x in range(SIZE)))
        lines.append("O is a fish of ONE and t one of TWO, each with its weight. # is a squid.")
        lines += [f"Last move: {self.spell(last)}" for last in self.state.each("LAST")]
        scores = ", ".join("{team} {score}".format_map(t.data) for t in self.state.each("TEAM"))
        for current in self.state.each("CURRENT"):
            lines.append(
                f"Turn {current.data.get('turn')} of {LAST_TURN}. Heaviest swarms: {scores}"
            )
        return lines

    def parse(self, text: str) -> str | None:
        if not (typed := _MOVE.fullmatch(" ".join(re.split(r"[\s,;]+", text.upper())))):
            return super().parse(text)
        x, y, *direction = filter(None, typed.groups())
        return f"from.x:{x};from.y:{y};direction:{'_'.join(direction)}"

    def spell(self, move: Message) -> str:
        match move.data:
            case {"from": {"x": x, "y": y}, "direction": str(direction)}:
                return f"{x} {y} {direction.lower()}"
        return super().spell(move)
