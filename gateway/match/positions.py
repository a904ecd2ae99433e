"""The file of `--export`: a line of JSON for each move, with its position and the game's end."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

import msgspec
from msgspec import Raw, Struct

from turnwire.adapters.game import Game
from turnwire.adapters.moves import plain_move
from turnwire.codecs import Message

from .. import plugins
from ..errors import Failure, UsageError, describe
from ..files import locked
from ..output import write_all
from .entrants import Entrant
from .folder import Cause, GameResult, Outcome


class Turn(NamedTuple):
    """A move, and the position as the seat that made it saw it."""

    seat: str
    state: Message
    move: Message | None
    """None if a client's protocol cannot retell it."""

    is_opening: bool


class _Row(Struct):
    game: int
    seed: int
    ply: int
    seat: str
    bot: str
    opening: bool
    outcome: Outcome
    score: float | None
    forfeit: Cause | None
    move: Raw
    state: Raw


def encode_rows(
    game: Game, bots: Sequence[Entrant], result: GameResult, turns: Sequence[Turn]
) -> bytes:
    encoder = plugins.codec("json").encoder(game.lines, lambda _: None)
    seats = {seat.seat: seat for seat in result.seats}
    rows = []
    for ply, turn in enumerate(turns):
        seat = seats[turn.seat]
        move = turn.move
        if move and game.move_meaning is not plain_move:  # which lacks the form of a listed move
            move = game.move_meaning(move)
        rows.append(
            _Row(
                game=result.number,
                seed=result.seed,
                ply=ply,
                seat=seat.seat,
                bot=bots[seat.bot].name,
                opening=turn.is_opening,
                outcome=seat.outcome,
                score=seat.score,
                forfeit=result.forfeit.cause if result.forfeit else None,
                move=Raw(encoder.encode(move).rstrip() if move else b"null"),
                state=Raw(encoder.encode(turn.state).rstrip()),
            )
        )
    return msgspec.json.Encoder().encode_lines(rows)


class PositionFile:
    """Holds the rows of exactly the games that a match has counted, also after resuming."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._files = contextlib.ExitStack()
        self._file: BinaryIO | None = None
        self._kept = 0

    def open(self) -> None:
        if not self._files.enter_context(locked(self._path)):
            raise Failure(f"another match is writing {self._path}")

    def close(self) -> None:
        self._files.close()

    def resume(self, saved: Iterable[GameResult]) -> None:
        """Refuses a file that does not hold these games.

        A game's rows are written before its result, so a crash may have left those of one more.
        """
        expected = Counter({(result.number, result.seed): result.moves for result in saved})
        found, unsaved = Counter[tuple[int, int]](), set[tuple[int, int]]()
        self._kept = 0
        for game, size in self._rows():
            if game in expected and not unsaved:
                found[game] += 1
                self._kept += size
            else:
                unsaved.add(game)
        if found != expected or len(unsaved) > 1:
            raise UsageError(
                f"{self._path} does not hold the positions of the saved games; give --export the "
                "file that the match began with, or name another folder"
            )

    def append(self, rows: bytes) -> None:
        """An earlier file is replaced only now, so that a mistyped command loses nothing."""
        try:
            if self._file is None:
                self._file = self._files.enter_context(open(self._path, "ab", buffering=0))  # noqa: SIM115
                self._file.truncate(self._kept)
            write_all(self._file, rows)
        except OSError as error:
            raise Failure(f"cannot write {self._path}: {describe(error)}") from None

    def _rows(self) -> Iterator[tuple[tuple[int, int], int]]:
        """The game's number and seed, and the size in bytes, of each whole line."""
        decoder = msgspec.json.Decoder(_Row)
        try:
            with open(self._path, "rb") as file:
                for line in file:
                    if line.endswith(b"\n"):
                        row = decoder.decode(line)
                        yield (row.game, row.seed), len(line)
        except FileNotFoundError:
            return
        except OSError as error:
            raise Failure(f"cannot read {self._path}: {describe(error)}") from None
        except (ValueError, RecursionError) as error:
            raise Failure(f"{self._path} is not a match's export: {error}") from None
