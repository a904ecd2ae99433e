"""The outcome of a match: which bot is better, and the standings as JSON and CSV."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .entrants import Problem
from .folder import CAUSES, Description
from .schedule import count_pairings
from .standings import Standings
from .statistics import RISK, Decision, Elo

# A semicolon starts a new cell where that is the spreadsheet's separator.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_VALUE = re.compile(rf"(?i)true|false|wahr|falsch|(?=.*\d)(?:[\d\We]|[ap]m|{_MONTH}\b)+")


class Comparison(NamedTuple):
    """Two bots, and whether the difference between them is real."""

    bots: tuple[int, int]
    elo: Elo
    """Of the first against the second."""

    decision: Decision | None
    sentence: str


def signed(elo: float) -> str:
    return f"{elo:+.0f}" if abs(elo) > 0.5 else "0"


def compare(
    standings: Standings, names: Sequence[str], chosen: int, sprt_margin: float | None
) -> Comparison:
    """Compares the first two bots; if more than two were `chosen` by the user, the best two.

    In a gauntlet, it compares the first bot with the best of the others.
    """
    if standings.schedule.seats == 1:
        return _compare_scores(standings, names)
    ranking = [bot for bot in standings.ranking() if bot < max(2, chosen)]
    one, other = (0, 1) if chosen <= 2 else ranking[:2]
    if is_gauntlet := standings.schedule.is_gauntlet:
        one, other = 0, next(bot for bot in ranking if bot != 0)
    sample = standings.samples()[one, other]
    # Any two could have come out on top, so each pair gets only its part of the risk.
    elo = sample.elo(RISK / max(1, count_pairings(chosen, 2, is_gauntlet)))
    decision: Decision | None = "better" if elo.low > 0 else "worse" if elo.high < 0 else None
    if sprt_margin:
        decision = sample.decision(sprt_margin)
    ahead, behind = (names[b] for b in ((one, other) if elo.value >= 0 else (other, one)))
    size = f" by about {abs(elo.value):.0f} Elo" if math.isfinite(elo.value) else ""
    if not standings.games:
        sentence = "No game has been played."
    elif standings.games == standings.faults:
        sentence = "No game has a result."
    elif standings.repeats_itself:
        decision = None
        sentence = (
            "The same few games were played over and over, so they cannot show which bot is "
            "better; add --opening-moves 4, or raise that number, to vary them."
        )
    elif decision == "equal":
        sentence = f"{ahead} and {behind} are less than {sprt_margin:g} Elo apart."
    elif decision:
        sentence = f"{ahead} is stronger than {behind}{size}, and the difference is real."
    elif elo.value == 0:
        sentence = f"{ahead} and {behind} are level, so these games show no difference."
    else:
        where = " in their own games" if chosen > 2 else ""
        sentence = f"{ahead} leads {behind}{where}{size}, but that may be luck; play more games."
    return Comparison((one, other), elo, decision, sentence)


def _compare_scores(standings: Standings, names: Sequence[str]) -> Comparison:
    """For a game with one seat, in which no bot meets another."""
    ranking = standings.ranking()
    best, second = ranking[0], ranking[min(1, len(ranking) - 1)]
    if (score := standings.records[best].mean_score) is None:
        sentence = "No game has a score."
    elif best == second:
        sentence = f"{names[best]} has a mean score of {score:.4g}."
    elif standings.rank(second) == 1:
        sentence = f"{names[best]} and {names[second]} have the same mean score, {score:.4g}."
    else:
        sentence = f"{names[best]} has the highest mean score, {score:.4g}, which may be luck."
    return Comparison((best, second), standings.samples()[best, second].elo(), None, sentence)


@dataclass(frozen=True)
class Report:
    """The standings of a match with all that is shown beside them."""

    description: Description
    standings: Standings
    comparison: Comparison
    forfeits: list[dict[str, Any]]

    def as_json(self) -> dict[str, Any]:
        description, comparison = self.description, self.comparison
        return {
            "game": description.game,
            "games": self.standings.games,
            "bots": self.rows(),
            "games_without_result": self.standings.faults,
            "planned_games": self.standings.schedule.total,
            "seed": description.seed,
            "comparison": {
                "bots": comparison.bots,
                **_elo_fields(comparison.elo),
                "decision": comparison.decision,
                "sentence": comparison.sentence,
            },
            "cross_table": self.standings.cross_table(),
            "skipped": [bot.name for bot in description.skipped],
            "skip_reasons": self.skip_reasons(),
            "forfeited_games": sorted(self.forfeits, key=lambda forfeit: forfeit["game"]),
        }

    def rows(self) -> list[dict[str, Any]]:
        """In the order given."""
        samples, records = self.standings.samples(), self.standings.records
        return [
            {
                "command": bot.command,
                "name": bot.name,
                "rank": self.standings.rank(number),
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

    def skip_reasons(self) -> dict[str, str]:
        return {bot.name: str(bot.problem or Problem()) for bot in self.description.skipped}

    def as_csv(self) -> bytes:
        """With a byte order mark, by which Excel recognises UTF-8."""
        columns = ["rank", "name", "wins", "draws", "losses", "points", "mean_score"]
        columns += ["elo", "elo_low", "elo_high", "slowest_move", *CAUSES, "skipped"]
        text = io.StringIO()
        writer = csv.DictWriter(text, columns, extrasaction="ignore")
        writer.writeheader()
        for row in sorted(self.rows(), key=lambda row: row["rank"]):
            writer.writerow(row | row["forfeits"] | {"name": as_text_cell(row["name"])})
        for name, reason in self.skip_reasons().items():
            writer.writerow({"name": as_text_cell(name), "skipped": as_text_cell(reason)})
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
