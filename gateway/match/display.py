"""A match's progress bar and result tables."""

import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterator

from rich import progress
from rich.box import Box
from rich.console import Console
from rich.table import Table

from ..log import printable
from .report import Report, signed

_UNLIMITED_WIDTH = 10_000
_ROOM_FOR_NAMES = 25


@contextlib.contextmanager
def progress_bar(game: str, done: int, total: int) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each game. The bar is shown only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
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


def render(report: Report) -> bytes:
    """The tables and the verdict, fitted to stdout."""
    width = None if sys.stdout.isatty() else _UNLIMITED_WIDTH
    text = io.StringIO(newline=os.linesep)
    console = Console(file=text, width=width, markup=False, emoji=False, highlight=False)
    description, games = report.description, report.standings.games
    planned = report.standings.schedule.total
    count = f"{games}" if games == planned else f"{games} of {planned}"
    noun = "game" if count == "1" else "games"
    console.print(f"{description.game}: {count} {noun}, seed {description.seed}\n")
    console.print(_standings(report))
    for bot, record in zip(description.bots, report.standings.records, strict=True):
        if record.forfeits:
            causes = ", ".join(f"{n} {cause}" for cause, n in sorted(record.forfeits.items()))
            console.print(f"  forfeits of {printable(bot.name)}: {causes}", soft_wrap=True)
    for name, reason in report.skip_reasons().items():
        console.print(printable(f"  skipped {name}: {reason}"), soft_wrap=True)
    if faults := report.standings.faults:
        console.print(f"  games without a result, after a fault in the rules: {faults}")
    if len(description.bots) > 2 and len(description.seats) > 1:
        console.print("\nPoints of each row against each column:")
        for table in _cross_tables(report, console.width):
            console.print("", table)
    console.print(f"\n{printable(report.comparison.sentence)}", soft_wrap=True)
    return text.getvalue().encode(sys.stdout.encoding, "replace")


def _new_table(*headings: str) -> Table:
    # Only a rule under the heading, and in ASCII, which every console and file can hold.
    box = Box("    \n    \n -- \n" + "    \n" * 5, ascii=True)
    table = Table(box=box, show_edge=False, padding=0)
    table.add_column("#", justify="right")
    table.add_column("Bot", overflow="fold")
    for heading in headings:
        table.add_column(f" {heading}".replace("\n", "\n "), justify="right", no_wrap=True)
    return table


def _standings(report: Report) -> Table:
    rows, samples = report.rows(), report.standings.samples()
    headings = ("Wins", "Draws", "Losses", "Mean\nscore")
    has_elo = len(report.description.seats) > 1
    table = _new_table(*headings, *("Elo", "95%\ninterval") * has_elo, "Slowest\nmove")
    for bot in report.standings.ranking():
        row, elo = rows[bot], samples[bot, None].elo()
        table.add_row(
            str(row["rank"]),
            printable(row["name"]),
            *(str(row[key]) for key in ("wins", "draws", "losses")),
            "-" if row["mean_score"] is None else f"{row['mean_score']:.1f}",
            *(signed(elo.value), f"{signed(elo.low)} to {signed(elo.high)}") * has_elo,
            _duration(row["slowest_move"]),
        )
    return table


def _cross_tables(report: Report, width: int) -> Iterator[Table]:
    """The cross-table, split into parts that fit the width."""
    ranking = report.standings.ranking()
    cells = [
        ["-" if n is None else f"{n:.10g}" for n in row] for row in report.standings.cross_table()
    ]
    column_width = max(3, *(len(cell) for row in cells for cell in row)) + 1
    step = max(1, (width - _ROOM_FOR_NAMES) // column_width)
    for start in range(0, len(ranking), step):
        columns = ranking[start : start + step]
        table = _new_table(*(str(start + place + 1) for place in range(len(columns))))
        for place, one in enumerate(ranking, 1):
            name = printable(report.description.bots[one].name)
            table.add_row(str(place), name, *(cells[one][other] for other in columns))
        yield table


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
