"""Blokus for a person at a terminal."""

import re
import textwrap
from collections.abc import Iterator

from turnwire.codecs import Message
from turnwire.codecs.shapes import spell
from turnwire.engines.blokus.grid import SIZE
from turnwire.engines.blokus.pieces import ROTATIONS, SHAPES, outline

from ...console import Console

_MOVE = re.compile(r"(\w+) (-?\d+) (-?\d+)(?: (?!FLIP\b)([A-Z]+))?( FLIP)?")
_WIDTH = 78


class BlokusConsole(Console):
    how_to_move = (
        "Type a piece, the x and y of its top left, and if you like right, mirror or left, and "
        "flip, as in: pento_l 7 0 right flip. Or type skip. A piece's name alone shows it turned"
    )

    def draw(self) -> list[str]:
        last = {
            (int(x), int(y))
            for line in self.state.each("LAST")
            for x, y in zip(line.data.get("xs", ()), line.data.get("ys", ()), strict=True)
        }
        lines = ["  " + "".join(f"{x:3}" for x in range(SIZE))]
        for y, row in enumerate(self.state.each("ROW")):
            cells = enumerate(row.data["cells"])
            drawn = (f"({cell})" if (x, y) in last else f" {cell} " for x, cell in cells)
            lines.append(f"{y:2} {''.join(drawn)}".rstrip())
        for color in self._lines("COLOR"):
            out = "" if spell(color["inGame"]) == "true" else ", out"
            left = " ".join(color.get("pieces", ["nothing"]))
            text = f"{color['color']} ({color['team']}, {color['score']} points{out}) has {left}"
            lines += textwrap.wrap(text, _WIDTH, subsequent_indent="    ")
        for turn in self._lines("TURN"):
            scores = ", ".join("{team} {score}".format_map(t.data) for t in self.state.each("TEAM"))
            start = f", starting with {turn['startPiece']}" if int(turn["round"]) == 1 else ""
            lines.append(f"{scores}. Round {turn['round']}: {turn['color']} to move{start}")
        return lines

    def parse(self, text: str) -> str | None:
        words = " ".join(re.split(r"[\s,;]+", text.upper()))
        if words == "SKIP":
            return "skip:true"
        if not (typed := _MOVE.fullmatch(words)):
            return super().parse(text)
        kind, x, y, rotation, flip = typed.groups()
        flipped = spell(bool(flip))
        return f"kind:{kind};rotation:{rotation or 'NONE'};isFlipped:{flipped};x:{x};y:{y}"

    def spell(self, move: Message) -> str:
        data = move.data
        if "skip" in data:
            return "skip"
        if not data.keys() >= {"kind", "rotation", "isFlipped", "x", "y"}:
            return super().spell(move)
        turned = _turned(spell(data["rotation"]), spell(data["isFlipped"]) == "true")
        return f"{data['kind']} {data['x']} {data['y']} {turned}".lower().rstrip()

    def answer(self, command: str) -> list[str]:
        if (kind := command.upper()) in SHAPES:
            moves = [self.spell(move) for move in self.moves if move.data.get("kind") == kind]
            return [*_gallery(kind), ", ".join(moves) or "It cannot be laid just now."]
        if command == "moves" and self.moves:
            return [", ".join(map(self.spell, self.moves))]
        return super().answer(command)


def _turned(rotation: str, is_flipped: bool) -> str:
    words = [rotation.lower()] * (rotation != "NONE") + ["flip"] * is_flipped
    return " ".join(words)


def _gallery(kind: str) -> Iterator[str]:
    """The piece in all eight spellings, four side by side."""
    for is_flipped in (False, True):
        yield "".join(f"{_turned(r, is_flipped) or 'as it is':14}" for r in ROTATIONS).rstrip()
        outlines = [outline(kind, rotation, is_flipped) for rotation in ROTATIONS]
        for y in range(max(squares[-1][1] for squares in outlines) + 1):
            marks = ("# " if (x, y) in squares else "  " for squares in outlines for x in range(7))
            yield "".join(marks).rstrip()
