"""A trivial bot on the contest's own Python client: `socha_bot PORT [--reservation CODE]`.

It prints a line for each state that it has read, and one for the result.
"""

import argparse
import gc
from typing import Any

from socha.api.networking.game_client import GameClient, IClientHandler


class FirstMove(IClientHandler):  # type: ignore[misc,unused-ignore]
    def on_update(self, state: Any) -> None:
        self._state = state
        print("state", flush=True)

    def calculate_move(self) -> Any:
        return self._state.possible_moves()[0]

    def on_game_over(self, result: Any) -> None:
        print("result", result.winner.team, result.winner.regular, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", type=int)
    parser.add_argument("--reservation", default="")
    parser.add_argument(
        "--no-collect", action="store_true", help="skip its garbage collection after each message"
    )
    options = parser.parse_args()
    if options.no_collect:
        gc.collect = lambda generation=2: 0
    # Its Starter would ask the internet for a newer version first; this is all else that it does.
    client = GameClient(
        "127.0.0.1",
        options.port,
        FirstMove(),
        reservation=options.reservation,
        room_id="",
        password="",
        auto_reconnect=False,
        survive=False,
        headless=False,
    )
    client.join()
    client.start()


if __name__ == "__main__":
    main()
