"""The Piranhas engine behind today's server's messages."""

from collections.abc import Mapping

from turnwire.codecs import Message
from turnwire.engines.piranhas import chance
from turnwire.engines.piranhas.state import TEAMS, State

from ..dialects import DIALECT_TODAY
from ..match import Fragment, Rules, Verdict
from ..team_match import WIN_POINTS, TeamMatch
from . import wire

_FEATS = {
    "heavier swarm": "hat den größeren zusammenhängenden Schwarm",
    "first union": "hat zuerst alle Fische einer Farbe vereinigt",
    "blocked": "hat den Gegner blockiert, sodass er keinen Zug mehr machen kann",
}


class PiranhasMatch(TeamMatch[State]):
    def __init__(self, position: State, names: Mapping[str, str | None]) -> None:
        super().__init__(position, names)
        self._last_move: Message | None = None

    @classmethod
    def resume(cls, state: Message) -> "PiranhasMatch":
        match = cls(wire.read_state(state), {})
        match._last_move = state.first("lastMove") if match._position.turn else None
        return match

    @property
    def standing(self) -> Verdict:
        winner, ground = self._position.standing
        return self._verdict(winner, _FEATS.get(ground, ""))

    def state(self) -> Message:
        return wire.write_state(self._position, self._last_move)

    def play(self, move: Message) -> None:
        chosen = wire.read_move(move)
        self._position = self._position.after(chosen)
        self._last_move = wire.write_move("lastMove", chosen)


PIRANHAS_RULES = Rules(
    game_type=wire.GAME_TYPE,
    dialect=DIALECT_TODAY,
    seats=TEAMS,
    fragments=(WIN_POINTS, Fragment("Schwarmgröße", "AVERAGE", True)),
    new_match=lambda random, names: PiranhasMatch(chance.new_game(random), names),
    recognises=wire.has_its_form,
    resume=PiranhasMatch.resume,
    check_start=lambda state: chance.check_start(wire.read_state(state)),
)
