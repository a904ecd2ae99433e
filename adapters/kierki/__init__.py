"""The kierki protocol: four seats at one table, and a list of deals."""

from argparse import ArgumentParser

from turnwire.engines.kierki.rules import SEATS

from ..game import Game, GameProtocol
from ..options import seconds
from .check import SERVER_CHECK
from .console import KierkiConsole
from .host import DEFAULT_TIMEOUT, KierkiHost
from .lines import LINES, move_meaning
from .messages import CATALOGUE
from .playback import PLAYBACK
from .seat import KierkiSeat
from .strategy import avoid_points


def _add_seat_options(parser: ArgumentParser) -> None:
    for seat in SEATS:
        parser.add_argument(
            f"-{seat}", dest="seat", action="store_const", const=seat, help=f"--seat {seat}"
        )


def _add_host_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-f", "--deals", metavar="FILE", help="the deal file (one random deal of each type)")
    add(
        "-t",
        "--timeout",
        type=seconds,
        metavar="SECONDS",
        help=f"the wait for IAM, and before a request is repeated ({DEFAULT_TIMEOUT:g})",
    )


PROTOCOL = GameProtocol(
    name="kierki",
    native_format="kierki",
    catalogue=CATALOGUE,
    add_seat_options=_add_seat_options,
    client_picks_seat=True,
    prints_traffic=True,
    playback=lambda: PLAYBACK,
    server_check=lambda: SERVER_CHECK,
)
GAME = Game(
    name="kierki",
    summary="a trick-taking card game for four",
    protocol=PROTOCOL,
    seat=KierkiSeat,
    lines=LINES,
    host=KierkiHost,
    seats=SEATS,
    add_host_options=_add_host_options,
    player=avoid_points,
    greedy=avoid_points,
    move_meaning=move_meaning,
    console=KierkiConsole,
    web_folder=__name__,
)
