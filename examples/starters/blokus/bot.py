"""A Blokus bot that searches ahead for as long as its time limit allows. The rules are turnwire's.

Play:       turnwire play blokus -- python bot.py
Repeatable: turnwire play blokus --seed 1 -- python bot.py --depth 2    (then it ignores the clock)
In an IDE:  python bot.py --engine blokus --no-timeout

A position has legal_moves(), after(move), player, color, is_over, scores, rows and more.
"""

import argparse
import math
import os
import random
import sys
import time
from collections.abc import Iterator

from turnwire.engines.blokus import grid
from turnwire.engines.blokus.pieces import SKIP, Move
from turnwire.engines.blokus.state import COLORS, TEAM_OF, State
from turnwire.gateway.bot import Bot

WIDTH = 6  # how many moves of a position are followed up
MAX_DEPTH = 30
SEED = int(os.environ.get("TURNWIRE_SEED", "1"))  # decides between equal moves

parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
parser.add_argument("--depth", type=int)  # without it: as deep as the time allows
OPTIONS, sys.argv[1:] = parser.parse_known_args()  # the other flags are turnwire's


def territory(position: State, color: str) -> int:
    """How many squares lie within three steps of the colour's corners."""
    own = position.covered[COLORS.index(color)]  # a set of squares is one integer
    usable = grid.ALL & ~(sum(position.covered) | grid.beside(own))
    area = usable & (grid.diagonal_to(own) if own else grid.BORDER)
    for _ in range(3):
        area |= usable & grid.beside(area)
    return area.bit_count()


def evaluate(position: State, team: str) -> float:
    """How good the position is for the team. More is better."""
    # YOUR IDEA GOES HERE. For now, points count, and so does room for more pieces.
    value = 0
    for color in COLORS:
        worth = 5 * position.points(color)
        if not position.is_over and color in position.valid_colors:
            worth += territory(position, color)
        value += worth if TEAM_OF[color] == team else -worth
    return value


class SearchBot(Bot):
    deadline = math.inf
    has_moved = False

    def game_started(self) -> None:
        if self.game != "blokus":
            sys.exit("I play only blokus")

    def move_requested(self) -> Move:
        """Searches deeper and deeper, and plays what the last search that ended in time found."""
        if OPTIONS.depth:
            return self.search(self.position, OPTIONS.depth)[1]
        seconds = 0.75 * (self.time_limit or 2) - 0.1  # the rest is for the network
        if not self.has_moved:  # starting this program may have used up much of the time
            seconds, self.has_moved = min(seconds, 0.05), True
        self.deadline = time.perf_counter() + seconds
        move = self.search(self.position, 1)[1]
        for depth in range(2, MAX_DEPTH + 1):
            deeper = self.search(self.position, depth)[1]
            if self.is_late():
                break
            move = deeper
        return move

    def is_late(self) -> bool:
        return time.perf_counter() > self.deadline

    def promising_moves(self, position: State) -> list[tuple[float, Move]]:
        """There can be hundreds, so keep those that look best at once, the best first."""
        moves = position.legal_moves()
        random.Random(SEED).shuffle(moves)
        choices: list[tuple[float, Move]] = []
        for move in moves:
            if choices and self.is_late():
                break
            choices.append((evaluate(position.after(move), position.player), move))
        return sorted(choices, key=lambda choice: -choice[0])[:WIDTH]

    def search(
        self, position: State, depth: int, alpha: float = -math.inf, beta: float = math.inf
    ) -> tuple[float, Move]:
        """The value and the best move, looking `depth` moves ahead (negamax with alpha-beta)."""
        choices = self.promising_moves(position)
        if not choices:
            return evaluate(position, position.player), SKIP
        if depth <= 1:
            return choices[0]
        best = -math.inf, SKIP
        for _, move in choices:
            if alpha >= beta or self.is_late():
                break
            after = position.after(move)
            # A colour that is out is passed over, so a team can move twice running.
            if after.player == position.player:
                value = self.search(after, depth - 1, alpha, beta)[0]
            else:
                value = -self.search(after, depth - 1, -beta, -alpha)[0]
            if value > best[0]:
                best = value, move
            alpha = max(alpha, value)
        return best

    def rules_requested(self) -> Iterator[tuple[Move, dict[str, object]]]:
        """For `turnwire check blokus --rules`. If you write rules of your own, use them here."""
        for move in self.position.legal_moves():
            after = self.position.after(move)
            result = {
                "turn": after.turn,
                "over": after.is_over,
                "scores": [after.scores["ONE"], after.scores["TWO"]],
                "cells": "".join(after.rows),
                "pieces": list(after.pieces_left(self.position.color)),
            }
            yield move, result


if __name__ == "__main__":
    SearchBot.main()
