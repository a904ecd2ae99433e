"""What lets a Python bot, or a built-in player, think with a game's engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from turnwire.codecs import Message


class Position(Protocol):
    """An engine's state. It never changes, so keeping one is all the copying a search needs."""

    @property
    def player(self) -> str:
        """The seat to move."""

    @property
    def is_over(self) -> bool: ...

    def legal_moves(self) -> Sequence[Any]: ...

    def after(self, move: Any, /) -> "Position":
        """Raises IllegalMove."""


@dataclass(frozen=True)
class Model:
    read_position: Callable[[Message, Message], Position]
    """From the conversation's Board block (empty in most games) and a GameState block."""

    move_line: Callable[[Any], Message]
    """One of the engine's moves as the MOVE that a bot writes."""
