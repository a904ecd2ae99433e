"""The Software-Challenge protocol, as the 2011 server and today's speak it.

`seat` follows one player's connection and leaves the game's own lines to a `Season`: `sheep`, or
`generic` for any other. `host` is the lobby, `room` runs one `Match`, and a `Dialect` holds what
differs between the two generations of servers.
"""

from argparse import ArgumentParser, ArgumentTypeError
from functools import partial

from .. import conversation
from ..host import Host, HostOptions
from ..playback import Playback
from ..plugins import Game, GameProtocol
from .generic import GenericSeason
from .messages import CATALOGUE
from .season import Season
from .seat import SochaSeat
from .sheep.console import SheepConsole
from .sheep.season import SheepSeason

SEASONS: tuple[type[Season], ...] = (SheepSeason, GenericSeason)
"""Those that are recognised unasked."""


def _reservation_code(text: str) -> str:
    # A start script with CRLF line ends leaves a CR on its last argument.
    if not text.strip().isprintable():
        raise ArgumentTypeError("the code holds a character that is not printable")
    return text.strip()


def _add_seat_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-r",
        "--reservation",
        type=_reservation_code,
        metavar="CODE",
        help="take the seat that is reserved for CODE",
    )


def _host_sheep(options: HostOptions) -> Host:
    # Imported here because a seat at somebody else's server should start without them.
    from .host import SochaHost
    from .sheep.match import SHEEP_RULES

    return SochaHost(SHEEP_RULES, options)


def _playback() -> Playback:
    from .playback import PLAYBACK

    return PLAYBACK


PROTOCOL = GameProtocol(
    name="socha",
    native_format="xml",
    catalogue=CATALOGUE,
    port=13050,
    move_time=2.0,
    seat=partial(SochaSeat, SEASONS),
    add_seat_options=_add_seat_options,
    secret_fields=("password", "passphrase", "reservation", "reservationCode"),
    playback=_playback,
)
SHEEP = Game(
    name="sheep",
    summary="Schäfchen im Trockenen, the Software-Challenge game of 2011",
    protocol=PROTOCOL,
    seat=partial(SochaSeat, (SheepSeason,)),
    lines=conversation.catalogue(SheepSeason.lines),
    host=_host_sheep,
    seats=("RED", "BLUE"),
    console=SheepConsole,
)
ANY_SEASON = Game(
    name="socha",
    summary="any Software-Challenge season, in generic lines",
    protocol=PROTOCOL,
    seat=partial(SochaSeat, (GenericSeason,)),
    lines=conversation.catalogue({}),
)
