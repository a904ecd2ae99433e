"""The Blokus engine behind today's server's messages."""

import contextlib
from collections.abc import Mapping
from typing import Self

from turnwire.codecs import Message
from turnwire.engines.blokus.chance import check_start, new_game
from turnwire.engines.blokus.state import COLORS, TEAMS, State

from ..host.dialects import DIALECT_TODAY
from ..host.match import WIN_POINTS, Fragment, Match, Rules, Verdict
from . import messages
from .start import START


class BlokusMatch(Match[State]):
    def __init__(self, position: State, names: Mapping[str, str | None]) -> None:
        super().__init__(position, names)
        self._finishers = [color for color in COLORS if not position.pieces_left(color)]

    def resumed(self, state: Message) -> Self:
        self._finishers = list(messages.read_finishers(state))
        return super().resumed(state)

    def take_chance(self, state: Message) -> None:
        """The server lists the finished colours as a hash map holds them, which differs by run."""
        if sorted(shown := messages.read_finishers(state)) == sorted(self._finishers):
            self._finishers = list(shown)

    @property
    def standing(self) -> Verdict:
        return self._verdict(self._position.leader, "hat am meisten Punkte erzielt.")

    def state(self) -> Message:
        return messages.write_state(self._position, self._last_move, self._finishers)

    def play(self, move: Message) -> None:
        color, chosen = (
            self._position.color,
            messages.move_in(messages.read_move(move), self._position),
        )
        self._position = self._position.after(chosen)
        self._last_move = messages.write_move("lastMove", color, chosen)
        if not self._position.pieces_left(color):
            self._finishers = [*self._finishers, color]


def _as_sent(state: Message) -> Message:
    """The server saves copies of its states, and a copy has forgotten its round."""
    if state.data.get("round") != "1":
        return state
    with contextlib.suppress(ValueError):
        right = {"round": str(messages.read_state(state).round)}
        return Message(state.type, {**state.data, **right}, state.lines)
    return state


BLOKUS_RULES = Rules(
    game_type=messages.GAME_TYPE,
    dialect=DIALECT_TODAY,
    seats=TEAMS,
    fragments=(WIN_POINTS, Fragment("Punkte", "AVERAGE", True)),
    new_match=lambda random, names: BlokusMatch(new_game(random), names),
    match_at=lambda text, random, names: BlokusMatch(START.from_text(text), names),
    recognises=messages.has_its_form,
    resume=lambda state: BlokusMatch(messages.read_state(state), {}).resumed(state),
    check_start=lambda state: check_start(messages.read_state(state)),
    as_sent=_as_sent,
)
