"""What is kept of a game. docs/match.md describes these as the lines of `results.jsonl`."""

from typing import Literal

from msgspec import Struct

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


class SeatResult(Struct, frozen=True):
    seat: str
    bot: int
    outcome: Outcome
    score: float | None
    slowest_move: float
    startup: float


class GameResult(Struct, frozen=True):
    number: int
    seed: int
    seats: list[SeatResult]
    moves: int
    fingerprint: str
    forfeit: Forfeit | None = None
    recording: str | None = None


class Played(Struct, frozen=True):
    result: GameResult
    recording: bytes | None
    """Gzipped."""

    lingering: list[int]
    """The bots that had to be killed after the game."""
