"""What the page of a match shows: standings, cross-table, skipped bots and games."""

import heapq
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from turnwire.adapters.ending import MatchGame

from ..errors import Failure
from ..match.entrants import Entrant, Problem
from ..match.folder import GameResult, name_of, read_match, recording_name
from ..match.standings import Standings


class MatchTable:
    """One reading of a match's folder. Raises Failure if it holds no match.

    Without `has_details`, it leaves out commands, paths and stderr.
    """

    def __init__(self, folder: Path, most_games: int, has_details: bool = True) -> None:
        self._folder = folder
        self._has_details = has_details
        self._description, results = read_match(folder)
        bots = self._description.bots
        self.names = [name_of(bot, number, has_details) for number, bot in enumerate(bots, 1)]
        self.problem: str | None = None
        self._standings = Standings(len(bots), self._description.schedule())
        self.games = heapq.nsmallest(
            most_games, self._counted(results), lambda game: (not game.forfeit, game.number)
        )

    def as_event(self, link: str) -> dict[str, Any]:
        """`link` is the address of a game's page, with {} for its number."""
        description, standings = self._description, self._standings
        problem = self.problem
        if problem and not self._has_details:
            problem = "The results are damaged, so games are missing."
        return {
            "event": "match",
            "title": self._folder.name,
            "game": description.game,
            "seats": description.seats,
            "bots": [
                {
                    "name": name,
                    "rank": standings.rank(bot),
                    "points": record.points,
                    "forfeit": record.forfeits.total(),
                    **record.outcomes,
                }
                for bot, (name, record) in enumerate(
                    zip(self.names, standings.records, strict=True)
                )
            ],
            "cross_table": standings.cross_table(),
            "skipped": [
                self._skipped(bot, number)
                for number, bot in enumerate(description.skipped, len(self.names) + 1)
            ],
            "rows": [self._row(game, link) for game in self.games],
            "total": standings.games,
            "problem": problem,
        }

    def _counted(self, results: Iterator[GameResult]) -> Iterator[GameResult]:
        try:
            for result in results:
                self._standings.add(result)
                yield result
        except Failure as failure:
            self.problem = str(failure)

    def _skipped(self, bot: Entrant, number: int) -> dict[str, Any]:
        problem = bot.problem or Problem()
        details = problem.details if self._has_details else ()
        name = name_of(bot, number, self._has_details)
        return {"name": name, "reason": problem.reason, "details": details}

    def _row(self, game: GameResult, link: str) -> dict[str, Any]:
        if game.forfeit and not self._has_details:
            game = replace(game, forfeit=replace(game.forfeit, stderr=[]))
        is_recorded = recording_of(self._folder, game.number)
        address = link.format(game.number) if is_recorded else None
        return msgspec.structs.asdict(game) | {"recording": address}


def title_of(number: int, game: MatchGame) -> str:
    players = ", ".join(f"{name} as {seat}" for seat, name in game.bots.items())
    return f"Game {number}: {players}" if players else f"Game {number}"


def recording_of(folder: Path, number: int) -> Path | None:
    """None also for a link that leads out of the folder, which must be a resolved path."""
    try:
        path = (folder / recording_name(number)).resolve()
        return path if path.is_relative_to(folder) and path.is_file() else None
    except (OSError, RuntimeError):
        return None
