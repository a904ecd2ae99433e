"""What the seats of Blokus and Piranhas share: following the server's states with an engine."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from turnwire.codecs import Message
from turnwire.engines import IllegalMove

from ..game import Position
from ..moves import BadMove
from ..seat import SeatAction, TellBot
from .dotted_moves import dotted_move
from .generic import generic_state, player_to_move
from .messages import field
from .trust import Trust
from .xstream import MalformedMove


class CheckedPosition(Position, Protocol):
    @property
    def turn(self) -> int: ...

    def check(self, move: Any, /) -> object: ...

    def after(self, move: Any, /) -> Self: ...


_P = TypeVar("_P", bound=CheckedPosition)


class EngineSeason(ABC, Generic[_P]):
    first_lines: ClassVar[Sequence[Message]] = ()
    last_lines: ClassVar[Sequence[Message]] = ()
    is_known_by_state: ClassVar[bool] = True
    any_move: ClassVar[Message]
    """An example for when there is no position."""

    def __init__(self) -> None:
        self._seat: str | None = None
        self._state = Message("state")
        self._position: _P | None = None
        self._trust = Trust()

    @staticmethod
    @abstractmethod
    def _has_its_form(state: Message) -> bool: ...

    @staticmethod
    @abstractmethod
    def _read_state(state: Message) -> _P:
        """Raises ValueError."""

    @staticmethod
    @abstractmethod
    def _shows(state: Message, position: _P, previous: Message, before: _P) -> bool:
        """A short cut, which may say no wrongly. `previous` shows `before`, one move earlier."""

    @staticmethod
    @abstractmethod
    def _read_move(element: Message, position: _P) -> Any:
        """The engine's move. Raises MalformedMove or IllegalMove."""

    @staticmethod
    @abstractmethod
    def _played_line(element: Message) -> Message:
        """Raises MalformedMove or IllegalMove."""

    @staticmethod
    @abstractmethod
    def _is_by_mover(element: Message, position: _P) -> bool:
        """Whether the move is made by whoever is to move in that position."""

    @abstractmethod
    def _describe(self, position: _P, last_move: Message | None) -> Message:
        """The GameState block."""

    @staticmethod
    @abstractmethod
    def _possible_lines(state: _P) -> list[Message]: ...

    @abstractmethod
    def _write_move(self, move: Message) -> Message:
        """The bot's MOVE as the server's element, legal or not. Raises BadMove."""

    @classmethod
    def recognises(cls, first_message: Message) -> bool:
        state = first_message.first("state")
        return bool(state and cls._has_its_form(state) and not cls._fault_in(state))

    @classmethod
    def doubt_about(cls, first_message: Message) -> str | None:
        """Why a state that has this game's form cannot be read."""
        state = first_message.first("state")
        return cls._fault_in(state) if state and cls._has_its_form(state) else None

    @classmethod
    def _fault_in(cls, state: Message) -> str | None:
        try:
            cls._read_state(state)
        except ValueError as error:
            return str(error)
        return None

    @classmethod
    def move_line(cls, move: Message) -> Message:
        try:
            return cls._played_line(move)
        except (MalformedMove, IllegalMove):
            return dotted_move(move)

    @property
    def is_trusted(self) -> bool:
        return self._trust.is_intact

    def welcomed(self, welcome: Message) -> list[SeatAction]:
        self._seat = (field(welcome, "color", "team") or "").upper() or None
        return []

    def state_arrived(self, state: Message) -> list[SeatAction]:
        before, self._position = self._position, None
        previous, self._state = self._state, state
        last = state.first("lastMove")
        expected: _P | Exception | None = None
        if before and last:
            try:
                expected = before.after(self._read_move(last, before))
            except (MalformedMove, IllegalMove) as fault:
                expected = fault.with_traceback(None)  # or this frame would be cyclic garbage
            else:
                # Nearly always so, and comparing is much quicker than reading.
                if self._shows(state, expected, previous, before):
                    self._position = expected
                    return [TellBot(self._describe(expected, last))]
        try:
            position = self._position = self._read_state(state)
        except ValueError as error:
            warning = self._trust.lose(f"we cannot read its state ({error})")
            return [TellBot(generic_state(state, player_to_move(state))), *warning]
        actions: list[SeatAction] = [TellBot(self._describe(position, last))]
        if before and last and self._follows(before, last, position):
            actions += self._trust.compare(position.turn, expected, position)
        return actions

    def move_requested(self, seat: str | None) -> list[SeatAction]:
        if (position := self._position) is None:
            return []
        if seat not in (None, position.player):
            self._position = None  # it would list the opponent's moves
        return self._trust.check_request(seat, position.player, position.is_over)

    def legal_moves(self) -> list[Message] | None:
        return self._possible_lines(self._position) if self._position else None

    def encode_move(self, move: Message) -> Message:
        encoded = self._write_move(move)
        if self._position and self.is_trusted:
            try:
                self._position.check(self._read_move(encoded, self._position))
            except (MalformedMove, IllegalMove) as fault:
                raise BadMove(str(fault), encoded) from None
        return encoded

    def example_move(self) -> Message:
        return (self.legal_moves() or [self.any_move])[0]

    def _follows(self, before: _P, last_move: Message, position: _P) -> bool:
        """A step repeats a state, and an excerpt of a game may leave some out."""
        turns = position.turn - before.turn
        return turns == 1 or (turns > 1 and self._is_by_mover(last_move, before))
