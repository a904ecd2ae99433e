"""Blokus for the bot."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.engines.blokus.pieces import Move
from turnwire.engines.blokus.state import COLORS, State

from ...moves import BadMove
from ..dotted_moves import move_element
from ..engine_season import EngineSeason
from ..messages import field, turn_of
from ..move_keys import MoveKeys
from ..xstream import MalformedMove
from . import lines as bot_lines
from . import wire
from .changes import shows


class BlokusSeason(EngineSeason[State]):
    name: ClassVar[str] = "blokus"
    game_type: ClassVar[str | None] = wire.GAME_TYPE
    lines: ClassVar[Mapping[str, type[Struct]]] = bot_lines.LINES
    any_move = Message(
        "MOVE", {"kind": "PENTO_L", "rotation": "NONE", "isFlipped": "false", "x": "7", "y": "0"}
    )

    _has_its_form = staticmethod(wire.has_its_form)
    _read_state = staticmethod(wire.read_state)
    _possible_lines = staticmethod(bot_lines.possible_lines)
    _shows = staticmethod(shows)
    _foreseen: State | None = None

    def lines_to_come(self) -> Sequence[Message]:
        """The opponent's piece can take moves away from our next colour, but never add one."""
        position, foreseen, self._foreseen = self._position, self._foreseen, self._position
        if position is None or position is foreseen or position.player == self._seat:
            return ()
        return bot_lines.possible_lines(replace(position, turn=position.turn + 1))

    @staticmethod
    def _read_move(element: Message, position: State) -> Move:
        return wire.read_move_in(element, position)

    @staticmethod
    def _played_line(element: Message) -> Message:
        return bot_lines.move_line(wire.read_move(element)[1])

    @staticmethod
    def _is_by_mover(element: Message, position: State) -> bool:
        return field(element.first("piece") or element, "color") == position.color

    def _describe(self, position: State, last_move: Message | None) -> Message:
        last = None
        with contextlib.suppress(MalformedMove, IllegalMove):
            last = wire.read_move(last_move) if last_move else None
        return bot_lines.write_state(position, self._seat, last)

    def _write_move(self, move: Message) -> Message:
        keys = MoveKeys(move)
        if "class" in keys and keys.text("class") not in (wire.SET_MOVE, wire.SKIP_MOVE):
            return move_element(move)
        color, chosen = bot_lines.read_move(keys)
        try:
            return wire.write_move("data", color or COLORS[turn_of(self._state) % 4], chosen)
        except ValueError:
            raise BadMove("the server has not said whose turn it is; add a color") from None
