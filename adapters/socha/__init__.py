"""The Software-Challenge protocol, as the 2011 server and today's speak it.

`seat` follows one player's connection and leaves the game's own lines to a `Season`: `sheep`,
`blokus`, `piranhas`, or `generic` for any other. `host` is the lobby of all `rooms`, `room` runs
one `Match`, and a `Dialect` holds what differs between the two generations of servers.
"""

import importlib
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from turnwire.codecs import Message

from ..game import Game, GameProtocol
from ..host import Host, HostOptions
from ..moves import plain_move
from .blokus import lines as blokus_lines
from .blokus.season import BlokusSeason
from .dotted_moves import dotted_move, move_element
from .generic import GenericSeason
from .messages import CATALOGUE, element
from .piranhas import lines as piranhas_lines
from .piranhas.season import PiranhasSeason
from .season import Season, catalogue_of
from .seat import SochaSeat
from .sheep import season as sheep_season

if TYPE_CHECKING:
    from ..playback import Playback

SEASONS: tuple[type[Season], ...] = (
    sheep_season.SheepSeason,
    BlokusSeason,
    PiranhasSeason,
    GenericSeason,
)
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


def _add_host_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--admin-password",
        metavar="TEXT",
        help="what lets a client prepare, observe and pause games (the official server's own)",
    )


def _client_arguments(host: str, port: int, code: str) -> list[str]:
    return ["--host", host, "--port", str(port), "--reservation", code]


def _later(module: str, name: str) -> Any:
    """A seat at somebody else's server should start without hosts, consoles and strategies."""
    return getattr(importlib.import_module(f".{module}", __name__), name)


def _game(
    season: type[Season],
    summary: str,
    seats: tuple[str, str],
    move_meaning: Callable[[Message], Message],
) -> Game:
    """Its package has the modules `match`, `console` and `strategy`."""
    name = season.name

    def host(options: HostOptions) -> Host:
        from .host import SochaHost

        return SochaHost(_later(f"{name}.match", f"{name.upper()}_RULES"), options)

    return Game(
        name=name,
        summary=summary,
        protocol=PROTOCOL,
        seat=partial(SochaSeat, (season,)),
        lines=catalogue_of(season),
        host=host,
        seats=seats,
        add_host_options=_add_host_options,
        greedy=lambda *view: _later(f"{name}.strategy", "greedy")(*view),
        model=lambda: _later(f"{name}.strategy", "MODEL"),
        move_meaning=move_meaning,
        console=lambda: _later(f"{name}.console", f"{name.title()}Console")(),
        web_folder=f"{__name__}.{name}",
    )


def _playback() -> "Playback":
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
    refusal=lambda reason: element("errorpacket", message=reason),
    client_arguments=_client_arguments,
    playback=_playback,
)
SHEEP = _game(
    sheep_season.SheepSeason,
    "Schäfchen im Trockenen, the Software-Challenge game of 2011",
    ("RED", "BLUE"),
    sheep_season.move_meaning,
)
BLOKUS = _game(
    BlokusSeason,
    "Blokus, the Software-Challenge game of 2027",
    ("ONE", "TWO"),
    blokus_lines.move_meaning,
)
PIRANHAS = _game(
    PiranhasSeason,
    "Piranhas, the Software-Challenge game of 2026",
    ("ONE", "TWO"),
    piranhas_lines.move_meaning,
)
ANY_SEASON = Game(
    name="socha",
    summary="any Software-Challenge season, in generic lines",
    protocol=PROTOCOL,
    seat=partial(SochaSeat, (GenericSeason,)),
    lines=catalogue_of(GenericSeason),
    move_meaning=lambda move: plain_move(dotted_move(move_element(move))),
)
