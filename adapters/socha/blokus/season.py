"""The Blokus season of the seat."""

from turnwire.codecs import Message
from turnwire.engines.blokus.pieces import Move
from turnwire.engines.blokus.state import COLORS, State

from ...moves import BadMove
from ..messages import field, turn_of
from ..move_keys import MoveKeys
from ..team_season import TeamSeason
from . import lines as bot_lines
from . import wire


class BlokusSeason(TeamSeason[State]):
    name = "blokus"
    game_type = wire.GAME_TYPE
    lines = bot_lines.LINES
    move_classes = (wire.SET_MOVE, wire.SKIP_MOVE)
    any_move = Message(
        "MOVE", {"kind": "PENTO_L", "rotation": "NONE", "isFlipped": "false", "x": "7", "y": "0"}
    )

    _has_its_form = staticmethod(wire.has_its_form)
    _read_state = staticmethod(wire.read_state)
    _read_move = staticmethod(wire.read_move)
    _move_in = staticmethod(wire.move_in)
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
            return wire.write_move("data", color or COLORS[turn_of(self._state) % 4], chosen)
        except ValueError:
            raise BadMove("the server has not said whose turn it is; add a color") from None
