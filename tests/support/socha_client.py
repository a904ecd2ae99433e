"""A bot on the contest's own Python client that plays the same game every time.

That client lists its moves in any order, and crashes in the rare game in which a colour lays all
its pieces.
"""

from benchmarks.socha_bot import FirstMove, OfflineStarter


class SameMoves(FirstMove):
    def calculate_move(self):
        return min(self._state.possible_moves(), key=repr)


if __name__ == "__main__":
    OfflineStarter(SameMoves())
