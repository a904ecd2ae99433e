"""`TeamSeason`, the base class of the seasons on today's server: Blokus and Piranhas."""

import contextlib
from abc import abstractmethod
from typing import Any, ClassVar

from turnwire.codecs import Message
from turnwire.engines import IllegalMove

from ...seat import SeatAction, TellBot
from ..lines import MoveKeys, dotted_move, move_element
from ..messages import seat_in
from ..xstream import MalformedMove
from .generic import generic_state, player_to_move
from .season import EngineSeason, P


class TeamSeason(EngineSeason[P]):
    """Reads each state into the engine, and checks that it follows from the one before."""

    is_known_by_state = True
    move_classes: ClassVar[tuple[str, ...]]

    def __init__(self) -> None:
        super().__init__()
        self._seat: str | None = None
        self._state = Message("state")

    @staticmethod
    @abstractmethod
    def _has_its_form(state: Message) -> bool: ...

    @staticmethod
    @abstractmethod
    def _read_state(state: Message) -> P:
        """Raises ValueError."""

    @staticmethod
    @abstractmethod
    def _read_move(move: Message) -> Any:
        """What the element says. Raises MalformedMove or IllegalMove."""

    @staticmethod
    def _move_in(played: Any, state: P) -> Any:
        """The engine's move for what `_read_move` gave. Raises IllegalMove."""
        return played

    @staticmethod
    @abstractmethod
    def _played_line(played: Any, /) -> Message: ...

    @staticmethod
    @abstractmethod
    def _is_by_mover(element: Message, position: P) -> bool:
        """Whether the move is made by whoever is to move in that position."""

    @abstractmethod
    def _describe(self, position: P, played: Any) -> Message:
        """The GameState block. `played` is None if there is no last move that can be read."""

    @abstractmethod
    def _write_move(self, keys: MoveKeys) -> Message:
        """The bot's MOVE as the server's element, legal or not. Raises BadMove."""

    @classmethod
    def recognises(cls, first_message: Message) -> bool:
        state = first_message.first("state")
        return bool(state and cls._has_its_form(state) and not cls.doubt_about(first_message))

    @classmethod
    def doubt_about(cls, first_message: Message) -> str | None:
        if (state := first_message.first("state")) and cls._has_its_form(state):
            try:
                cls._read_state(state)
            except ValueError as error:
                return str(error)
        return None

    @classmethod
    def move_line(cls, move: Message) -> Message:
        with contextlib.suppress(MalformedMove, IllegalMove):
            return cls._played_line(cls._read_move(move))
        return dotted_move(move)

    def welcomed(self, welcome: Message) -> list[SeatAction]:
        self._seat = seat_in(welcome)
        return []

    def state_arrived(self, state: Message) -> list[SeatAction]:
        before, self._position, self._state = self._position, None, state
        try:
            position = self._position = self._read_state(state)
        except ValueError as error:
            warning = self._distrust(f"we cannot read its state ({error})")
            return [TellBot(generic_state(state, player_to_move(state))), *warning]
        last, played = state.first("lastMove"), None
        try:
            played = last and self._read_move(last)
            expected: object = before and played and before.after(self._move_in(played, before))
        except (MalformedMove, IllegalMove) as fault:
            expected = str(fault)
        description = TellBot(self._describe(position, played))
        # A step repeats a state, and an excerpt of a game may leave some out.
        turns = position.turn - before.turn if before else 0
        if before and last and (turns == 1 or (turns > 1 and self._is_by_mover(last, before))):
            return [description, *self._compare(position.turn, expected, position)]
        return [description]

    def encode_move(self, move: Message) -> Message:
        keys = MoveKeys(move)
        is_known = "class" not in keys or keys.text("class") in self.move_classes
        encoded = self._write_move(keys) if is_known else move_element(move)
        return self._check(lambda now: self._move_in(self._read_move(encoded), now), encoded)
