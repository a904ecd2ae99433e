"""What a seat needs to know about one season's game."""

import functools
from collections.abc import Mapping, Sequence
from typing import ClassVar, Protocol

import msgspec
from msgspec import Struct

from turnwire.codecs import Catalogue, Message

from .. import conversation
from ..moves import MoveRules
from ..seat import SeatAction


class Season(MoveRules, Protocol):
    name: ClassVar[str]
    game_type: ClassVar[str | None]
    lines: ClassVar[Mapping[str, type[Struct]]]
    first_lines: ClassVar[Sequence[Message]]
    last_lines: ClassVar[Sequence[Message]]
    is_known_by_state: ClassVar[bool]
    """Today's welcome is the same in every season."""

    @classmethod
    def recognises(cls, first_message: Message) -> bool:
        """`first_message` is the `data` of the welcome or of the first state."""

    @classmethod
    def move_line(cls, move: Message) -> Message:
        """The server's element for a move (`data` or `lastMove`), however odd, as a bot's MOVE."""

    def welcomed(self, welcome: Message) -> Sequence[SeatAction]: ...

    def state_arrived(self, state: Message) -> Sequence[SeatAction]: ...

    def move_requested(self, seat: str | None) -> Sequence[SeatAction]:
        """What to do before the bot is asked."""


@functools.cache
def catalogue_of(*seasons: type[Season]) -> Catalogue:
    """The bot's format is set up before the game is known, so it must serve any of them."""
    lines: dict[str, type[Struct]] = {}
    for season in seasons:
        for name, struct in season.lines.items():
            lines[name] = _merged(lines[name], struct) if name in lines else struct
    return conversation.catalogue(lines)


def _merged(*structs: type[Struct]) -> type[Struct]:
    """Where two seasons have a key in the same line, it is of the same type."""
    fields = {field.name: field for struct in structs for field in msgspec.structs.fields(struct)}
    return msgspec.defstruct(
        structs[0].__name__,
        [(name, field.type) for name, field in fields.items()],
        rename={name: field.encode_name for name, field in fields.items()},
    )
