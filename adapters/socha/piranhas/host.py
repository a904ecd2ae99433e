"""The Piranhas engine behind today's server's messages."""

from turnwire.codecs import Message
from turnwire.engines.piranhas import chance
from turnwire.engines.piranhas.state import TEAMS, State

from ..host.dialects import DIALECT_TODAY
from ..host.match import WIN_POINTS, Fragment, Match, Rules, Verdict
from . import messages
from .start import START

_ACHIEVEMENTS = {
    "heavier swarm": "hat den größeren zusammenhängenden Schwarm",
    "first union": "hat zuerst alle Fische einer Farbe vereinigt",
    "blocked": "hat den Gegner blockiert, sodass er keinen Zug mehr machen kann",
}


class PiranhasMatch(Match[State]):
    @property
    def standing(self) -> Verdict:
        winner, ground = self._position.standing
        return self._verdict(winner, _ACHIEVEMENTS.get(ground, ""))

    def state(self) -> Message:
        return messages.write_state(self._position, self._last_move)

    def play(self, move: Message) -> None:
        chosen = messages.read_move(move)
        self._position = self._position.after(chosen)
        self._last_move = messages.write_move("lastMove", chosen)


PIRANHAS_RULES = Rules(
    game_type=messages.GAME_TYPE,
    dialect=DIALECT_TODAY,
    seats=TEAMS,
    fragments=(WIN_POINTS, Fragment("Schwarmgröße", "AVERAGE", True)),
    new_match=lambda random, names: PiranhasMatch(chance.new_game(random), names),
    match_at=lambda text, random, names: PiranhasMatch(START.from_text(text), names),
    recognises=messages.has_its_form,
    resume=lambda state: PiranhasMatch(messages.read_state(state), {}).resumed(state),
    check_start=lambda state: chance.check_start(messages.read_state(state)),
)
