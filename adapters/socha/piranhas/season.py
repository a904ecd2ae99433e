"""Piranhas for the bot."""

from collections.abc import Mapping
from typing import ClassVar

from msgspec import Struct

from turnwire.codecs import Message
from turnwire.engines.piranhas.grid import Move
from turnwire.engines.piranhas.state import State

from ..dotted_moves import move_element
from ..engine_season import EngineSeason
from ..move_keys import MoveKeys
from ..xstream import MalformedMove
from . import lines as bot_lines
from . import wire


class PiranhasSeason(EngineSeason[State]):
    name: ClassVar[str] = "piranhas"
    game_type: ClassVar[str | None] = wire.GAME_TYPE
    lines: ClassVar[Mapping[str, type[Struct]]] = bot_lines.LINES
    any_move = bot_lines.move_line(Move(0, 1, "RIGHT"))

    _has_its_form = staticmethod(wire.has_its_form)
    _read_state = staticmethod(wire.read_state)
    _possible_lines = staticmethod(bot_lines.possible_lines)

    @staticmethod
    def _shows(state: Message, position: State, previous: Message, before: State) -> bool:
        return wire.write_state(position, state.first("lastMove")) == state

    @staticmethod
    def _read_move(element: Message, position: State) -> Move:
        return wire.read_move(element)

    @staticmethod
    def _played_line(element: Message) -> Message:
        return bot_lines.move_line(wire.read_move(element))

    @staticmethod
    def _is_by_mover(element: Message, position: State) -> bool:
        move = _readable(element)
        return move is not None and position.board[move.y][move.x].startswith(position.player)

    def _describe(self, position: State, last_move: Message | None) -> Message:
        return bot_lines.write_state(position, _readable(last_move) if last_move else None)

    def _write_move(self, move: Message) -> Message:
        keys = MoveKeys(move)
        if "class" in keys and keys.text("class") not in wire.MOVE_CLASSES:
            return move_element(move)
        return wire.write_move(bot_lines.read_move(keys))


def _readable(element: Message) -> Move | None:
    try:
        return wire.read_move(element)
    except MalformedMove:
        return None
