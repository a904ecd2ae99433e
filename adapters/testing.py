"""The checks that every `Rules` class must pass, for its author's own tests."""

from collections.abc import Iterable
from random import Random
from typing import Any

from turnwire.codecs import Message

from .rules import Rules, RulesFault
from .rules_game.faults import broken, calling
from .rules_game.notation import move_line, name_of
from .rules_game.position import builtin_player
from .rules_game.progress import Progress, check_class
from .wording import first_difference

__all__ = ["check_rules"]

_MOVES_TRIED_IN_A_TURN = 8


def check_rules(rules: type[Rules], games: int = 20) -> None:
    """Play random games, and raise AssertionError if the rules break their contract.

    A game may run into its move limit only if the class defines `scores_at_limit`.
    """
    try:
        check_class(rules)
    except RulesFault as fault:
        raise AssertionError(str(fault)) from None
    for seed in range(games):
        played: list[str] = []
        try:
            _check_game(rules, seed, played)
        except RulesFault as fault:
            moves = ("... | " if len(played) > 10 else "") + " | ".join(played[-10:])
            place = f"after the moves {moves}" if played else "before any move"
            raise AssertionError(f"{fault} (in test game {seed}, {place})") from fault.__cause__


def _check_game(rules: type[Rules], seed: int, played: list[str]) -> None:
    """The game is played twice, side by side."""
    random, before, move = Random(seed), None, None
    game, twin = (Progress(rules, seed, rules.move_limit) for _ in range(2))
    while True:
        if difference := first_difference(_summary(rules, game), _summary(rules, twin)):
            advice = "Take all chance from the `random` that start and after_chance are given"
            made_by = "start" if before is None else _source_of_chance(before, move)
            raise broken(rules, made_by, f"one seed gave two games: {difference}. {advice}")
        _check_views(rules, game)
        if game.player is None:
            break
        names = list(game.moves)
        for name in random.sample(names, min(len(names), _MOVES_TRIED_IN_A_TURN)):
            _try_move(rules, game, twin, name)
        if len(played) == seed:  # only once in a game, as a search is slow
            for choose in rules.opponents.values():
                moves = [move_line(name) for name in names]
                builtin_player(rules, choose)(game.state(game.player), moves, Random(seed))
        played.append(random.choice(names))
        before, move = game.position, game.moves[played[-1]]
        game.play(played[-1])
        twin.play(played[-1])
    if rules.scores_at_limit is Rules.scores_at_limit and not game.position.is_over:
        advice = "If it can be that long, raise move_limit or define scores_at_limit"
        raise broken(rules, "is_over", f"the game is not over after {len(played)} moves. {advice}")
    if not game.result() == game.result() == twin.result():
        raise broken(rules, "scores", "one game has different scores when they are asked again")


def _source_of_chance(position: Rules, move: Any) -> str:
    """Which of the two methods that follow a move has given different results."""
    rules = type(position)
    if rules.after_chance is Rules.after_chance:
        return "after"
    with calling(rules, "after"):
        first, *others = (_contents(position.after(move)) for _ in range(20))
    return "after_chance" if all(other == first for other in others) else "after"


def _summary(rules: type[Rules], game: Progress) -> Message:
    states = tuple(game.state(seat) for seat in rules.seats)
    return Message("game", {"moves": list(game.moves)}, states)


def _try_move(rules: type[Rules], game: Progress, twin: Progress, name: str) -> None:
    for each in (game, twin):  # both, in case a position shares its chance with the next ones
        with calling(rules, "after"):
            before = _contents(each.position)
            each.position.after(each.moves[name])
            is_unchanged = before == _contents(each.position)
        if not is_unchanged:
            raise broken(rules, "after", f"the move {name} changed the position; return a new one")


def _contents(position: Rules) -> object:
    return position.to_fields(), str(position)


def _check_views(rules: type[Rules], game: Progress) -> None:
    """A Python bot's position is made from its view's fields, and must be that view."""
    for seat in rules.seats:
        view = game.view(seat)
        with calling(rules, "from_fields"):
            if (fields := view.to_fields()) is None:
                continue
            try:
                rebuilt = rules.from_fields(fields)
            except ValueError as error:
                raise broken(rules, "", f"a field does not fit its annotation: {error}") from None
            if rebuilt != view:
                example = "Annotate each field in full, as in tuple[tuple[int, int], ...]"
                raise broken(rules, "", f"a bot would get {rebuilt!r} for {view!r}. {example}")
        with calling(rules, "view"):
            if seat == game.player and _names(rebuilt.legal_moves()) != game.moves.keys():
                raise broken(rules, "view", f"{seat} has other legal moves in its own view")


def _names(moves: Iterable[Any]) -> set[str]:
    return set(map(name_of, moves))
