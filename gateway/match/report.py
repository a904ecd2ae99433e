"""The outcome of a match for programs and spreadsheets."""

import csv
import io
import math
import re
from dataclasses import dataclass
from typing import Any

from .folder import Description
from .results import CAUSES
from .standings import Standings
from .statistics import Elo
from .verdict import Verdict

# A semicolon starts a new cell where that is the spreadsheet's separator.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_VALUE = re.compile(rf"(?i)true|false|wahr|falsch|(?=.*\d)(?:[\d\We]|[ap]m|{_MONTH}\b)+")


@dataclass(frozen=True)
class Report:
    description: Description
    standings: Standings
    verdict: Verdict
    planned: int
    forfeits: list[dict[str, Any]]

    def as_json(self) -> dict[str, Any]:
        description, verdict = self.description, self.verdict
        return {
            "game": description.game,
            "games": self.standings.games,
            "bots": self.rows(),
            "planned_games": self.planned,
            "seed": description.seed,
            "comparison": {
                "bots": verdict.bots,
                **_elo_fields(verdict.elo),
                "decision": verdict.decision,
                "sentence": verdict.sentence,
            },
            "cross_table": self.cross_table(),
            "skipped": [bot.name for bot in description.skipped],
            "forfeited_games": sorted(self.forfeits, key=lambda forfeit: forfeit["game"]),
        }

    def rows(self) -> list[dict[str, Any]]:
        """In the order given. Bots with equal shares of the points have the same rank."""
        samples, records = self.standings.samples(), self.standings.records
        return [
            {
                "command": bot.command,
                "name": bot.name,
                "rank": 1 + sum((other.share or 0) > (record.share or 0) for other in records),
                "wins": record.outcomes["win"],
                "draws": record.outcomes["draw"],
                "losses": record.outcomes["loss"],
                "forfeits": {cause: record.forfeits[cause] for cause in CAUSES},
                "points": record.points,
                "mean_score": _rounded(record.mean_score, 3),
                **_elo_fields(samples[number, None].elo()),
                "slowest_move": record.slowest_move,
                "slowest_startup": record.slowest_startup,
            }
            for number, (bot, record) in enumerate(zip(self.description.bots, records, strict=True))
        ]

    def cross_table(self) -> list[list[float | None]]:
        """The points of the row's bot against the column's; None where they have not met."""
        samples, bots = self.standings.samples(), range(len(self.description.bots))
        return [
            [samples[one, other].points / 2 if (one, other) in samples else None for other in bots]
            for one in bots
        ]

    def as_csv(self) -> bytes:
        """With the mark by which Excel knows UTF-8."""
        columns = ["rank", "name", "wins", "draws", "losses", "points", "mean_score"]
        columns += ["elo", "elo_low", "elo_high", "slowest_move", *CAUSES]
        text = io.StringIO()
        writer = csv.DictWriter(text, columns, extrasaction="ignore")
        writer.writeheader()
        for row in sorted(self.rows(), key=lambda row: row["rank"]):
            writer.writerow(row | row["forfeits"] | {"name": as_text_cell(row["name"])})
        return text.getvalue().encode("utf-8-sig", "replace")


def as_text_cell(name: str) -> str:
    """An apostrophe keeps a spreadsheet from seeing a formula, a number or a date."""
    guarded = _FORMULA.sub(r"\1'", name)
    return f"'{name}" if guarded == name and _VALUE.fullmatch(name) else guarded


def _elo_fields(elo: Elo) -> dict[str, float | None]:
    names = ("elo", "elo_low", "elo_high")
    return {name: _rounded(value, 1) for name, value in zip(names, elo, strict=True)}


def _rounded(value: float | None, digits: int) -> float | None:
    return round(value, digits) + 0.0 if value is not None and math.isfinite(value) else None
