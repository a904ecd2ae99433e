"""The Blokus engine behind today's server's messages."""

from collections.abc import Mapping

from turnwire.codecs import Message
from turnwire.engines.blokus.chance import check_start, new_game
from turnwire.engines.blokus.state import TEAMS, State

from ..dialects import DIALECT_TODAY
from ..match import Fragment, Rules, Verdict
from ..team_match import WIN_POINTS, TeamMatch
from . import wire


class BlokusMatch(TeamMatch[State]):
    def __init__(self, position: State, names: Mapping[str, str | None]) -> None:
        super().__init__(position, names)
        self._last_move: Message | None = None
        self._finishers: list[str] = []

    @classmethod
    def resume(cls, state: Message) -> "BlokusMatch":
        match = cls(wire.read_state(state), {})
        match._last_move = state.first("lastMove") if match._position.turn else None
        match._finishers = list(wire.read_finishers(state))
        return match

    def take_order(self, state: Message) -> None:
        """The server lists the finished colours as a hash map holds them, which differs by run."""
        if sorted(shown := wire.read_finishers(state)) == sorted(self._finishers):
            self._finishers = list(shown)

    @property
    def standing(self) -> Verdict:
        return self._verdict(self._position.leader, "hat am meisten Punkte erzielt.")

    def state(self) -> Message:
        return wire.write_state(self._position, self._last_move, self._finishers)

    def play(self, move: Message) -> None:
        color, chosen = self._position.color, wire.move_in(wire.read_move(move), self._position)
        self._position = self._position.after(chosen)
        self._last_move = wire.write_move("lastMove", color, chosen)
        if not self._position.pieces_left(color):
            self._finishers.append(color)


BLOKUS_RULES = Rules(
    game_type=wire.GAME_TYPE,
    dialect=DIALECT_TODAY,
    seats=TEAMS,
    fragments=(WIN_POINTS, Fragment("Punkte", "AVERAGE", True)),
    new_match=lambda random, names: BlokusMatch(new_game(random), names),
    recognises=wire.has_its_form,
    resume=BlokusMatch.resume,
    check_start=lambda state: check_start(wire.read_state(state)),
    take_chance=BlokusMatch.take_order,
)
