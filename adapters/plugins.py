"""The objects that `turnwire.protocols` and `turnwire.games` entry points name."""

from argparse import ArgumentParser
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from turnwire.codecs import Catalogue, Message

from . import conversation
from .console import Console
from .host import Host, HostOptions
from .move_fields import plain_move
from .seat import Seat, SeatOptions

if TYPE_CHECKING:  # a game starts without these
    from .model import Model
    from .playback import Playback
    from .server_check import ServerCheck
    from .xmpp import OverXmpp

Player = Callable[[Message, Sequence[Message], Random], Message]
"""Sees a GameState and the legal moves, as a bot would, and picks one."""


class SetupError(Exception):
    """A host cannot start as its options say. The text is all that the user sees."""


def _no_options(parser: ArgumentParser) -> None:
    pass


def _plain_playback() -> "Playback":
    from .playback import Playback

    return Playback()


def _any_move(state: Message, moves: Sequence[Message], random: Random) -> Message:
    return random.choice(moves)


@dataclass(frozen=True, kw_only=True)
class GameProtocol:
    name: str
    native_format: str
    catalogue: Catalogue
    port: int = 0
    """Where its servers usually listen; 0 if there is no such port."""

    move_time: float | None = None
    seat: Callable[[SeatOptions], Seat] | None = None
    """A seat that finds out by itself which game the server plays."""

    add_seat_options: Callable[[ArgumentParser], None] = _no_options
    client_picks_seat: bool = False
    secret_fields: tuple[str, ...] = ()
    """Fields whose values stay out of recordings and logs."""

    refusal: Callable[[str], Message] = conversation.error
    """From a reason to the message that turns a client away."""

    prints_traffic: bool = False
    """Whether its server and its automatic client print each message on stdout."""

    playback: "Callable[[], Playback]" = _plain_playback
    """A function, so that a game starts without loading the referee."""

    server_check: "Callable[[], ServerCheck] | None" = None
    """Tests somebody's server."""

    xmpp: "OverXmpp | None" = None
    """Its native lines can also travel as XMPP chat messages."""

    client_arguments: Callable[[str, int, str], Sequence[str]] | None = None
    """From host, port and reservation code to the arguments that start an ordinary client."""


@dataclass(frozen=True, kw_only=True)
class Game:
    name: str
    summary: str
    protocol: GameProtocol
    seat: Callable[[SeatOptions], Seat]
    lines: Catalogue
    """The conversation that the seat writes."""

    host: Callable[[HostOptions], Host] | None = None
    """None if we have no engine for the game."""

    seats: tuple[str, ...] = ()
    seats_with: Callable[[Mapping[str, Any]], tuple[str, ...]] | None = None
    """The seats under these host options, if they can change them; `seats` is the usual table."""

    add_host_options: Callable[[ArgumentParser], None] = _no_options
    recorded_options: tuple[str, ...] = ()
    """The host options that change the rules; a recording's header keeps them for the referee."""

    player: Player = _any_move
    greedy: Player | None = None
    """A simple strategy that clearly beats chance."""

    model: "Callable[[], Model] | None" = None
    """A function, so that a game starts without loading it."""

    move_meaning: Callable[[Message], Message] = plain_move
    """A bot's MOVE in the one spelling that all which mean the same share. May raise BadMove."""

    console: Callable[[], Console] = Console

    web_folder: str | None = None
    """A package whose folder `web` holds the `drawing.js` that shows the game in a browser."""
