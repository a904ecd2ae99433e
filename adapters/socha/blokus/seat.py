"""The Blokus season of the seat."""

from turnwire.codecs import Message
from turnwire.engines.blokus.pieces import Move
from turnwire.engines.blokus.state import COLORS, State

from ...moves import BadMove
from ..lines import MoveKeys
from ..messages import field, turn_of
from ..seat.team_season import TeamSeason
from . import lines as bot_lines
from . import messages


class BlokusSeason(TeamSeason[State]):
    name = "blokus"
    game_type = messages.GAME_TYPE
    lines = bot_lines.LINES
    move_classes = (messages.SET_MOVE, messages.SKIP_MOVE)
    any_move = Message(
        "MOVE", {"kind": "PENTO_L", "rotation": "NONE", "isFlipped": "false", "x": "7", "y": "0"}
    )

    _has_its_form = staticmethod(messages.has_its_form)
    _read_state = staticmethod(messages.read_state)
    _read_move = staticmethod(messages.read_move)
    _move_in = staticmethod(messages.move_in)
    _possible_lines = staticmethod(bot_lines.possible_lines)

    @staticmethod
    def _played_line(played: tuple[str | None, Move]) -> Message:
        return bot_lines.move_line(played[1])

    @staticmethod
    def _is_by_mover(element: Message, position: State) -> bool:
        return field(element.first("piece") or element, "color") == position.color

    def _describe(self, position: State, played: tuple[str | None, Move] | None) -> Message:
        return bot_lines.write_state(position, self._seat, played)

    def _write_move(self, keys: MoveKeys) -> Message:
        color, chosen = bot_lines.read_move(keys)
        try:
            return messages.write_move("data", color or COLORS[turn_of(self._state) % 4], chosen)
        except ValueError:
            raise BadMove("the server has not said whose turn it is; add a color") from None
