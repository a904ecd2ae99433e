"""Draws the random moves with which each game of a round begins."""

from collections.abc import Callable
from random import Random

from turnwire.codecs import Message

from ..errors import Failure
from ..session.local_game import LocalGame, Player

_TRIES = 100


def draw_opening(
    new_game: Callable[[], LocalGame[Player]], length: int, seed: int
) -> list[Message]:
    """`length` moves after which the game goes on. `new_game` must give the same set-up each time.

    They are chosen from the lists that the seats give their bots, so any game can have an opening.
    """
    random = Random(f"opening {seed}")
    for _ in range(_TRIES):
        game, moves = new_game(), list[Message]()
        for joining in game.players:
            game.join(joining, [*joining.seat.bot_attached(), *joining.seat.server_connected()])
        while player := game.player_to_move():
            if len(moves) == length:
                return moves
            if not player.legal_moves:
                raise Failure("--opening-moves needs a game that lists its legal moves")
            moves.append(random.choice(player.legal_moves))
            game.submit(player, player.seat.desk.from_bot(moves[-1]))
    if failure := game.players[0].failure:
        raise Failure(f"no opening can be drawn, as {failure}")
    raise Failure(f"{_TRIES} random games all ended within {length} moves; lower --opening-moves")
