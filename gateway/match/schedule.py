"""The conditions of a match, and the seats and seed of each of its games."""

import itertools
import math
from random import Random
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ..errors import UsageError
from .entrants import Entrant

_MOST_PAIRINGS = 100_000
_SEEDS = 10**15  # too many to find hidden cards by trying, and still exact in JavaScript


class Conditions(Struct, frozen=True, kw_only=True):
    """What is the same for all games of a match."""

    game: str
    seats: tuple[str, ...]
    bots: tuple[Entrant, ...]
    move_time: float | None
    """The limit that the host and the bots are told."""

    time_limit: float | None
    """The limit that is enforced, also in a game that has none of its own."""

    startup_time: float
    options: dict[str, Any]
    bot_format: str = "pipe"
    legal_moves: bool = True
    records_all: bool = False
    time_margin: float = 0.0
    """How far a bot may overrun its limit. It is not told."""

    opening_moves: int = 0
    exports_positions: bool = False
    usual_folder: str = ""
    """Where a bot without a folder runs, on each machine that has this path."""

    position: str | None = None
    """Where each game begins, as `HostOptions` holds it."""

    def for_bot(self, bot: int) -> "Conditions":
        """With that bot's own move time, if it has one and time is limited at all."""
        own = self.bots[bot].move_time
        return replace(self, move_time=own, time_limit=own) if own and self.time_limit else self


class Fixture(NamedTuple):
    """One game of the schedule."""

    number: int
    seed: int
    bots: tuple[int, ...]
    """For each seat, an index into the bots of the conditions."""


def count_pairings(bots: int, seats: int, is_gauntlet: bool) -> int:
    return math.comb(bots - 1, seats - 1) if is_gauntlet else math.comb(bots, seats)


class Schedule:
    """Numbers the games of a match, and gives each its seats and its seed.

    A round is the games of one pairing on one set-up, with each bot once in each seat. The pairings
    take turns, so a game keeps its number and its seed when more games are asked for. In a
    gauntlet, only the pairings with the first bot play.
    """

    def __init__(
        self, bots: int, seats: int, games_each: int, seed: int, is_gauntlet: bool = False
    ) -> None:
        if (count := count_pairings(bots, seats, is_gauntlet)) > _MOST_PAIRINGS:
            raise UsageError(
                f"{bots} bots at {seats} seats make {count} pairings, and the limit is "
                f"{_MOST_PAIRINGS}; play in groups"
            )
        # Those with the first bot come first.
        self.pairings = list(itertools.islice(itertools.combinations(range(bots), seats), count))
        self.is_gauntlet = is_gauntlet
        self.total = games_each * count
        self.seats = seats
        self._seed = seed

    def round_of(self, number: int) -> int:
        turn, pairing = divmod(number - 1, len(self.pairings))
        return turn // self.seats * len(self.pairings) + pairing

    def fixture(self, number: int) -> Fixture:
        turn, pairing = divmod(number - 1, len(self.pairings))
        # Bots that play alone can be compared only on the same set-ups.
        random = Random(f"{self._seed} {self.round_of(number) if self.seats > 1 else turn}")
        first, *others = self.pairings[pairing]
        random.shuffle(others)  # rotating alone would give a bot the same neighbours for ever
        order, shift = (first, *others), turn % self.seats
        return Fixture(number, random.randrange(_SEEDS), order[shift:] + order[:shift])
