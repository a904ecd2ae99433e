"""Games a second in `turnwire match`, what a second job gains, and whether memory stays flat.

It runs the real command, and watches the results come into its folder.
"""

import argparse
import contextlib
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from turnwire.gateway import plugins

from .rig import add_baseline
from .table import Row, print_table

_C_BOT = Path(__file__).parent.parent / "examples/starters/bot.c"
_RANDOM = "builtin:random"
_SHARE_OF_BASELINE = {"blokus": 1.3, "piranhas": 0.9}
_SECONDS_A_TURN = 4
_LOOP = """
import sys, time
rounds, end = 0, time.perf_counter() + float(sys.argv[1])
while time.perf_counter() < end:
    rounds += 1
    for number in range(10_000):
        number * number
print(rounds)
"""


def _command(game: str, bot: str, jobs: int, games: int, python: str = sys.executable) -> list[str]:
    bots = ["--bot", bot] * len(plugins.game(game).seats)
    flags = ["--jobs", str(jobs), "--games", str(games), "--seed", "1", "--json"]
    return [python, "-P", "-m", "turnwire.gateway", "match", game, *bots, *flags]


@contextlib.contextmanager
def _watched(
    game: str, bot: str, jobs: int, python: str = sys.executable
) -> Iterator[tuple[int, Iterator[int]]]:
    """A long match's process, and its count of games whenever that grows."""

    def counts() -> Iterator[int]:
        count = 0
        while match.poll() is None:
            time.sleep(0.01)
            if results.exists():
                with open(results, "rb") as file:
                    while match.poll() is None:
                        news = file.read()
                        if b'"forfeit":{' in news:
                            sys.exit(f"a game of {game} was forfeited, so the times would be wrong")
                        if news:
                            yield (count := count + news.count(b"\n"))
                        time.sleep(0.01)
        sys.exit(f"the match of {game} ended early")

    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.jsonl")
        command = [*_command(game, bot, jobs, 1_000_000, python), "--out", folder]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as match:
            try:
                yield match.pid, counts()
            finally:
                match.terminate()


def _games_a_second(
    game: str, bot: str, jobs: int, seconds: float, python: str = sys.executable
) -> float:
    """Results come in batches, so it is the slope of a line, from after the warming up."""
    times: list[float] = []
    games: list[int] = []
    with _watched(game, bot, jobs, python) as (_, counts):
        next(counts)
        start = time.perf_counter() + seconds / 5
        for count in counts:
            if (now := time.perf_counter()) > start:
                times.append(now)
                games.append(count)
            if now > start + seconds and len(times) > 1:
                break
    return statistics.linear_regression(times, games).slope


def _loop_gain(seconds: float) -> float:
    def rounds(processes: int) -> int:
        command = [sys.executable, "-c", _LOOP, str(seconds)]
        running = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(processes)]
        return sum(int(process.communicate()[0]) for process in running)

    return rounds(2) / rounds(1)


def _speed_rows(games: Sequence[str], c_bot: str, seconds: float) -> Iterator[Row]:
    gains, loop_gains = [], []
    for game in games:
        loop_gains.append(_loop_gain(seconds / 3))
        alone, in_c = (
            [_games_a_second(game, bot, jobs, seconds) for jobs in (1, 2)]
            for bot in (_RANDOM, c_bot)
        )
        gains += [two / one for one, two in (alone, in_c)]
        ours, theirs = (f"{one:.1f}, {two:.1f}" for one, two in (in_c, alone))
        what = f"Games a second, {game}, C bots, 1 and 2 jobs"
        yield Row(what, ours, "built-in random", theirs, in_c[0] / alone[0]).at_least(1 / 3)
    gain, loop_gain = statistics.median(gains), statistics.median(loop_gains)
    what = "Gain of a second job, median of those"
    yield Row(what, f"{gain:.2f}", "a plain loop", f"{loop_gain:.2f}", gain / loop_gain).at_least(
        0.9
    )


def _baseline_rows(
    games: Sequence[str], c_bot: str, seconds: float, baseline: str
) -> Iterator[Row]:
    """The two take turns, so that a change in the machine's load affects both."""
    turn = min(2 * seconds, _SECONDS_A_TURN)
    for game in sorted(_SHARE_OF_BASELINE.keys() & games):
        turns = [
            [_games_a_second(game, c_bot, 1, turn, py) for py in (sys.executable, baseline)]
            for _ in range(round(2 * seconds / turn))
        ]
        ours, theirs = map(statistics.fmean, zip(*turns, strict=True))
        what = f"Games a second, {game}, C bots, 1 job"
        row = Row(what, f"{ours:.1f}", "the baseline", f"{theirs:.1f}", ours / theirs)
        yield row.at_least(_SHARE_OF_BASELINE[game])


def _peak_megabytes(pid: int) -> float:
    """Of the match, its jobs and its reaper."""
    threads = Path(f"/proc/{pid}/task").glob("*/children")
    jobs = [child for children in threads for child in children.read_text().split()]
    statuses = (Path(f"/proc/{process}/status").read_text() for process in (pid, *jobs))
    return sum(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) for status in statuses) / 1024


def _memory_row(c_bot: str, games: int) -> Row:
    peaks = []
    with _watched("piranhas", c_bot, 2) as (pid, counts):
        for stage in (games // 10, games):
            next(count for count in counts if count >= stage)
            peaks.append(_peak_megabytes(pid))
    early, last = (f"{peak:.1f} MB" for peak in peaks)
    what = f"Memory of a match and its 2 jobs, {games:,} games"
    return Row(what, last, "after a tenth", early, peaks[1] / peaks[0]).at_most(1.05)


def rows(
    games: Sequence[str] = (),
    seconds: float = 8,
    memory_games: int = 10_000,
    baseline: str | None = None,
) -> Iterator[Row]:
    if not shutil.which("cc"):
        sys.exit("this benchmark builds the C starter bot, and cc is not installed")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-O2", "-o", Path(folder, "bot"), _C_BOT], check=True)
        c_bot = f'"{Path(folder, "bot")}"'
        games = games or plugins.games_with_engines()
        if baseline:
            yield from _baseline_rows(games, c_bot, seconds, baseline)
        yield from _speed_rows(games, c_bot, seconds)
        if sys.platform == "linux":  # memory is read from /proc
            yield _memory_row(c_bot, memory_games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--game", action="append", choices=plugins.games_with_engines(), help="only these")
    add("--seconds", type=float, default=8, help="for each figure of the table (%(default)s)")
    add("--memory-games", type=int, default=10_000, help="(%(default)s)")
    add_baseline(parser)
    options = parser.parse_args()
    sizes = options.seconds, options.memory_games
    print_table(rows(options.game, *sizes, options.baseline))


if __name__ == "__main__":
    main()
