"""A trivial bot on the contest's own Python client, with that client's flags.

It prints a line for each state that it has read, and one for the result. With NO_COLLECT in the
environment, the client does not collect its garbage after each message.
"""

import gc
import os
from typing import Any

from socha.api.networking.game_client import IClientHandler
from socha.starter import Starter


class FirstMove(IClientHandler):
    def on_update(self, state: Any) -> None:
        self._state = state
        print("state", flush=True)

    def calculate_move(self) -> Any:
        return self._state.possible_moves()[0]

    def on_game_over(self, result: Any) -> None:
        print("result", result.winner.team, result.winner.regular, flush=True)


class OfflineStarter(Starter):
    @staticmethod
    def check_socha_version() -> None:
        """It would ask the internet."""


if __name__ == "__main__":
    if "NO_COLLECT" in os.environ:
        gc.collect = lambda generation=2: 0
    OfflineStarter(FirstMove())
