"""The Piranhas season of the seat."""

from turnwire.codecs import Message
from turnwire.engines.piranhas.grid import Move
from turnwire.engines.piranhas.state import State

from ..lines import MoveKeys
from ..seat.team_season import TeamSeason
from ..xstream import MalformedMove
from . import lines as bot_lines
from . import messages


class PiranhasSeason(TeamSeason[State]):
    name = "piranhas"
    game_type = messages.GAME_TYPE
    lines = bot_lines.LINES
    move_classes = messages.MOVE_CLASSES
    any_move = bot_lines.move_line(Move(0, 1, "RIGHT"))

    _has_its_form = staticmethod(messages.has_its_form)
    _read_state = staticmethod(messages.read_state)
    _read_move = staticmethod(messages.read_move)
    _played_line = staticmethod(bot_lines.move_line)
    _possible_lines = staticmethod(bot_lines.possible_lines)

    @staticmethod
    def _is_by_mover(element: Message, position: State) -> bool:
        try:
            move = messages.read_move(element)
        except MalformedMove:
            return False
        return position.board[move.y][move.x].startswith(position.player)

    def _describe(self, position: State, played: Move | None) -> Message:
        return bot_lines.write_state(position, played)

    def _write_move(self, keys: MoveKeys) -> Message:
        return messages.write_move("data", bot_lines.read_move(keys))
