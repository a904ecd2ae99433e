"""Compares our engines' `after` with `socha`'s quickest way to make a move, on the same positions.

Both check the move. Ours returns a new position; theirs changes the one it is given, and the copy
that a search would need for that is made before the clock starts. The two take turns, and each
counts with its quickest pass over all positions, in CPU time.
"""

import argparse
import importlib.util
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

from turnwire.engines.blokus.state import State as BlokusState
from turnwire.engines.piranhas.chance import new_game
from turnwire.engines.piranhas.state import State as PiranhasState

from .against_socha import as_ours, recorded_positions, recorded_script
from .table import Row, print_table

Moves = Sequence[tuple[Any, Any]]
"""Positions, each with the move to make in it."""

_INSTALL_2026 = "pip install --no-deps --target DIR socha==4.3.9, then --socha-2026 DIR"


def _microseconds(make: Callable[[Any, Any], object], moves: Moves) -> float:
    start = time.process_time()
    for position, move in moves:
        make(position, move)
    return (time.process_time() - start) / len(moves) * 1e6


def _row(game: str, passes: Sequence[tuple[float, float]]) -> Row:
    ours, theirs = map(min, zip(*passes, strict=True))
    measure = f"Making a move of {game} (ratio of speeds)"
    return Row(measure, f"{ours:.2f} us", "socha, in place", f"{theirs:.2f} us", theirs / ours)


def _blokus(count: int) -> Row:
    """Ten moves in each position of a recorded game."""
    from socha._socha import Color, GameRuleLogic, GameState, Move, PieceShape, TeamEnum

    def copy(state: Any) -> Any:
        """socha has no way to copy a Blokus position."""
        new = GameState(state.turn, None, state.board, state.start_piece, state.last_move_mono)
        for color in (Color.BLUE, Color.YELLOW, Color.RED, Color.GREEN):
            for shape in PieceShape.all():
                if shape not in state.undeployed_piece_shapes(color):
                    new.remove_undeployed_piece(color, shape)
        return new

    random, ours, prepared = Random(1), [], []
    for position, start in recorded_positions([recorded_script(0), recorded_script(1)]):
        for piece in random.choices(GameRuleLogic.get_all_possible_moves(start), k=10):
            ours.append((position, as_ours(piece)))
            prepared.append((start, Move.set_move(piece)))
    passes = []
    for _ in range(count):
        theirs = [(copy(start), move) for start, move in prepared]
        our_time = _microseconds(BlokusState.after, ours)
        passes.append((our_time, _microseconds(GameRuleLogic.perform_move, theirs)))
    for (position, move), (result, _) in zip(ours, theirs, strict=True):
        if position.after(move).scores["ONE"] != result.get_points_for_team(TeamEnum.One):
            sys.exit(f"socha and turnwire differ after {move} at turn {position.turn}")
    return _row("Blokus", passes).at_least(0.7)


def _load_2026(folder: Path) -> ModuleType:
    """Only its compiled rules, under another name, as `socha` is this year's version."""
    files = [file for file in folder.glob("socha/_socha.*") if file.suffix in (".so", ".pyd")]
    spec = importlib.util.spec_from_file_location("socha_2026._socha", files[0]) if files else None
    if not (spec and spec.loader):
        sys.exit(f"{folder} does not hold socha: {_INSTALL_2026}")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _piranhas(socha: ModuleType, count: int) -> Row:
    def named(kind: object, name: str) -> Any:
        return getattr(kind, name.title().replace("_", ""))

    def their_position(position: PiranhasState) -> Any:
        rows = [[named(socha.FieldType, field) for field in row] for row in position.board]
        return socha.GameState(socha.Board(rows), position.turn, None)

    random, ours = Random(1), []
    for _ in range(10):
        position = new_game(random)
        while not position.is_over:
            ours.append((position, position.random_move(random)))
            position = position.after(ours[-1][1])
    prepared = [
        (their_position(p), socha.Move(socha.Coordinate(x, y), named(socha.Direction, direction)))
        for p, (x, y, direction) in ours
    ]
    passes = []
    for _ in range(count):
        theirs = [(start.deepcopy(), move) for start, move in prepared]
        our_time = _microseconds(PiranhasState.after, ours)
        passes.append((our_time, _microseconds(socha.GameState.perform_move_mut, theirs)))
    for (position, move), (result, _) in zip(ours, theirs, strict=True):
        if their_position(position.after(move)).board != result.board:
            sys.exit(f"socha and turnwire differ after {move} at turn {position.turn}")
    return _row("Piranhas", passes).at_least(0.6)


def rows(count: int = 7, socha_2026: Path | None = None) -> Iterator[Row]:
    if not importlib.util.find_spec("socha"):
        sys.exit("this benchmark compares with socha, which is not installed: pip install socha")
    yield _blokus(count)
    if socha_2026:
        yield _piranhas(_load_2026(socha_2026), count)
    else:
        yield Row("Making a move of Piranhas", "not measured", target=f"needs {_INSTALL_2026}")


def add_socha_2026(parser: argparse.ArgumentParser) -> None:
    purpose = f"the version of socha that plays Piranhas: {_INSTALL_2026}"
    parser.add_argument("--socha-2026", type=Path, metavar="DIR", help=purpose)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passes", type=int, default=7, help="of each engine (%(default)s)")
    add_socha_2026(parser)
    options = parser.parse_args()
    print_table(rows(options.passes, options.socha_2026))


if __name__ == "__main__":
    main()
