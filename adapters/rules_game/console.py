"""Any `Rules` for a person at a terminal: the text board, and moves by their names."""

import textwrap
from urllib.parse import quote

from turnwire.codecs import Message

from ..console import Console
from ..moves import BadMove
from .notation import written_name

_COMMANDS = ("board", "moves", "help")
_MOST_MOVES_UNASKED = 40


class RulesConsole(Console):
    how_to_move = "Type a move as it is listed"

    def draw(self) -> list[str]:
        last = [f"{m.get('seat')} played {m.get('name')}." for m in self._lines("LAST")]
        return [*last, *(str(row.get("text", "")) for row in self._lines("TEXT"))]

    def parse(self, text: str) -> str | None:
        is_command = text.lower() in _COMMANDS and text not in map(self.spell, self.moves)
        return None if is_command or not text else f"name:{quote(text, safe='')}"

    def spell(self, move: Message) -> str:
        try:
            return written_name(move)
        except BadMove:
            return super().spell(move)

    def answer(self, command: str) -> list[str]:
        return self._listed() if command == "moves" and self.moves else super().answer(command)

    def show(self, message: Message) -> list[str]:
        lines = super().show(message)
        if message.type == "Board":
            summary = (message.first("GAME") or message).data.get("summary", "")
            return textwrap.wrap(str(summary), 79)
        if message.type == "MOVE_REQUEST" and not self._error:
            is_short = len(self.moves) <= _MOST_MOVES_UNASKED
            many = [f"There are {len(self.moves)} moves; type moves to list them."]
            return [*lines, *(self._listed() if is_short else many)]
        return lines

    def _listed(self) -> list[str]:
        """Bars part the moves, as a name may hold spaces and commas."""
        rows = ["Moves:"]
        for index, name in enumerate(map(self.spell, self.moves)):
            if index and len(rows[-1]) + len(name) > 76:
                rows.append(f"       {name}")
            else:
                rows[-1] += f" | {name}" if index else f" {name}"
        return rows
