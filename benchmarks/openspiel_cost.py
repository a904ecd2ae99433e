"""The cost of a move in one of OpenSpiel's games, against that in OpenSpiel's own Python loop.

Both play random games in this process, taking turns. Ours is a game of a match between built-in
players: the host, both seats and their lines, with no bot's process. OpenSpiel's loop is timed
twice: bare, and making the texts that a bot needs, the observations and the names of the moves.
"""

import argparse
import importlib
import importlib.util
import time
from collections.abc import Iterator
from random import Random
from typing import Any

import trio

from turnwire.gateway import plugins
from turnwire.gateway.commands import match
from turnwire.gateway.match.game_runner import GameRunner
from turnwire.gateway.match.schedule import Fixture

from .table import Row, print_table, times_row

_GAMES = ("connect_four", "chess", "go(board_size=9)")


def _own_loop(game: Any, random: Random, makes_texts: bool) -> float:
    start, state = time.perf_counter(), game.new_initial_state()
    while not state.is_terminal():
        actions = state.legal_actions()
        if makes_texts:
            for player in range(game.num_players()):
                state.observation_string(player)
            for action in actions:
                state.action_to_string(action)
        state.apply_action(random.choice(actions))
    return (time.perf_counter() - start) / int(state.move_number())


async def _match_game(runner: GameRunner, seed: int) -> float:
    start = time.perf_counter()
    played = await runner.play(Fixture(1, seed, (0, 1)))
    return (time.perf_counter() - start) / played.result.moves


def rows(games: int = 50) -> Iterator[Row]:
    if not importlib.util.find_spec("pyspiel"):
        yield Row("A move in OpenSpiel's games", "needs open-spiel")
        return
    for name in _GAMES:
        options = match.parse([f"openspiel:{name}", *["--bot", "builtin:random"] * 2])
        runner = GameRunner(match.conditions_of(plugins.game(options.game), options))
        game, random = importlib.import_module("pyspiel").load_game(name), Random(1)
        ours, bare, with_texts = [], [], []
        for seed in range(games):
            ours.append(trio.run(_match_game, runner, seed))
            bare.append(_own_loop(game, random, makes_texts=False))
            with_texts.append(_own_loop(game, random, makes_texts=True))
        yield times_row(f"A move of openspiel:{name}", ours, "its own loop", bare)
        yield times_row(f"A move of openspiel:{name}", ours, "its loop with texts", with_texts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50)
    print_table(rows(parser.parse_args().games))
