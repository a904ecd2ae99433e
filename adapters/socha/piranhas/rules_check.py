"""The positions in which a bot's own rules of Piranhas are tested, and what it must say of them."""

import itertools
from collections.abc import Callable, Iterator
from random import Random

from turnwire.engines.piranhas.chance import new_game
from turnwire.engines.piranhas.grid import SIZE, Move
from turnwire.engines.piranhas.state import LAST_TURN, TEAMS, State

from ...rules_check import RulesCase, RulesCheck, Squares, Value
from ..lines import MoveKeys
from . import lines
from .console import PiranhasConsole

_SQUARES = [(x, y) for x in range(SIZE) for y in range(SIZE)]
_MIDDLE = [(x, y) for x, y in _SQUARES if min(x, y) >= 3 and max(x, y) < SIZE - 3]
_EXAMPLES = 2


def _random_game(random: Random) -> Iterator[State]:
    state = new_game(random)
    while not state.is_over:
        yield state
        state = state.after(random.choice(state.legal_moves()))
    yield state


def _first_moves(random: Random) -> Iterator[State]:
    return itertools.islice(_random_game(random), 2)


def _whole_games(random: Random) -> Iterator[State]:
    return itertools.chain(_random_game(random), _random_game(random))


def _position(fields: dict[tuple[int, int], str], turn: int, first: str | None = None) -> State:
    rows = [[fields.get((x, y), "EMPTY") for x in range(SIZE)] for y in range(SIZE)]
    return State.of(rows, turn, first)


def _fish(team: str, random: Random) -> str:
    return f"{team}_{random.choice('SML')}"


def _united(state: State) -> list[str]:
    return [team for team in TEAMS if len(state.swarms(team)) == 1]


def _endgame(random: Random, turn: int) -> State:
    """A few fish in the middle, where they soon unite. Neither team has done so yet."""
    while True:
        fish = [_fish(team, random) for team in TEAMS for _ in range(random.randint(2, 3))]
        fields = [*fish, "SQUID", "SQUID"]
        state = _position(dict(zip(random.sample(_MIDDLE, len(fields)), fields, strict=True)), turn)
        if not (_united(state) or state.is_over):
            return state


def _where(
    turn: int, is_wanted: Callable[[State, State], bool]
) -> Callable[[Random], Iterator[State]]:
    """Positions before and after a wanted move, found in the first two moves of random endgames."""

    def steps(random: Random) -> Iterator[tuple[State, State]]:
        while True:
            start = _endgame(random, turn)
            nexts = [start.after(move) for move in start.legal_moves()]
            second = max(nexts, key=lambda state: len(_united(state)))
            candidates = [(start, after) for after in nexts]
            candidates += [(second, second.after(move)) for move in second.legal_moves()]
            yield from itertools.islice((step for step in candidates if is_wanted(*step)), 1)

    def positions(random: Random) -> Iterator[State]:
        return itertools.chain.from_iterable(itertools.islice(steps(random), _EXAMPLES))

    return positions


def _blocked(random: Random) -> Iterator[State]:
    """One team's two fish are shut into corners. They are heavy, so it is not behind on points."""
    apart, united = [(0, 0), (SIZE - 1, SIZE - 1)], [(0, 0), (0, 1)]
    for turn, fish in ((40, apart), (41, apart), (LAST_TURN - 1, apart), (41, united)):
        mover, other = TEAMS[turn % 2], TEAMS[1 - turn % 2]
        around = [(x, y) for x, y in _SQUARES for a, b in fish if max(abs(x - a), abs(y - b)) == 1]
        spare, *squids = random.sample(_MIDDLE, 3)
        fields = dict.fromkeys((*around, spare), f"{mover}_S")
        fields |= dict.fromkeys(squids, "SQUID") | dict.fromkeys(fish, f"{other}_L")
        state = _position(fields, turn, other if fish is united else None)
        yield state
        yield next(after for after in map(state.after, state.legal_moves()) if after.is_over)


def _draw(state: State, move: Move | None) -> list[str]:
    console = PiranhasConsole()
    console.state = lines.write_state(state, None)
    union = f" {state.first_union} was united first." if state.first_union else ""
    mover = "The game is over." if state.is_over else f"{state.player} is to move."
    return [*console.draw(), mover + union]


def _result(before: State, after: State) -> dict[str, Value]:
    result: dict[str, Value] = {
        "turn": after.turn,
        "over": after.is_over,
        "scores": list(after.scores.values()),
        "fields": Squares([field for row in after.board for field in row], SIZE),
        "firstUnion": after.first_union or "NONE",
    }
    return {**result, "winner": after.winner or "NONE"} if after.is_over else result


_MOVING = (
    "A fish goes as many squares as there are fish on its whole line. It may pass over own fish "
    "and squids but not over enemy fish, and may land on an enemy fish. UP is y + 1"
)
_ROUND = "A union ends the game only when the turn is even"

RULES_CHECK = RulesCheck(
    cases=(
        RulesCase("first moves", _first_moves, _MOVING),
        RulesCase(
            "a union in mid-round",
            _where(40, lambda _, after: bool(_united(after)) and not after.is_over),
            f"A swarm is connected through all eight neighbours. {_ROUND}",
        ),
        RulesCase(
            "a union broken up",
            _where(40, lambda before, after: bool(_united(before)) and not _united(after)),
            f"{_ROUND}, and only if it still stands. firstUnion never changes once it is set",
        ),
        RulesCase(
            "a union that loses",
            _where(41, lambda _, after: after.winner not in (None, *_united(after))),
            "A union ends the game, but the higher score wins, even if that team is not united",
        ),
        RulesCase(
            "a union with equal scores",
            _where(40, lambda _, after: after.is_over and after.standing[1] == "first union"),
            "If a union ends the game with equal scores, firstUnion wins",
        ),
        RulesCase(
            "both united by one move",
            _where(41, lambda before, after: not before.first_union and len(_united(after)) == 2),
            "If one move unites both teams, firstUnion is ONE, whoever has moved",
        ),
        RulesCase(
            "the last round",
            _where(LAST_TURN - 2, lambda _, after: after.is_over and after.winner is None),
            f"The game is over at turn {LAST_TURN}. Without a union, equal scores are a draw",
        ),
        RulesCase(
            "a team that cannot move",
            _blocked,
            f"It loses whatever the scores are, also at turn {LAST_TURN}, unless a team is united",
        ),
        RulesCase("whole games", _whole_games, _MOVING),
    ),
    state=lambda state: lines.write_state(state, None),
    draw=_draw,
    read_move=lambda line: lines.read_move(MoveKeys(line)),
    move_line=lines.move_line,
    result=_result,
)
