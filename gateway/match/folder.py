"""The files of a match's folder, and how to read them. docs/match.md describes the format."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from turnwire.adapters import ending

from ..errors import Failure, describe
from .entrants import Entrant
from .schedule import Schedule

VERSION = 1
DESCRIPTION = "match.json"
RESULTS = "results.jsonl"
RECORDINGS = "recordings"
STANDINGS = "standings.csv"

Cause = Literal["crash", "timeout", "illegal"]
CAUSES: tuple[Cause, ...] = ("crash", "timeout", "illegal")
Outcome = Literal["win", "draw", "loss"]


class Forfeit(Struct, frozen=True):
    seat: str
    bot: int
    cause: Cause
    reason: str
    exit_status: int | None
    stderr: list[str]

    def for_review(self) -> ending.Forfeit:
        return ending.Forfeit(self.seat, self.cause, self.reason)


class SeatResult(Struct, frozen=True):
    seat: str
    bot: int
    outcome: Outcome
    score: float | None
    slowest_move: float
    startup: float


class GameResult(Struct, frozen=True):
    """One line of `results.jsonl`."""

    number: int
    seed: int
    seats: list[SeatResult]
    moves: int
    fingerprint: str
    forfeit: Forfeit | None = None
    recording: str | None = None

    def for_review(self, names: Sequence[str]) -> ending.MatchGame:
        """`names` are those of all bots of the match."""
        bots = {seat.seat: names[seat.bot] for seat in self.seats}
        return ending.MatchGame(bots, self.forfeit.for_review() if self.forfeit else None)


class Description(Struct, frozen=True, kw_only=True):
    """The contents of `match.json`."""

    match: int = VERSION
    game: str
    seats: list[str]
    bots: list[Entrant]
    """Those that play; a result names them by their place here, from 0."""

    skipped: list[Entrant]
    games_each: int
    seed: int
    settings: dict[str, Any]
    file_digests: dict[str, str] = {}
    working_folders: list[str] = []
    """Both come from `resuming`. Folders saved by the first release have neither."""

    def schedule(self) -> Schedule:
        is_gauntlet = bool(self.settings.get("gauntlet"))
        return Schedule(len(self.bots), len(self.seats), self.games_each, self.seed, is_gauntlet)


class _Version(Struct):
    match: int


def is_match_folder(folder: str | Path) -> bool:
    return Path(folder, DESCRIPTION).is_file()


def read_match(folder: str | Path) -> tuple[Description, Iterator[GameResult]]:
    """The games come one by one, in the order in which they ended. Raises Failure."""
    description = _read_description(Path(folder, DESCRIPTION))
    return description, _read_results(Path(folder, RESULTS), description)


def recording_name(number: int) -> str:
    """The path of a game's recording, relative to the folder."""
    return f"{RECORDINGS}/game-{number:06}.jsonl.gz"


def name_of(bot: Entrant, number: int, shows_commands: bool) -> str:
    """A bot that was given no name goes by its command, or else by its number."""
    is_command = bot.command and not bot.folder and not bot.name.startswith("builtin:")
    return f"Bot {number}" if is_command and not shows_commands else bot.name


def game_recorded_in(recording: str | Path, shows_commands: bool = True) -> ending.MatchGame:
    """What the match says in whose folder this file lies; nothing for any other file."""
    path = Path(os.path.abspath(recording))
    # It may have been unpacked where it lies.
    name = re.fullmatch(r"game-([0-9]+)\.jsonl(\.gz)?", path.name)
    if name and path.parent.name == RECORDINGS:
        with contextlib.suppress(Failure):
            description, results = read_match(path.parent.parent)
            bots = enumerate(description.bots, 1)
            names = [name_of(bot, number, shows_commands) for number, bot in bots]
            for result in results:
                if result.number == int(name[1]):
                    return result.for_review(names)
    return ending.MatchGame()


def _read_description(path: Path) -> Description:
    try:
        content = path.read_bytes()
        if (version := msgspec.json.decode(content, type=_Version).match) > VERSION:
            raise Failure(f"{path} is of version {version}; this turnwire reads up to {VERSION}")
        description = msgspec.json.decode(content, type=Description)
        if len(description.bots) < len(description.seats):
            raise ValueError("it has fewer bots than seats")
        return description
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None
    except (ValueError, RecursionError) as error:
        raise Failure(f"{path} is damaged: {error}") from None


def _read_results(path: Path, description: Description) -> Iterator[GameResult]:
    decoder = msgspec.json.Decoder(GameResult)
    try:
        with open(path, "rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    if line.strip() and line.endswith(b"\n"):  # else a crash has cut it off
                        yield _checked(decoder.decode(line), description)
                except (ValueError, RecursionError) as error:
                    raise Failure(f"{path} is damaged in line {number}: {error}") from None
    except FileNotFoundError:
        return
    except OSError as error:
        raise Failure(f"cannot read {path}: {describe(error)}") from None


def _checked(result: GameResult, description: Description) -> GameResult:
    named = [seat.bot for seat in result.seats] + ([result.forfeit.bot] if result.forfeit else [])
    if not all(0 <= bot < len(description.bots) for bot in named):
        raise ValueError("it names a bot that the match does not have")
    if result.number < 1 or [seat.seat for seat in result.seats] != description.seats:
        raise ValueError("it is not a game of this match")
    if result.recording not in (None, recording_name(result.number)):
        raise ValueError("it names a file that is not its recording")
    return result
