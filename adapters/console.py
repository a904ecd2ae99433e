"""The bot's conversation for a person: a readable position and a prompt."""

import re
from collections.abc import Sequence
from typing import Any

from turnwire.codecs import Message
from turnwire.codecs.shapes import spell


class Console:
    """A text interface that works for any game. A game may override `draw`, `parse` and `spell`."""

    how_to_move = "Type a move's fields, as in key:value;key:value"
    numbers: tuple[str, ...] = ()
    """If a move is just these keys, a person types their numbers in this order."""

    def __init__(self) -> None:
        self.seat = ""
        self.board = Message("Board")
        self.state = Message("GameState")
        self.moves: Sequence[Message] = ()
        self._error: str | None = None

    def draw(self) -> list[str]:
        return [f"{line.type} {_fields(line)}" for line in self.state.lines]

    def picture(self) -> list[str]:
        """The position for somebody who has not followed the game."""
        return self.draw()

    def parse(self, text: str) -> str | None:
        """The fields of the move that the person typed, in pipe syntax; None for other text."""
        words = re.split(r"[\s,;]+", text)
        if len(words) == len(self.numbers) and all(word.isdecimal() for word in words):
            return ";".join(map(":".join, zip(self.numbers, words, strict=True)))
        return text if ":" in text else None

    def spell(self, move: Message) -> str:
        """A move as the person would type it."""
        return " ".join(str(move.data.get(key)) for key in self.numbers) or _fields(move)

    def answer(self, command: str) -> list[str]:
        """The reply to a line that is not a move."""
        if command == "moves":
            return ["  ".join(map(self.spell, self.moves)) or "No moves are listed just now."]
        if command == "board":
            return self.draw()
        return [f"{self.how_to_move}. Also: board, moves, help"]

    def show(self, message: Message) -> list[str]:
        """The lines to print for one message of the conversation."""
        match message.type:
            case "WELCOME":
                self.seat = message.data.get("seat", "")
                limit = message.data.get("timeLimit")
                clock = f", with {limit / 1000:g} s for each move" if limit else ""
                return [f"You play {self.seat}{clock}. {self.answer('help')[0]}"]
            case "Board":
                self.board = message
            case "GameState":
                self.state, self.moves, self._error = message, (), None
            case "LegalMoves":
                self.moves = message.lines
            case "ERROR":
                # An error that ends the game is in the log already; show only a refusal.
                self._error = message.data["message"]
            case "MOVE_REQUEST":
                return [self._error] if self._error else ["", *self.draw()]
            case "Result":
                verdict = {"win": "You win.", "loss": "You lose.", "draw": "It is a draw."}
                return ["", *self.draw(), verdict.get(message.lines[-1].data["result"], "")]
        return []

    def _lines(self, name: str) -> list[dict[str, Any]]:
        """The fields of each such line in the state."""
        return [line.data for line in self.state.each(name)]

    def _final_scores(self, result: Message) -> str:
        return ", ".join(f"{s.data['seat']} {s.data['parts'][-1]}" for s in result.each("SCORE"))


def _fields(line: Message) -> str:
    values = (
        (k, ",".join(map(spell, v)) if isinstance(v, list) else v) for k, v in line.data.items()
    )
    return ";".join(f"{key}:{spell(value)}" for key, value in values)
