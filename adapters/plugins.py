"""The objects that `turnwire.protocols` and `turnwire.games` entry points name."""

from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass

from turnwire.codecs import Catalogue

from .host import Host, HostOptions
from .seat import Seat, SeatOptions


@dataclass(frozen=True)
class GameProtocol:
    name: str
    native_format: str
    catalogue: Catalogue
    port: int
    move_time: float | None
    seat: Callable[[SeatOptions], Seat]
    """A seat that finds out by itself which game the server plays."""

    add_seat_options: Callable[[ArgumentParser], None]
    secret_fields: tuple[str, ...] = ()
    """Fields whose values stay out of recordings and logs."""


@dataclass(frozen=True)
class Game:
    name: str
    protocol: GameProtocol
    seat: Callable[[SeatOptions], Seat]
    host: Callable[[HostOptions], Host] | None = None
    """None if we have no engine for the game."""

    seats: tuple[str, ...] = ()
