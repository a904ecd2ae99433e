"""A match for the person at the terminal."""

import contextlib
import io
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ..log import printable
from .report import Report
from .verdict import signed

if TYPE_CHECKING:
    from rich.table import Table

_UNLIMITED_WIDTH = 10_000


@contextlib.contextmanager
def progress_bar(game: str, done: int, total: int) -> Iterator[Callable[[], None]]:
    """Yields what counts a game. Shown only on a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True, soft_wrap=True)
    with progress.Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(game, completed=done, total=total)
        yield lambda: bar.advance(task)


def show(report: Report) -> None:
    from rich.console import Console

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    width = None if sys.stdout.isatty() else _UNLIMITED_WIDTH
    console = Console(width=width, markup=False, emoji=False, highlight=False)
    description, games = report.description, report.standings.games
    count = f"{games}" if games == report.planned else f"{games} of {report.planned}"
    noun = "game" if count == "1" else "games"
    console.print(f"{description.game}: {count} {noun}, seed {description.seed}\n")
    console.print(_standings(report))
    if len(description.bots) > 2:
        console.print("\nPoints of each row against each column:\n")
        console.print(_cross_table(report))
    console.print(f"\n{printable(report.verdict.sentence)}", soft_wrap=True)


def _new_table(*headings: str) -> "Table":
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    table.add_column("#", justify="right")
    table.add_column("Bot", overflow="fold")
    for heading in headings:
        table.add_column(f" {heading}".replace("\n", "\n "), justify="right", no_wrap=True)
    return table


def _standings(report: Report) -> "Table":
    rows, samples = report.rows(), report.standings.samples()
    has_forfeits = any(record.forfeits for record in report.standings.records)
    headings = ("Wins", "Draws", "Losses", "Mean\nscore", "Elo", "95%\ninterval", "Slowest\nmove")
    table = _new_table(*headings, *["Forfeits"] * has_forfeits)
    for bot in report.standings.ranking():
        row, elo = rows[bot], samples[bot, None].elo()
        forfeits = "\n".join(f"{n} {cause}" for cause, n in row["forfeits"].items() if n)
        table.add_row(
            str(row["rank"]),
            printable(row["name"]),
            *(str(row[key]) for key in ("wins", "draws", "losses")),
            "-" if row["mean_score"] is None else f"{row['mean_score']:.1f}",
            signed(elo.value),
            f"{signed(elo.low)} to {signed(elo.high)}",
            _duration(row["slowest_move"]),
            *[forfeits] * has_forfeits,
        )
    return table


def _cross_table(report: Report) -> "Table":
    ranking, points = report.standings.ranking(), report.cross_table()
    table = _new_table(*(str(place) for place in range(1, len(ranking) + 1)))
    for place, one in enumerate(ranking, 1):
        cells = (points[one][other] for other in ranking)
        name = printable(report.description.bots[one].name)
        table.add_row(
            str(place), name, *("-" if cell is None else f"{cell:.10g}" for cell in cells)
        )
    return table


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
