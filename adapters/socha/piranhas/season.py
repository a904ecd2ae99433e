"""The Piranhas season of the seat."""

from turnwire.codecs import Message
from turnwire.engines.piranhas.grid import Move
from turnwire.engines.piranhas.state import State

from ..move_keys import MoveKeys
from ..team_season import TeamSeason
from ..xstream import MalformedMove
from . import lines as bot_lines
from . import wire


class PiranhasSeason(TeamSeason[State]):
    name = "piranhas"
    game_type = wire.GAME_TYPE
    lines = bot_lines.LINES
    move_classes = wire.MOVE_CLASSES
    any_move = bot_lines.move_line(Move(0, 1, "RIGHT"))

    _has_its_form = staticmethod(wire.has_its_form)
    _read_state = staticmethod(wire.read_state)
    _read_move = staticmethod(wire.read_move)
    _played_line = staticmethod(bot_lines.move_line)
    _possible_lines = staticmethod(bot_lines.possible_lines)

    @staticmethod
    def _is_by_mover(element: Message, position: State) -> bool:
        try:
            move = wire.read_move(element)
        except MalformedMove:
            return False
        return position.board[move.y][move.x].startswith(position.player)

    def _describe(self, position: State, played: Move | None) -> Message:
        return bot_lines.write_state(position, played)

    def _write_move(self, keys: MoveKeys) -> Message:
        return wire.write_move("data", bot_lines.read_move(keys))
