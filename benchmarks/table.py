"""The one table in which the benchmarks report. Each row compares two figures of one run."""

import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_LAYOUT = "{:<50} {:>17}  {:<22} {:>17} {:>7}  {}"


class Row(NamedTuple):
    measure: str
    ours: str
    peer: str = ""
    theirs: str = ""
    ratio: float | None = None
    target: str = ""
    is_met: bool | None = None

    def at_most(self, limit: float) -> "Row":
        assert self.ratio is not None
        return self._replace(target=f"at most {limit:g}", is_met=self.ratio <= limit)

    def at_least(self, limit: float) -> "Row":
        assert self.ratio is not None
        return self._replace(target=f"at least {round(limit, 2):g}", is_met=self.ratio >= limit)


def times_row(measure: str, ours: Sequence[float], peer: str, theirs: Sequence[float]) -> Row:
    """Medians and 99th percentiles of samples in seconds; the ratio is that of the medians."""
    ratio = statistics.median(ours) / statistics.median(theirs)
    return Row(measure, _spread(ours), peer, _spread(theirs), ratio)


def print_table(rows: Iterable[Row]) -> None:
    print(_LAYOUT.format("Times are median / 99th", "turnwire", "against", "", "ratio", "target"))
    for row in rows:
        ratio = "" if row.ratio is None else f"{row.ratio:.2f}"
        verdict = {True: ": met", False: ": MISSED", None: ""}[row.is_met]
        print(_LAYOUT.format(*row[:4], ratio, row.target + verdict).rstrip(), flush=True)


def _spread(samples: Sequence[float]) -> str:
    median = statistics.median(samples)
    worst = statistics.quantiles(samples, n=100, method="inclusive")[-1]
    digits = 3 if median < 1e-3 else 1 if median < 0.1 else 0
    return f"{median * 1e3:.{digits}f} / {worst * 1e3:.{max(0, digits - 1)}f} ms"
