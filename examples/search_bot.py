"""A Blokus bot that searches ahead: it plays the move that is best after the opponent's best reply.

Against our engine:        python search_bot.py --engine blokus
On the contest's server:   python search_bot.py -h localhost -p 13050 --fallback-after 1.7
"""

import heapq
import sys
from typing import Any

from turnwire.gateway.bot import Bot

DEPTH = 2  # how many moves ahead it looks
WIDTH = 4  # how many moves of a position it follows up
COLORS = {"ONE": ("BLUE", "RED"), "TWO": ("YELLOW", "GREEN")}


def strength(position: Any, team: str) -> float:
    """Put your own idea here. Points count, and so do corners from which to go on."""
    corners = 0 if position.is_over else sum(len(position.corners(c)) for c in COLORS[team])
    return float(position.scores[team] + corners / 2)


def lead(position: Any, team: str) -> float:
    return strength(position, team) - strength(position, "TWO" if team == "ONE" else "ONE")


def promising_moves(position: Any) -> list[Any]:
    """There can be hundreds, so try only the largest pieces, and keep those that look best."""
    moves = position.legal_moves()
    largest = max(len(move.squares) for move in moves)
    moves = [move for move in moves if len(move.squares) == largest]
    return heapq.nlargest(WIDTH, moves, lambda move: lead(position.after(move), position.player))


class SearchBot(Bot):
    def game_started(self) -> None:
        if self.game != "blokus":
            sys.exit(f"this bot plays blokus, not {self.game}")

    def move_requested(self) -> Any:
        return max(
            promising_moves(self.position),
            key=lambda move: self.search(self.position.after(move), DEPTH - 1),
        )

    def search(self, position: Any, depth: int) -> float:
        """Our lead if both sides play their best for `depth` more moves (minimax)."""
        if depth == 0 or position.is_over:
            return lead(position, self.seat)
        leads = [self.search(position.after(move), depth - 1) for move in promising_moves(position)]
        # Ask who is to move: a colour that is stuck is passed over, so turns need not alternate.
        return max(leads) if position.player == self.seat else min(leads)


if __name__ == "__main__":
    SearchBot.main()
