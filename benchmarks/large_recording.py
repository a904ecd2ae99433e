"""Shows that show, verify and convert read a large recording in flat memory. POSIX only."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_TURNWIRE = [sys.executable, "-m", "turnwire.gateway"]
_COMMANDS = {"show": [], "verify": [], "convert": ["--to", "json"]}
_MEGABYTE = 1_000_000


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
    with subprocess.Popen([*_TURNWIRE, *words], stdout=subprocess.DEVNULL) as program:
        _, status, usage = os.wait4(program.pid, 0)
    if status:
        sys.exit(f"turnwire {words[0]} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_maxrss * unit / 2**20, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=500, help="(%(default)s)")
    size = parser.parse_args().megabytes
    with tempfile.TemporaryDirectory() as folder:
        game, small, large = (Path(folder, f"{name}.jsonl") for name in ("game", "small", "large"))
        playing = ["play", "sheep", "-a", "--seed", "1", "--no-timeout", "--record", str(game)]
        subprocess.run([*_TURNWIRE, *playing], check=True, stderr=subprocess.DEVNULL)
        _write_games(small, game, size / 10)
        _write_games(large, game, size)
        print(f"{size:g} MB of sheep games, against a tenth of that")
        print(f"{'command':8} {'memory':>9} {'x tenth':>8} {'time':>8} {'x tenth':>8}")
        for command, flags in _COMMANDS.items():
            tenth, whole = (_measure([command, str(path), *flags]) for path in (small, large))
            memory, seconds = (f"{whole[part] / tenth[part]:8.2f}" for part in (0, 1))
            print(
                f"{command:8} {whole[0]:6.1f} MB {memory} {whole[1]:6.1f} s {seconds}", flush=True
            )


if __name__ == "__main__":
    main()
