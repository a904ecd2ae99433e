"""The Gomoku protocol: rooms, spectators and chat over JSON lines."""

from argparse import ArgumentParser

from turnwire.engines.gomoku import COLORS

from ..game import Game, GameProtocol
from ..options import seconds
from .console import GomokuConsole
from .host import GomokuHost
from .host.room import RECONNECT_TIME
from .lines import LINES, MODEL, move_meaning
from .messages import CATALOGUE
from .playback import PLAYBACK
from .seat import GomokuSeat
from .start import START
from .strategy import longest_line


def _add_seat_options(parser: ArgumentParser) -> None:
    parser.add_argument("--name", help="the player's name (Bot)")
    parser.add_argument(
        "--room", metavar="ID", help="join this room (any that waits, or a new one)"
    )


def _add_host_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reconnect-time",
        type=seconds,
        metavar="SECONDS",
        help=f"how long a player who dropped may come back ({RECONNECT_TIME:g})",
    )


PROTOCOL = GameProtocol(
    name="gomoku",
    native_format="json",
    catalogue=CATALOGUE,
    port=10000,
    move_time=60.0,
    add_seat_options=_add_seat_options,
    playback=lambda: PLAYBACK,
)
GAME = Game(
    name="gomoku",
    summary="five in a row, with rooms, spectators and chat",
    protocol=PROTOCOL,
    seat=GomokuSeat,
    lines=LINES,
    host=GomokuHost,
    seats=COLORS,
    add_host_options=_add_host_options,
    greedy=longest_line,
    model=lambda: MODEL,
    start=lambda: START,
    move_meaning=move_meaning,
    console=GomokuConsole,
    web_folder=__name__,
)
