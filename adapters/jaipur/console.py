"""Jaipur for a person at a terminal."""

from turnwire.codecs import Message

from ..console import Console
from ..moves import BadMove
from . import picture
from .lines import view_of_block
from .notation import HOW_TO_MOVE, move_line, move_words, read_move, read_words


class JaipurConsole(Console):
    how_to_move = HOW_TO_MOVE

    def draw(self) -> list[str]:
        if not self.state.lines:
            return []
        view = view_of_block(self.state)
        return [*picture.news(view), *picture.table(view), *picture.hand(view)]

    def parse(self, text: str) -> str | None:
        try:
            move = read_words(text)
        except BadMove:
            return None
        if move is None:
            return super().parse(text) if ":" in text else None
        fields = move_line(move).data.items()
        return ";".join(f"{k}:{','.join(v) if isinstance(v, list) else v}" for k, v in fields)

    def spell(self, move: Message) -> str:
        try:
            return move_words(read_move(move))
        except BadMove:
            return super().spell(move)

    def answer(self, command: str) -> list[str]:
        if command == "moves" and self.moves:
            return picture.choices(list(map(read_move, self.moves)))
        try:
            read_words(command)
        except BadMove as fault:
            return [str(fault)]
        return super().answer(command)

    def show(self, message: Message) -> list[str]:
        lines = super().show(message)
        if message.type == "GameState":
            # The position is drawn only in our turn, which would hide what our own move brought.
            view = view_of_block(message)
            return [] if view.is_over or view.player == view.seat else picture.news(view)
        return lines
