"""The Software-Challenge protocol, as the 2011 server and today's speak it.

`messages` reads and writes the server's elements, and `lines` the bot's moves and results. `seat`
follows one player's connection, `host` is our server, and `verify` checks recorded games. Each game
with an engine has a package with the same names: `sheep`, `blokus` and `piranhas`.
"""

import importlib
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from functools import partial
from typing import Any

from turnwire.codecs import Message

from ..game import Game, GameProtocol
from ..moves import plain_move
from ..rules_check import RulesCheck
from .blokus import lines as blokus_lines
from .blokus.seat import BlokusSeason
from .english import in_english
from .lines import dotted_move, move_element
from .messages import CATALOGUE, element
from .piranhas import lines as piranhas_lines
from .piranhas.seat import PiranhasSeason
from .seat import SochaSeat
from .seat.generic import GenericSeason
from .seat.season import Season, catalogue_of
from .sheep import seat as sheep_season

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


def _load(module: str, name: str) -> Any:
    """Imported on first use, as a seat at somebody else's server needs none of them."""
    return getattr(importlib.import_module(f".{module}", __name__), name)


def _game(
    season: type[Season],
    summary: str,
    seats: tuple[str, str],
    move_meaning: Callable[[Message], Message],
    rules_check: Callable[[], RulesCheck] | None = None,
) -> Game:
    """Its package has the modules `host`, `start`, `console` and `strategy`."""
    name = season.name

    return Game(
        name=name,
        summary=summary,
        protocol=PROTOCOL,
        seat=partial(SochaSeat, (season,)),
        lines=catalogue_of(season),
        host=lambda options: _load("host", "SochaHost")(
            _load(f"{name}.host", f"{name.upper()}_RULES"), options
        ),
        seats=seats,
        add_host_options=_add_host_options,
        greedy=lambda *view: _load(f"{name}.strategy", "greedy")(*view),
        model=lambda: _load(f"{name}.strategy", "MODEL"),
        start=lambda: _load(f"{name}.start", "START"),
        rules_check=rules_check,
        move_meaning=move_meaning,
        console=lambda: _load(f"{name}.console", f"{name.title()}Console")(),
        web_folder=f"{__name__}.{name}",
    )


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
    in_english=in_english,
    client_arguments=_client_arguments,
    playback=lambda: _load("playback", "PLAYBACK"),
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
    lambda: _load("blokus.rules_check", "RULES_CHECK"),
)
PIRANHAS = _game(
    PiranhasSeason,
    "Piranhas, the Software-Challenge game of 2026",
    ("ONE", "TWO"),
    piranhas_lines.move_meaning,
    lambda: _load("piranhas.rules_check", "RULES_CHECK"),
)
ANY_SEASON = Game(
    name="socha",
    summary="any Software-Challenge season, in generic lines",
    protocol=PROTOCOL,
    seat=partial(SochaSeat, (GenericSeason,)),
    lines=catalogue_of(GenericSeason),
    move_meaning=lambda move: plain_move(dotted_move(move_element(move))),
)
