"""The contract of a game that is only its rules: `Rules`, and `GameFamily` for many at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from . import rules_fields


class RulesFault(Exception):
    """Somebody's rules are at fault. The text begins with their file and line."""

    def as_cause(self) -> str:
        return f"a fault in the rules: {self}"


class Rules(ABC):
    """A game. An instance is one position, and never changes: make the class a frozen dataclass.

    The first paragraph of the class's docstring tells players what the game is about.
    """

    seats: ClassVar[Sequence[str]] = ("ONE", "TWO")

    move_time: ClassVar[float | None] = 10.0
    """Seconds for each move, unless the command line says otherwise."""

    move_limit: ClassVar[int] = 2000
    """The moves of all seats together after which a game is stopped."""

    opponents: ClassVar[Mapping[str, Callable[[Any, Random], Any]]] = {}
    """Built-in players by name. Each picks a move in the position that a Python bot would get."""

    web_folder: ClassVar[str | None] = None
    """A package with a drawing, as in `Game`, to replace the text board."""

    if TYPE_CHECKING:  # a real property would keep a subclass from making either a field

        @property
        def player(self) -> str:
            """The seat to move. A field, a property or a constant, as is `is_over`."""

        @property
        def is_over(self) -> bool: ...

    @classmethod
    @abstractmethod
    def start(cls, random: Random) -> Self:
        """The first position. All chance must come from `random`, which is made from the seed."""

    @abstractmethod
    def legal_moves(self) -> Iterable[Any]:
        """At least one, unless the game is over. Each is known by its text: a number, a word, or
        a tuple of those."""

    @abstractmethod
    def after(self, move: Any, /) -> Self:
        """The next position. `move` is always one of `legal_moves()`."""

    @abstractmethod
    def scores(self) -> Mapping[str, float]:
        """A number for each seat, once the game is over.

        All seats with the highest win, as partners do; if all have the same, they draw. A single
        seat plays against a score of 0.
        """

    def after_chance(self, random: Random) -> Self:
        """Called after each move that does not end the game, to roll dice or draw cards."""
        return self

    def view(self, seat: str) -> Self:
        """A copy without what `seat` must not know. Nothing else of a position reaches a player."""
        return self

    def scores_at_limit(self) -> Mapping[str, float]:
        """In place of `scores`, for a game that is stopped at the move limit."""
        return dict.fromkeys(self.seats, 0)

    def __str__(self) -> str:
        """The board as text, for people."""
        return "\n".join(f"{name}: {value}" for name, value in (self.to_fields() or {}).items())

    @classmethod
    def hides_nothing(cls) -> bool:
        """Whether the fields of any view are the whole position, so a game can start from them."""
        return cls.view is Rules.view

    @classmethod
    def shows_moves(cls) -> bool:
        """Whether each seat is told the others' moves."""
        return cls.hides_nothing()

    def to_fields(self) -> dict[str, Any] | None:
        """The position as JSON values. None if bots get only its text, and so no `position`."""
        return rules_fields.to_fields(self)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        """The reverse of `to_fields`."""
        return rules_fields.from_fields(cls, fields)


@dataclass(frozen=True, kw_only=True)
class GameFamily:
    """Games that are named `PREFIX:NAME`, as a `turnwire.game_families` entry point names them.

    `games` and `rules` may raise SetupError. A NAME can come from a peer, so it must never lead
    to a file.
    """

    summary: str
    games: Callable[[], Mapping[str, str]]
    """The title of each game that can be played by its NAME alone."""

    rules: Callable[[str], type[Rules]]

    may_crash: Callable[[str], bool] = lambda name: False
    """Whether native code could end the process over this NAME. If so, another one tries first."""
