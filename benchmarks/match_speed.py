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
from collections.abc import Iterator
from pathlib import Path

from turnwire.gateway import plugins

_C_BOT = Path(__file__).parent.parent / "examples/starters/bot.c"
_RANDOM = "builtin:random"
_LOOP = """
import sys, time
rounds, end = 0, time.perf_counter() + float(sys.argv[1])
while time.perf_counter() < end:
    rounds += 1
    for number in range(10_000):
        number * number
print(rounds)
"""


def _command(game: str, bot: str, jobs: int, games: int) -> list[str]:
    bots = ["--bot", bot] * len(plugins.game(game).seats)
    flags = ["--jobs", str(jobs), "--games", str(games), "--seed", "1", "--json"]
    return [sys.executable, "-m", "turnwire.gateway", "match", game, *bots, *flags]


@contextlib.contextmanager
def _watched(game: str, bot: str, jobs: int) -> Iterator[tuple[int, Iterator[int]]]:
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
        command = [*_command(game, bot, jobs, 1_000_000), "--out", folder]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as match:
            try:
                yield match.pid, counts()
            finally:
                match.terminate()


def _games_a_second(game: str, bot: str, jobs: int, seconds: float) -> float:
    """Results come in batches, so it is the slope of a line, from after the warming up."""
    times: list[float] = []
    games: list[int] = []
    with _watched(game, bot, jobs) as (_, counts):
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


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def _report_speeds(games: list[str], c_bot: str, seconds: float) -> dict[str, float]:
    """Returns each game's speed with C bots."""
    print(f"{'games a second':14} {'built-in random':^23} {'C starter':^23}  C against built-in")
    print(f"{'':14}{f' {_columns()}' * 2}  (1 job; target 0.33)")
    speeds, gains, loop_gains = {}, [], []
    for game in games:
        loop_gains.append(_loop_gain(seconds / 3))
        row, alone = f"{game:14}", []
        for bot in (_RANDOM, c_bot):
            one, two = (_games_a_second(game, bot, jobs, seconds) for jobs in (1, 2))
            row += f" {one:7.1f} {two:7.1f} {two / one:7.2f}"
            alone.append(one)
            gains.append(two / one)
        speeds[game], ratio = alone[1], alone[1] / alone[0]
        print(f"{row}  {ratio:.2f} {_verdict(ratio >= 1 / 3)}", flush=True)
    gain, loop_gain = statistics.median(gains), statistics.median(loop_gains)
    print(
        f"\nA second job gains {gain:.2f} times (median; {min(gains):.2f} to {max(gains):.2f}), "
        f"a second plain loop {loop_gain:.2f} ({min(loop_gains):.2f} to {max(loop_gains):.2f}): "
        f"{gain / loop_gain:.0%}, target 90%, {_verdict(gain >= 0.9 * loop_gain)}"
    )
    return speeds


def _columns() -> str:
    return f"{'1 job':>7} {'2 jobs':>7} {'gain':>7}"


def _report_piranhas(c_bot: str, games: int, official: float) -> None:
    allowed = games / 100 * official
    print(f"\n{games} games of piranhas between C bots, start-up included. The official server")
    print(
        f"needs {allowed:g} s for a hundredth as many, at {official:g} s each (not measured here)."
    )
    for jobs in (1, 2):
        start = time.perf_counter()
        subprocess.run(_command("piranhas", c_bot, jobs, games), check=True, capture_output=True)
        seconds = time.perf_counter() - start
        print(f"  --jobs {jobs}: {seconds:.1f} s, {_verdict(seconds <= allowed)}", flush=True)


def _peak_megabytes(pid: int) -> float:
    """Of the match and its jobs."""
    jobs = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    statuses = (Path(f"/proc/{process}/status").read_text() for process in (pid, *jobs))
    return sum(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) for status in statuses) / 1024


def _report_memory(game: str, c_bot: str, games: int) -> None:
    if sys.platform != "linux":
        print("\nMemory is read from /proc, which this system does not have.")
    else:
        print(f"\nPeak memory of the match and its 2 jobs, in {game} between C bots")
        peaks = []
        with _watched(game, c_bot, 2) as (pid, counts):
            for stage in (games // 10, games):
                next(count for count in counts if count >= stage)
                peaks.append(_peak_megabytes(pid))
                print(
                    f"  after {stage} games: {peaks[-1]:.1f} MB, {peaks[-1] / peaks[0]:.2f} times"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--game", action="append", choices=plugins.games_with_engines(), help="only these")
    add("--seconds", type=float, default=3, help="for each figure of the table (%(default)s)")
    add("--piranhas-games", type=int, default=1000, help="(%(default)s)")
    add("--official-seconds", type=float, default=2.3, help="of one such game (%(default)s)")
    add("--memory-games", type=int, default=10_000, help="(%(default)s)")
    options = parser.parse_args()
    if not shutil.which("cc"):
        sys.exit("this benchmark builds the C starter bot, and cc is not installed")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-O2", "-o", Path(folder, "bot"), _C_BOT], check=True)
        c_bot = f'"{Path(folder, "bot")}"'
        games = options.game or plugins.games_with_engines()
        speeds = _report_speeds(games, c_bot, options.seconds)
        _report_piranhas(c_bot, options.piranhas_games, options.official_seconds)
        _report_memory(max(speeds, key=speeds.__getitem__), c_bot, options.memory_games)


if __name__ == "__main__":
    main()
