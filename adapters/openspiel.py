"""OpenSpiel's games as `Rules`, under names such as `openspiel:go(board_size=9)`.

Each position wraps one of OpenSpiel's states. Its moves are the names of the actions, and its text
is the observation of one player.
"""

import difflib
import functools
import importlib
import re
from collections import Counter
from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar, Self

from .game import SetupError
from .rules import GameFamily, Rules

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_FEN = re.compile(r"(?:[a-zA-Z1-8?~]+/){7}[a-zA-Z1-8?~]+(?=[ \[])")
_SEEDS = ("seed", "rng_seed")
_FILE = re.compile(r"file|_root$")
_MOVES_IN_A_SEARCH = 30_000
_FEWEST_PLAYOUTS, _MOST_PLAYOUTS = 10, 1000


class OpenSpielRules(Rules):
    """The base of the class that `_rules` makes for each game."""

    parameters: ClassVar[dict[str, Any]]
    game: ClassVar[Any]
    is_open: ClassVar[bool]
    """Whether nothing is hidden, and the history of the actions gives the state."""

    def __init__(self, state: Any, observer: int | None = None) -> None:
        self.state = state
        self._observer = observer

    @classmethod
    def start(cls, random: Random) -> Self:
        game, kind = cls.game, cls.game.get_type()
        if kind.chance_mode == kind.ChanceMode.SAMPLED_STOCHASTIC:
            # Such a game has a generator of its own, which two games must not share.
            game = _load(_seeded(cls.parameters, random))
        return cls(game.new_initial_state()).after_chance(random)

    @property
    def player(self) -> str:
        return "" if self.is_over else self.seats[int(self.state.current_player())]

    @property
    def is_over(self) -> bool:
        return bool(self.state.is_terminal())

    @functools.cached_property
    def actions(self) -> dict[str, int]:
        """The number of each legal action by its name. Equal names get the number added."""
        player, numbers = self.state.current_player(), self.state.legal_actions()
        names = [_one_line(self.state.action_to_string(player, number)) for number in numbers]
        counts = Counter(names)
        return {
            name if name and counts[name] == 1 else f"{name} #{number}".lstrip(): number
            for name, number in zip(names, numbers, strict=True)
        }

    def legal_moves(self) -> list[str]:
        return list(self.actions)

    def after(self, move: str, /) -> Self:
        return type(self)(self.state.child(self.actions[move]))

    def after_chance(self, random: Random) -> Self:
        state = self.state
        while state.is_chance_node():
            outcomes, weights = zip(*state.chance_outcomes(), strict=True)
            state = state.child(random.choices(outcomes, weights)[0])
        return self if state is self.state else type(self)(state)

    def scores(self) -> dict[str, float]:
        return dict(zip(self.seats, self.state.returns(), strict=True))

    scores_at_limit = scores

    def view(self, seat: str) -> Self:
        # It still holds the whole state, but only its text and its fields are passed on.
        return type(self)(self.state, self.seats.index(seat))

    def __str__(self) -> str:
        if self._observer is None:
            text = str(self.state)
        elif self.game.get_type().provides_observation_string:
            text = self.state.observation_string(self._observer)
        else:
            text = self.state.information_state_string(self._observer)
        return "\n".join([_COLOUR.sub("", text), *_chess_board(text)])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.to_fields() or ''})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.state.history() == other.state.history()

    def __hash__(self) -> int:
        return hash(tuple(self.state.history()))

    @classmethod
    def hides_nothing(cls) -> bool:
        return cls.is_open

    def to_fields(self) -> dict[str, Any] | None:
        return {"history": self.state.history_str().replace(",", "")} if self.is_open else None

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        if not cls.is_open:
            raise ValueError("a game with hidden information has no position")
        state = cls.game.new_initial_state()
        for action in map(int, str(fields.get("history", "")).split()):
            if action not in state.legal_actions():  # OpenSpiel would crash
                raise ValueError(f"the history has the illegal action {action}")
            state.apply_action(action)
        if state.is_chance_node():
            raise ValueError("the history ends before an action of chance")
        return cls(state)


def _one_line(name: str) -> str:
    return " ".join(_COLOUR.sub("", name).split())


def _chess_board(observation: str) -> list[str]:
    """Chess and its variants are observed as one line of FEN, from which no person can play."""
    if not (fen := _FEN.match(observation)):
        return []
    ranks = re.sub(r"\d", lambda gap: "." * int(gap[0]), fen[0]).replace("~", "").split("/")
    return [*(f"{8 - n} {' '.join(rank)}" for n, rank in enumerate(ranks)), "  a b c d e f g h"]


def _tree_search(position: Any, random: Random) -> str:
    """OpenSpiel's Monte Carlo tree search. It counts moves, not time, so a seed gives one game."""
    pyspiel, state = _pyspiel(), position.state
    playout, length = state.clone(), 1
    while not playout.is_terminal():
        playout.apply_action(random.choice(playout.legal_actions()))
        length += 1
    playouts = min(max(_MOVES_IN_A_SEARCH // length, _FEWEST_PLAYOUTS), _MOST_PLAYOUTS)
    evaluator = pyspiel.RandomRolloutEvaluator(1, random.randrange(2**31))
    search = pyspiel.MCTSBot(
        state.get_game(),
        evaluator,
        uct_c=position.game.max_utility() - position.game.min_utility(),
        max_simulations=playouts,
        max_memory_mb=100,
        solve=True,
        seed=random.randrange(2**31),
        verbose=False,
    )
    action = search.step(state)
    return next(str(name) for name, number in position.actions.items() if number == action)


def _pyspiel() -> Any:
    try:
        return importlib.import_module("pyspiel")
    except ImportError:
        raise SetupError('it needs OpenSpiel: pip install "turnwire[openspiel]"') from None


@functools.cache
def _kinds() -> dict[str, Any]:
    return {kind.short_name: kind for kind in _pyspiel().registered_games()}


def _obstacle(kind: Any) -> str | None:
    if kind.dynamics == kind.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, with a whole population in place of seats"
    if kind.short_name == "morpion_solitaire":
        return "OpenSpiel crashes when it copies a state of this game"
    if kind.action_structs_only:
        return "it does not list its legal moves"
    if not (kind.provides_observation_string or kind.provides_information_state_string):
        return "it has no text for what a player sees"
    return None


def _checked(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Also those of a game inside a game. OpenSpiel's own errors run to a hundred lines."""
    given = dict(parameters)
    name = str(given.pop("name", ""))
    if (kind := _kinds().get(name)) is None:
        similar = " or ".join(difflib.get_close_matches(name, _games()))
        advice = f"Did you mean {similar}?" if similar else "See: turnwire list openspiel"
        raise SetupError(f"OpenSpiel has no game '{name}'. {advice}")
    if obstacle := _obstacle(kind):
        raise SetupError(obstacle)
    known = kind.parameter_specification
    if not (given or kind.default_loadable):
        given_as = f"{name}({', '.join(f'{key}=...' for key in known)})"
        raise SetupError(f"it needs parameters: {given_as}")
    for key, value in given.items():
        if key not in known:
            raise SetupError(f"{name} has no parameter {key}; it has {', '.join(known) or 'none'}")
        if _FILE.search(key):
            raise SetupError(f"{key} names a file, which a game's name must not lead to")
        if isinstance(known[key], dict) or isinstance(value, dict):
            given[key] = _checked(value if isinstance(value, dict) else {"name": value})
        elif isinstance(known[key], float) and type(value) is int:
            given[key] = float(value)
        elif isinstance(known[key], bool | int | float) and type(value) is not type(known[key]):
            raise SetupError(f"{key} takes a value such as {known[key]}, not {value}")
    return {"name": name, **given}


def _seeded(parameters: dict[str, Any], random: Random) -> dict[str, Any]:
    """A seed that the user has given stays."""
    known = _kinds()[parameters["name"]].parameter_specification
    seeds = {key: random.randrange(2**31) for key in _SEEDS if key in known}
    inner = {key: _seeded(v, random) for key, v in parameters.items() if isinstance(v, dict)}
    return {**seeds, **parameters, **inner}


def _load(parameters: dict[str, Any]) -> Any:
    pyspiel, given = _pyspiel(), dict(parameters)
    game = pyspiel.load_game(given.pop("name"), given)
    is_simultaneous = game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS
    return pyspiel.convert_to_turn_based(game) if is_simultaneous else game


def _games() -> dict[str, str]:
    kinds = sorted(_kinds().items())
    return {name: k.long_name for name, k in kinds if k.default_loadable and not _obstacle(k)}


@functools.lru_cache(maxsize=8)
def _rules(name: str) -> type[Rules]:
    pyspiel = _pyspiel()
    if name.count("(") != name.count(")") or not re.fullmatch(r"\w+(\(.*\))?", name):
        raise SetupError("write a game as NAME or NAME(key=value,key=value)")
    try:
        text = re.sub(r"\s*([(),=])\s*", r"\1", name)
        parameters = _checked(pyspiel.game_parameters_from_string(text))
        game = _load(parameters)
        game.new_initial_state()  # some games check their parameters only now
    except (pyspiel.SpielError, ValueError, IndexError) as error:
        raise SetupError(f"OpenSpiel says: {_one_line(str(error))[:300]}") from None
    kind = game.get_type()
    if game.num_players() < 1:
        raise SetupError("it has no players")
    is_open = (
        kind.information == kind.Information.PERFECT_INFORMATION
        and kind.chance_mode != kind.ChanceMode.SAMPLED_STOCHASTIC
    )
    can_search = is_open and kind.reward_model == kind.RewardModel.TERMINAL
    members = {
        "__doc__": f"{_kinds()[parameters['name']].long_name}, from OpenSpiel",
        "seats": tuple(f"P{number}" for number in range(game.num_players())),
        "opponents": {"mcts": _tree_search} if can_search else {},
        "parameters": parameters,
        "game": game,
        "is_open": is_open,
    }
    return type(parameters["name"], (OpenSpielRules,), members)


def _has_parameters(name: str) -> bool:
    """OpenSpiel checks few of their values, and crashes on many, as on `connect_four(rows=0)`."""
    return "(" in name


FAMILY = GameFamily(summary="from OpenSpiel", games=_games, rules=_rules, may_crash=_has_parameters)
