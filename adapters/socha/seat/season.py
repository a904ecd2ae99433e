"""`Season`, which knows one year's game for the seat, and the base classes that use an engine."""

import functools
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

import msgspec
from msgspec import Struct

from turnwire.codecs import Catalogue, Message
from turnwire.engines import IllegalMove

from ... import conversation
from ...game import Position
from ...moves import BadMove, MoveRules
from ...seat import Notice, SeatAction
from ..lines import dotted_move
from ..xstream import MalformedMove


class Season(MoveRules):
    """Turns one game's states into the bot's lines, and the bot's moves into elements."""

    name: ClassVar[str]
    game_type: ClassVar[str | None] = None
    lines: ClassVar[Mapping[str, type[Struct]]] = {}
    first_lines: ClassVar[Sequence[Message]] = ()
    last_lines: ClassVar[Sequence[Message]] = ()
    is_known_by_state: ClassVar[bool] = False
    """True for today's games, whose welcome is the same in every season."""

    @classmethod
    @abstractmethod
    def recognises(cls, first_message: Message) -> bool:
        """`first_message` is the `data` of the welcome or of the first state."""

    @classmethod
    def doubt_about(cls, first_message: Message) -> str | None:
        """Why a state that has this game's form cannot be read."""
        return None

    @classmethod
    def move_line(cls, move: Message) -> Message:
        """The server's element for a move (`data` or `lastMove`), however odd, as a bot's MOVE."""
        return dotted_move(move)

    @abstractmethod
    def welcomed(self, welcome: Message) -> list[SeatAction]: ...

    @abstractmethod
    def state_arrived(self, state: Message) -> list[SeatAction]: ...

    @abstractmethod
    def move_requested(self, seat: str | None) -> list[SeatAction]:
        """What to do before the bot is asked."""

    def legal_moves(self) -> Sequence[Message] | None:
        return None


class ContestPosition(Position, Protocol):
    """What the states of the contest's engines have in common."""

    @property
    def scores(self) -> Mapping[Any, int]: ...

    @property
    def turn(self) -> int: ...

    def check(self, move: Any, /) -> object: ...

    def after(self, move: Any, /) -> Self: ...


P = TypeVar("P", bound=ContestPosition)


class EngineSeason(Season, Generic[P]):
    """A season whose engine lists and checks moves.

    The contest does change rules in mid-season, so the engine refuses moves only until the server
    contradicts it.
    """

    any_move: ClassVar[Message]
    """An example for when there is no position."""

    def __init__(self) -> None:
        self.is_trusted = True
        self._position: P | None = None

    @staticmethod
    @abstractmethod
    def _possible_lines(state: P) -> Sequence[Message]: ...

    def move_requested(self, seat: str | None) -> list[SeatAction]:
        if (position := self._position) is None:
            return []
        if is_out_of_turn := seat not in (None, position.player):
            self._position = None  # it would list the opponent's moves
        if position.is_over:
            return self._distrust("it asks for a move although the game is over")
        if is_out_of_turn:
            return self._distrust(
                f"it asks {seat} for a move although it is {position.player}'s turn"
            )
        return []

    def legal_moves(self) -> Sequence[Message] | None:
        return self._possible_lines(self._position) if self._position else None

    def example_move(self) -> Message:
        return (self.legal_moves() or [self.any_move])[0]

    def _check(self, move: Callable[[P], Any], encoded: Message) -> Message:
        """`encoded`, or BadMove if the engine is trusted and refuses the move in its position."""
        if self._position and self.is_trusted:
            try:
                self._position.check(move(self._position))
            except (MalformedMove, IllegalMove) as fault:
                raise BadMove(str(fault), encoded) from None
        return encoded

    def _compare(self, turn: int, expected: object, shown: object) -> list[SeatAction]:
        """`expected` is what the last move leads to, or the reason why we would refuse it."""
        if isinstance(expected, str):
            return self._distrust(f"it took the move before turn {turn}, although {expected}")
        if expected != shown:
            return self._distrust(f"its state at turn {turn} is not what the last move leads to")
        return []

    def _distrust(self, evidence: str) -> list[SeatAction]:
        """Stop refusing moves, with a warning the first time."""
        was_trusted, self.is_trusted = self.is_trusted, False
        text = (
            f"warning: the server contradicts our engine: {evidence}. The rules may have changed, "
            "so from now on moves go unchecked, and the listed moves may be wrong"
        )
        return [Notice(text)] if was_trusted else []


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
    fields = (field for struct in structs for field in msgspec.structs.fields(struct))
    return conversation.line_fields(**{field.encode_name: field.type for field in fields})
