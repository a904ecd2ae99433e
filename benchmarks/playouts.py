"""Compares whole random games of Blokus on the starters' rules, on our engine and on `socha`'s.

All start from the positions of a recorded game's first round, and lay a piece, chosen evenly from
all that can be laid, until the game is over. The figures are games a second of CPU time. For the
four programs that includes starting the process and, in Java and JavaScript, the JIT compiler.
"""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from turnwire.adapters.socha import BLOKUS
from turnwire.adapters.socha.blokus.lines import write_state
from turnwire.codecs.pipe import CODEC
from turnwire.engines.blokus.state import COLORS, State

from .against_socha import Script, recorded_positions, recorded_script
from .starters import write_starter
from .table import Row, print_table

_SOURCES = Path(__file__).with_name("playout_programs")
_SOCHA_GAMES = 3
_OURS_FOR_EACH_OF_THEIRS = 80


class Program(NamedTuple):
    """A few lines that play random games with a starter's rules file."""

    source: str
    build: str
    command: str
    games: int
    """From each position."""

    target: int


PROGRAMS = {
    "C": Program("playouts.c", "cc -O2 -o playouts playouts.c", "./playouts", 2000, 1200),
    "Rust": Program("playouts.rs", "rustc --edition 2021 -O playouts.rs", "./playouts", 2000, 1200),
    "Java": Program("Playouts.java", "javac Playouts.java", "java Playouts", 3000, 500),
    "JavaScript": Program("playouts.js", "", "node playouts.js", 1000, 250),
}


class Speed(NamedTuple):
    games: int
    moves: int
    seconds: float

    @property
    def rate(self) -> float:
        return self.games / self.seconds

    def __str__(self) -> str:
        digits = 1 if self.rate < 100 else 0
        return f"{self.rate:.{digits}f}/s, {self.moves / self.games:.0f} moves"


def _play_ours(state: State, random: Random) -> int:
    moves = 0
    while not state.is_over:
        if not (move := state.random_move(random)).is_skip:
            state, moves = state.after(move), moves + 1
    return moves


def _play_theirs(state: Any, random: Random) -> int:
    from socha._socha import GameRuleLogic, Move

    moves = 0
    while not state.is_over():
        # Its `possible_moves` leaves out some early moves on purpose; this lists them all.
        if pieces := GameRuleLogic.get_all_possible_moves(state):
            GameRuleLogic.perform_move(state, Move.set_move(random.choice(pieces)))
            moves += 1
        else:
            state.remove_active_color()
    return moves


def _timed(play: Callable[[Any, Random], int], start: Any, games: int, random: Random) -> Speed:
    before = time.process_time()
    moves = sum(play(start, random) for _ in range(games))
    return Speed(games, moves, time.process_time() - before)


def _in_python(scripts: Sequence[Script], games: int) -> tuple[Speed, Speed]:
    """Ours and socha's. They take turns, because the machine's speed changes."""
    random, ours, theirs = Random(1), [], []
    # socha plays in place and cannot copy a position, so each game gets one that is read anew.
    for our_start, their_start in recorded_positions([*scripts] * games):
        ours.append(_timed(_play_ours, our_start, _OURS_FOR_EACH_OF_THEIRS, random))
        theirs.append(_timed(_play_theirs, their_start, 1, random))
    return _total(ours), _total(theirs)


def _total(speeds: Sequence[Speed]) -> Speed:
    games, moves, seconds = zip(*speeds, strict=True)
    return Speed(sum(games), sum(moves), sum(seconds))


def _in_program(language: str, starts: Sequence[State], games: int) -> Speed:
    program = PROGRAMS[language]
    encoder = CODEC.encoder(BLOKUS.lines, print)
    lines = b"".join(encoder.encode(write_state(start, None, None)) for start in starts)
    with tempfile.TemporaryDirectory() as folder:
        write_starter(language, Path(folder))
        shutil.copy(_SOURCES / program.source, folder)
        if program.build:
            subprocess.run(program.build.split(), cwd=folder, check=True)
        command, before = [*program.command.split(), str(games)], _time_of_children()
        moves = int(subprocess.check_output(command, input=lines, cwd=folder))
    return Speed(games * len(starts), moves, max(_time_of_children() - before, 0.01))


def _time_of_children() -> float:
    return os.times().children_user + os.times().children_system


def rows(scale: float = 1) -> Iterator[Row]:
    if sys.platform == "win32":
        sys.exit("this benchmark needs the CPU time of child processes, which Windows omits")
    if not importlib.util.find_spec("socha"):
        sys.exit("this benchmark compares with socha, which is not installed: pip install socha")
    scripts = [recorded_script(0), recorded_script(1)]
    scripts = [script._replace(states=script.states[: len(COLORS)]) for script in scripts]
    ours = [position for position, _ in recorded_positions(scripts)]

    def scaled(games: int) -> int:
        return max(1, round(games * scale))

    python, socha = _in_python(scripts, scaled(_SOCHA_GAMES))

    def row(language: str, speed: Speed, target: int) -> Row:
        measure, ratio = f"Random games of Blokus in {language}", speed.rate / socha.rate
        return Row(measure, str(speed), "socha", str(socha), ratio).at_least(target)

    yield row("Python", python, 150)
    for language, program in PROGRAMS.items():
        yield row(language, _in_program(language, ours, scaled(program.games)), program.target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="for the numbers of games (1)")
    print_table(rows(parser.parse_args().scale))


if __name__ == "__main__":
    main()
