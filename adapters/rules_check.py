"""What a game supplies for `turnwire check --rules`, and how a bot's answer is compared with it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from turnwire.codecs import Message
from turnwire.codecs.shapes import spell
from turnwire.engines import IllegalMove

from .moves import BadMove
from .wording import counted, shortened

REQUEST = Message("RULES_REQUEST")
LEGAL = "LEGAL"
END = "RULES_END"


@dataclass(frozen=True)
class Squares:
    """A board in an answer: one value for each square, row by row from y = 0."""

    values: Sequence[str]
    """A text if each value is one character, and there are no commas between them."""

    width: int


Value = bool | int | str | list[int] | frozenset[str] | Squares


@dataclass(frozen=True)
class RulesCase:
    """Positions that test one part of the rules."""

    name: str
    positions: Callable[[Random], Iterable[Any]]
    rule: str
    """The rule that these positions were chosen for, as a reminder. It may be empty."""


@dataclass(frozen=True)
class Mistake:
    """Where a bot's rules differ from the engine's."""

    text: str
    move: Any = None
    """The engine's move that it is about, if the bot's line could be read."""


@dataclass(frozen=True, kw_only=True)
class RulesCheck:
    """A game's cases, and its part of the request and the answer. Positions are its engine's."""

    cases: Sequence[RulesCase]
    state: Callable[[Any], Message]
    """A position as a GameState block."""

    draw: Callable[[Any, Any], list[str]]
    """A position for a person, and a move to point out or None."""

    read_move: Callable[[Message], Any]
    """The move of a LEGAL line, in the spelling of `legal_moves`. Raises BadMove."""

    move_line: Callable[[Any], Message]
    result: Callable[[Any, Any], Mapping[str, Value]]
    """From the positions before and after a move to the keys that its LEGAL line must have."""

    def starting_at(self, position: Any) -> "RulesCheck":
        """With a user's position, and a random game from it, in place of the cases."""

        def game(random: Random) -> Iterator[Any]:
            now = position
            while not now.is_over:
                yield (now := now.after(now.random_move(random)))

        given = RulesCase("the given position", lambda _: [position], "")
        return replace(self, cases=(given, RulesCase("a game from there", game, "")))

    def compare(
        self, position: Any, answer: Iterable[Message], quote: Callable[[Message], str]
    ) -> Mistake | int:
        """The first mistake in the LEGAL lines, or else how many of them repeat a move."""
        missing, repeats = dict.fromkeys(position.legal_moves()), 0
        wrongly_applied = None
        for line in answer:
            try:
                move = self.read_move(line)
            except BadMove as error:
                return Mistake(f"The bot's line {quote(line)} cannot be read: {error}")
            try:
                after = position.after(move)
            except IllegalMove as error:
                name = quote(self.move_line(move))
                return Mistake(f"Surplus move: the bot lists {name}, but {error}", move)
            repeats += move not in missing
            missing.pop(move, None)
            if not wrongly_applied and (wrong := _differences(self.result(position, after), line)):
                name = quote(self.move_line(move))
                wrongly_applied = Mistake(f"Wrongly applied move: after {name}, {wrong}", move)
        if missing:
            move, *others = missing
            text = f"Missing move: the bot does not list {quote(self.move_line(move))}"
            more = f", nor {counted(len(others), 'other legal move')}" if others else ""
            return Mistake(text + more, move)
        return wrongly_applied or repeats


def _differences(result: Mapping[str, Value], line: Message) -> str:
    given = {key.lower(): _text(value) for key, value in line.data.items()}
    found = (_difference(key, value, given.get(key.lower(), "")) for key, value in result.items())
    return "; ".join(filter(None, found))


def _difference(key: str, right: Value, given: str) -> str | None:
    if isinstance(right, Squares):
        return _difference_in_squares(key, right, given.upper())
    text = _text(sorted(right) if isinstance(right, frozenset) else right)
    if isinstance(right, frozenset):
        is_right = sorted(filter(None, given.upper().split(","))) == sorted(right)
    elif isinstance(right, bool):
        is_right = given.lower() in (text, str(int(right)))
    else:
        is_right = given.upper() == text
    if is_right:
        return None
    return f"{key} should be {text or 'empty'}, but the bot says {shortened(given) or 'nothing'}"


def _difference_in_squares(key: str, right: Squares, given: str) -> str | None:
    values = given if isinstance(right.values, str) or not given else given.split(",")
    if values == right.values:
        return None
    if len(values) != len(right.values):
        return f"{key} should have {len(right.values)} squares, but the bot's has {len(values)}"
    wrong = [at for at, value in enumerate(right.values) if values[at] != value]
    named = (
        f"({at % right.width}, {at // right.width}) should be '{right.values[at]}', "
        f"not '{shortened(values[at])}'"
        for at in wrong[:3]
    )
    more = f" ({len(wrong)} squares differ)" if len(wrong) > 3 else ""
    return f"in {key}, {' and '.join(named)}{more}"


def _text(value: object) -> str:
    return ",".join(map(spell, value)) if isinstance(value, list) else spell(value)
