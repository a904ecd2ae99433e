"""Shows that show, verify and convert read a large recording in flat memory. POSIX only."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from .table import Row, print_table

_TURNWIRE = [sys.executable, "-m", "turnwire.gateway"]
_COMMANDS = {"show": [], "verify": [], "convert": ["--to", "json"]}
_MEGABYTE = 1_000_000
# A child's peak starts at its parent's, so the parent must be smaller than we are.
_PARENT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _write_games(path: Path, game: Path, megabytes: float) -> None:
    """The same game again and again, each time on a connection of its own."""
    header, *entries = map(json.loads, game.read_bytes().splitlines())
    with path.open("w", encoding="utf-8") as file:
        print(json.dumps(header), file=file)
        number = 0
        while file.tell() < megabytes * _MEGABYTE:
            for entry in entries:
                time_passed = entry["t"] + number * entries[-1]["t"]
                print(json.dumps(entry | {"conn": number, "t": time_passed}), file=file)
            number += 1


def _measure(words: list[str]) -> tuple[float, float]:
    """Peak memory in MB, and seconds."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _PARENT, *_TURNWIRE, *words], capture_output=True)
    if done.returncode:
        sys.exit(f"turnwire {words[0]} failed: {done.stderr.decode()}")
    unit = 1 if sys.platform == "darwin" else 1024
    return int(done.stdout) * unit / 2**20, time.perf_counter() - start


def rows(size: float = 500) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        game, small, large = (Path(folder, f"{name}.jsonl") for name in ("game", "small", "large"))
        playing = ["play", "sheep", "--seed", "1", "--no-timeout", "--record", str(game)]
        subprocess.run([*_TURNWIRE, *playing, "--auto"], check=True, stderr=subprocess.DEVNULL)
        _write_games(small, game, size / 10)
        _write_games(large, game, size)
        for command, flags in _COMMANDS.items():
            tenth, whole = (_measure([command, str(path), *flags]) for path in (small, large))
            ours, theirs = (
                f"{memory:.1f} MB, {seconds:.0f} s" for memory, seconds in (whole, tenth)
            )
            what = f"Memory to {command} {size:g} MB of sheep games"
            yield Row(what, ours, "a tenth of them", theirs, whole[0] / tenth[0]).at_most(1.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=500, help="(%(default)s)")
    print_table(rows(parser.parse_args().megabytes))


if __name__ == "__main__":
    main()
