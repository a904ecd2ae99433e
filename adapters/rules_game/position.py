"""A seat's view as the position of a Python bot, or of a built-in opponent."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from turnwire.codecs import Message
from turnwire.engines import IllegalMove
from turnwire.engines.picking import pick_move

from ..game import Player
from ..rules import Rules
from .faults import broken, calling
from .notation import in_order, move_line
from .progress import leaders


class RulesPosition:
    """Gives a `Rules` the members that our engines' positions have; all others are its own.

    Its chance has nothing to do with the game's: each call of `after` draws anew.
    """

    __slots__ = ("__moves", "__random", "__rules")

    def __init__(self, rules: Rules, random: Random) -> None:
        self.__rules = rules
        self.__random = random
        self.__moves: tuple[Any, ...] | None = None

    @property
    def player(self) -> str:
        return self.__rules.player

    @property
    def is_over(self) -> bool:
        return bool(self.__rules.is_over)

    @property
    def winner(self) -> Any:
        """The seat that has won alone, or None, unless the class has a `winner` of its own."""
        if hasattr(self.__rules, "winner"):
            return self.__rules.winner
        best = leaders(self.__rules.scores()) if self.is_over else []
        return (best[0] or None) if len(best) == 1 else None

    def legal_moves(self) -> Sequence[Any]:
        if self.__moves is None:
            self.__moves = () if self.is_over else tuple(in_order(self.__rules.legal_moves()))
        return list(self.__moves)

    def count_moves(self) -> int:
        return len(self.legal_moves())

    def random_move(self, rng: Random, /) -> Any:
        return pick_move(self.legal_moves(), rng)

    def after(self, move: Any, /) -> "RulesPosition":
        if move not in (self.__moves or self.legal_moves()):
            raise IllegalMove(f"{move!r} is not a legal move")
        rules = self.__rules.after(move)
        return RulesPosition(
            rules if rules.is_over else rules.after_chance(self.__random), self.__random
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "_RulesPosition")):  # copy and pickle ask before __init__
            raise AttributeError(name)
        return getattr(self.__rules, name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RulesPosition) and self.__rules == other.__rules

    def __hash__(self) -> int:
        return hash(self.__rules)

    def __str__(self) -> str:
        return str(self.__rules)

    def __repr__(self) -> str:
        return repr(self.__rules)


def read_position(rules: type[Rules] | None, state: Message) -> RulesPosition:
    """From the lines that any bot gets, so it holds nothing hidden. Raises ValueError."""
    fields = state.first("POSITION")
    if rules is None or fields is None:
        raise ValueError("this game has no position")
    turn = (state.first("CURRENT") or state).data.get("turn")
    return RulesPosition(rules.from_fields(fields.data), Random(f"turn {turn}"))


def builtin_player(rules: type[Rules], choose: Callable[[Any, Random], Any]) -> Player:
    def play(state: Message, moves: Sequence[Message], random: Random) -> Message:
        with calling(rules, "opponents"):
            move = choose(read_position(rules, state), random)
            if moves and move_line(move) not in moves:
                raise broken(rules, "opponents", f"an opponent chose the illegal move {move!r}")
            return move_line(move)

    return play
