"""What a seat needs to know about one season's game."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Protocol

from msgspec import Struct

from turnwire.codecs import Message

from ..moves import MoveRules
from ..seat import SeatAction


class Season(MoveRules, Protocol):
    name: ClassVar[str]
    game_type: ClassVar[str | None]
    lines: ClassVar[Mapping[str, type[Struct]]]
    first_lines: ClassVar[Sequence[Message]]
    last_lines: ClassVar[Sequence[Message]]

    @staticmethod
    def recognises(first_message: Message) -> bool:
        """`first_message` is the `data` of the welcome, or of a state if none came."""

    @staticmethod
    def move_line(move: Message) -> Message:
        """The server's element for a move (`data` or `lastMove`), however odd, as a bot's MOVE."""

    def welcomed(self, welcome: Message) -> Sequence[SeatAction]: ...

    def state_arrived(self, state: Message) -> Sequence[SeatAction]: ...

    def move_requested(self, seat: str | None) -> Sequence[SeatAction]:
        """What to do before the bot is asked."""
