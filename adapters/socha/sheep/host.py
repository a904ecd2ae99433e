"""The sheep engine behind the 2011 server's messages."""

import re
from collections.abc import Mapping
from random import Random

from msgspec.structs import replace

from turnwire.codecs import Message
from turnwire.engines.sheep import chance
from turnwire.engines.sheep.board import STANDARD_BOARD
from turnwire.engines.sheep.state import COLORS, Color, Move, State

from ..host.dialects import DIALECT_2011
from ..host.match import WIN_POINTS, Fragment, Match, Rules, Verdict
from ..messages import GAME_TYPE_2011, classed, element, field
from ..xstream import MalformedMove
from . import messages
from .start import START

_COLORS: dict[str, Color] = {color: color for color in COLORS}
_NUMBER = re.compile(r"-?[0-9]{1,9}")


class SheepMatch(Match[State]):
    def __init__(self, position: State, random: Random, names: Mapping[str, str | None]) -> None:
        super().__init__(position, names)
        self._random = random
        self._shown_names = {c: "Unknown" if (name := names[c]) is None else name for c in COLORS}

    @classmethod
    def resume(cls, state: Message) -> "SheepMatch":
        position = messages.read_state(state, STANDARD_BOARD)
        names = {p.data["color"]: p.data.get("displayName") for p in state.each("player")}
        return cls(position, Random(0), names).resumed(state)

    def take_chance(self, state: Message) -> None:
        """The die that `state` shows last, in place of the one that we rolled."""
        unrolled = replace(self._position, dice=self._position.dice[:-1])
        shown = [field(die, "value") for die in state.each("die")][-1:]
        for value in (possible := unrolled.possible_dice()):
            if shown == [str(value)]:
                self._position = unrolled.with_die(value)
                return
        raise ValueError(f"the new die can only be one of {', '.join(map(str, possible))}")

    @property
    def standing(self) -> Verdict:
        position = self._position
        winner = position.leader
        # The original's words, with its literal backslash.
        if not position.flocks_of(position.player):
            loser = self._shown_names[position.player]
            reason = f"Das Spiel ist vorzeitig zu Ende.\\n'{loser}' hat keine Schafe mehr."
        else:
            event = (
                "Das Rundenlimit wurde erreicht" if position.is_over else "Das Spiel wurde beendet"
            )
            reason = f"{event}.\\n{'Sieg' if winner else 'Gleichstand'} nach Punkten."
        return Verdict(winner, reason)

    def welcome(self, seat: str) -> Message:
        return classed(
            "data", "sit:welcome", *messages.write_board(self._position.board), color=seat
        )

    def state(self) -> Message:
        ending = [self._last_move] if self._last_move else []
        if verdict := self.verdict:
            ending.append(element("condition", winner=verdict.winner, reason=verdict.reason))
        return messages.write_state(self._position, self._shown_names, *ending)

    def play(self, move: Message) -> None:
        if move.data.get("class") != messages.MOVE_CLASS:
            raise MalformedMove(f"the class of a move is {messages.MOVE_CLASS}")
        children = [line.type for line in move.lines if line.type != "hint"]
        if len(set(children)) != len(children) or not set(children) <= set(Move._fields):
            raise MalformedMove("a move's children are sheep, target and hints")
        # As in the original, a number that is left out counts as 0.
        texts = ["0" if (text := field(move, key)) is None else text for key in Move._fields]
        if not all(map(_NUMBER.fullmatch, texts)):
            raise MalformedMove("sheep and target must be whole numbers")
        chosen = Move(*map(int, texts))
        if chosen.sheep == 0:
            raise MalformedMove("sheep 0 is the dog")
        self._position = chance.roll(self._position.after(chosen), self._random)
        hints = [field(hint, "content") or "" for hint in move.each("hint")]
        shown = messages.write_move(chosen, hints).lines
        self._last_move = element("lastMove", *shown, sheep=chosen.sheep, target=chosen.target)

    def parts(self, seat: str) -> list[int]:
        standing = self._position.standing(_COLORS[seat])
        return [*standing, standing.points]

    def player(self, seat: str) -> Message:
        return messages.write_player(
            self._position, _COLORS[seat], self._shown_names[_COLORS[seat]]
        )


SHEEP_RULES = Rules(
    game_type=GAME_TYPE_2011,
    dialect=DIALECT_2011,
    seats=COLORS,
    fragments=(
        WIN_POINTS,
        Fragment("Schafe im Spiel", "AVERAGE", False),
        Fragment("Gefangene Schafe", "AVERAGE", False),
        Fragment("Gestohlene Schafe", "AVERAGE", False),
        Fragment("Gesammelte Blumen", "AVERAGE", False),
        Fragment("Gefressene Blumen", "AVERAGE", False),
        Fragment("Punkte", "AVERAGE", True),
    ),
    new_match=lambda random, names: SheepMatch(chance.new_game(random), random, names),
    match_at=lambda text, random, names: SheepMatch(START.from_text(text), random, names),
    recognises=lambda state: state.data.get("class") == "sit:state",
    resume=SheepMatch.resume,
    check_start=lambda state: chance.check_start(messages.read_state(state, STANDARD_BOARD)),
)
